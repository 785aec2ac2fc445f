#include "solvers/search/grid/cell_flood.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/cpu.h"
#include "solvers/search/grid/grid_search.h"

namespace jerboa {
namespace {

// Resizes `values`, and adds what that allocates to `bytes`.
template <class T>
[[gnu::noinline]] void ResizeCounted(std::vector<T>& values, size_t size, size_t& bytes) {
  const size_t before = values.capacity();
  values.resize(size);
  bytes += (values.capacity() - before) * sizeof(T);  // NOLINT(bugprone-sizeof-expression)
}

uint64_t BucketOf(double cost) { return static_cast<int64_t>(cost); }

// The direction of a flow field that undoes a step.
constexpr uint8_t FlowBack(uint32_t direction) { return Turn(direction, 4) + 1; }

// What a step in each direction adds to an index.
constexpr std::array<int32_t, 8> StepsInRowsOf(int32_t width) {
  std::array<int32_t, 8> steps{};
  for (size_t i = 0; i < steps.size(); ++i) steps[i] = kStepY[i] * width + kStepX[i];
  return steps;
}

}  // namespace

constinit const Flood::Tile Flood::kBlank{};

void Flood::Reset(const GridLayer& layer, size_t max_bytes, const FloodOptions& options) {
  if (bytes_ > max_bytes / 4 * 3) {
    const uint64_t settled = settled_;
    *this = Flood();
    settled_ = polled_at_ = settled;
  }
  layer_ = &layer;
  options_ = options;
  per_price_ = 1.0 / std::bit_floor(options.scale.step);
  max_bytes_ = max_bytes;
  for (size_t symbol = 0; symbol < prices_.size(); ++symbol) {
    const Terrain& terrain = layer.profile().terrain[symbol];
    if (terrain.blocked) continue;
    const double price = terrain.cost / layer.min_cost();
    prices_[symbol] = {PriceOf(price), PriceOf(price * layer.profile().diagonal_cost)};
  }
  for (const size_t index : taken_) top_[index] = nullptr;
  taken_.clear();
  tiles_across_ = layer.width() / kTileSide + 1;
  ResizeCounted(top_, std::max(top_.size(), tiles_across_ * (layer.height() / kTileSide + 1)),
                bytes_);
  ResizeCounted(hops_taken_, layer.links().hops().size(), bytes_);
  current_ = last_ = 0;
  for (Bucket& bucket : ring_) bucket.size = 0;
  distant_.clear();
}

[[gnu::noinline]] void Flood::TakeTile(size_t index) {
  if (taken_.size() == tiles_.size()) {
    tiles_.push_back(std::make_unique<Tile>());
    bytes_ += sizeof(Tile) + 2 * sizeof(size_t);
  }
  top_[index] = tiles_[taken_.size()].get();
  taken_.push_back(index);
  const uint64_t bits = options_.confined ? Mark::kShut : Mark::kOpen;
  for (Mark& mark : *top_[index]) mark.bits_ = bits;
}

void Flood::Admit(const Box& box) {
  for (int32_t y = box.min.y; y <= box.max.y && !out_of_memory(); ++y) {
    for (int32_t x = box.min.x; x <= box.max.x;) {
      const size_t index = TileIndex({x, y});
      if (top_[index] == nullptr) TakeTile(index);
      const int32_t count = std::min(box.max.x, x | (kTileSide - 1)) + 1 - x;
      for (Mark& mark : std::span(&(*top_[index])[IndexInTile({x, y})], count)) {
        mark.bits_ = Mark::kOpen;
      }
      x += count;
    }
  }
}

void Flood::AddGoal(Cell cell) {
  if (!out_of_memory()) Offer(cell, 0, kFlowGoal);
}

inline void Flood::EnqueueNear(uint64_t bucket, uint32_t place) {
  Bucket& near = ring_[bucket % kRing];
  if (near.size == near.room.size()) [[unlikely]] {
    ResizeCounted(near.room, 2 * near.size + 16, bytes_);
  }
  near.room[near.size++] = place;
  last_ = std::max(last_, bucket);
}

inline void Flood::Enqueue(uint64_t bucket, uint32_t place) {
  if (bucket - current_ < kRing) [[likely]] {
    EnqueueNear(bucket, place);
    return;
  }
  ResizeCounted(distant_, distant_.size() + 1, bytes_);
  distant_.back() = {bucket, place};
  std::ranges::push_heap(distant_, std::greater<>());
}

// Only a cheaper way replaces a known one, so directions never lead in a circle. A link that is
// cheaper than a step can improve a settled cell of the current bucket, which is then done again.
inline bool Flood::Offer(Cell cell, double cost, uint8_t direction) {
  const size_t index = TileIndex(cell);
  if (top_[index] == nullptr) [[unlikely]] {
    if (options_.confined) return false;
    TakeTile(index);
  }
  Mark& mark = (*top_[index])[IndexInTile(cell)];
  const auto bits = std::bit_cast<uint64_t>(cost);
  if ((bits | Mark::kTags) >= mark.bits_) return false;
  mark.bits_ = (bits & ~Mark::kTags) | direction;
  Enqueue(std::max(current_, BucketOf(cost)), PlaceOf(cell));
  return true;
}

// A step costs what the cell entered does, and these are the steps that enter the task's cell.
inline void Flood::OfferStepsInto(const Task& task) {
  const Cell cell = CellOf(task.place);
  const std::array<double, 2>& prices = prices_[task.terrain];
  const std::array<double, 2> costs = {task.mark->cost() + prices[0],
                                       task.mark->cost() + prices[1]};
  const bool amid_tile = ((cell.x + 1) & 30) != 0 && ((cell.y + 1) & 30) != 0;
  if (!amid_tile || BucketOf(costs[1]) - current_ >= kRing) [[unlikely]] {
    for (DirectionSet rest = task.moves; rest != 0; rest &= rest - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(rest));
      Offer(Step(cell, direction), costs[direction & 1], FlowBack(direction));
    }
    return;
  }
  // The same, with one branch for each neighbour that gains, not for each neighbour.
  static constexpr auto kInTile = StepsInRowsOf(kTileSide);
  static constexpr auto kInPlace = StepsInRowsOf(1 << 16);
  const std::array<uint64_t, 2> bits = {std::bit_cast<uint64_t>(costs[0]) | Mark::kTags,
                                        std::bit_cast<uint64_t>(costs[1]) | Mark::kTags};
  DirectionSet gains = 0;
  for (int direction = 7; direction >= 0; --direction) {
    gains += gains + uint32_t{bits[direction & 1] < task.mark[kInTile[direction]].bits_};
  }
  for (gains &= task.moves; gains != 0; gains &= gains - 1) {
    const auto direction = static_cast<uint32_t>(std::countr_zero(gains));
    task.mark[kInTile[direction]].bits_ = bits[direction & 1] - Mark::kTags + FlowBack(direction);
    EnqueueNear(BucketOf(costs[direction & 1]), task.place + kInPlace[direction]);
  }
}

inline void Flood::OfferStepsFrom(const Task& task) {
  for (DirectionSet rest = task.moves; rest != 0; rest &= rest - 1) {
    const auto direction = static_cast<uint32_t>(std::countr_zero(rest));
    const Cell next = Step(CellOf(task.place), direction);
    Offer(next, task.mark->cost() + prices_[layer_->TerrainAt(next)][direction & 1], kFlowNone);
  }
}

[[gnu::noinline]] void Flood::OfferLinks(Cell cell, double cost) {
  const LinkTable& links = layer_->links();
  for (const Hop& hop : options_.outward ? links.From(cell) : links.Into(cell)) {
    const Cell other = options_.outward ? hop.to : hop.from;
    const double sum = cost + PriceOf(hop.cost / layer_->min_cost());
    if (layer_->IsFree(other) && Offer(other, sum, kFlowLink)) {
      hops_taken_[HopIndex(hop.from)] = &hop;
    }
  }
}

// First reads what each cell needs, without a branch, so that the cache misses overlap.
inline void Flood::Settle(std::span<const uint32_t> places) {
  const GridLayer& layer = *layer_;
  const bool uniform = layer.uniform();
  const uint8_t any_terrain = layer.TerrainAt(CellOf(places[0]));
  std::array<Task, kBatch> tasks;
  size_t count = 0;
  for (const uint32_t place : places) {
    const Cell cell = CellOf(place);
    Mark* const mark = &(*top_[TileIndex(cell)])[IndexInTile(cell)];
    tasks[count] = {mark, place, static_cast<uint8_t>(layer.MovesFrom(cell)),
                    uniform ? any_terrain : layer.TerrainAt(cell)};
    count += size_t{!mark->settled()};
    mark->bits_ |= Mark::kSettled;
  }
  settled_ += count;
  const std::span<const Task> fresh(tasks.data(), count);
  if (options_.outward && !uniform) {
    for (const Task& task : fresh) OfferStepsFrom(task);
  } else {
    for (const Task& task : fresh) OfferStepsInto(task);
  }
  if (layer.links().empty()) return;
  for (const Task& task : fresh) OfferLinks(CellOf(task.place), task.mark->cost());
}

bool Flood::FindNextBucket() {
  for (;; ++current_) {
    if (current_ > last_) {
      if (distant_.empty()) return false;
      current_ = distant_[0].bucket;
    }
    while (!distant_.empty() && distant_[0].bucket - current_ < kRing) {
      std::ranges::pop_heap(distant_, std::greater<>());
      const Distant next = distant_.back();
      distant_.pop_back();
      Enqueue(next.bucket, next.place);
    }
    if (ring_[current_ % kRing].size > 0) return true;
  }
}

// Settles the next bucket. False if there is none, or no memory for it.
bool Flood::Advance() {
  if (!FindNextBucket()) return false;
  Bucket& bucket = ring_[current_ % kRing];
  for (size_t done = 0; done < bucket.size;) {
    if (out_of_memory()) return false;
    const std::span batch(&bucket.room[done], std::min(bucket.size - done, kBatch));
    RunTuned([&] { Settle(batch); });
    done += batch.size();
  }
  bucket.size = 0;
  return true;
}

}  // namespace jerboa
