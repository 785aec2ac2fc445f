#include "solvers/grid_queries/flood.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "solvers/grid/grid_search.h"

namespace jerboa {
namespace {

// Resizes `values`, and adds what that allocates to `bytes`.
template <class T>
void ResizeCounted(std::vector<T>& values, size_t size, size_t& bytes) {
  const size_t before = values.capacity();
  values.resize(size);
  bytes += (values.capacity() - before) * sizeof(T);  // NOLINT(bugprone-sizeof-expression)
}

// Prices are multiples of 2^-24, so that sums are exact and equally good ways tie.
double RoundedPrice(double price) { return std::floor(price * 0x1p24 + 0.5) * 0x1p-24; }

uint64_t BucketOf(double cost) { return static_cast<int64_t>(cost); }

// The direction of a flow field that undoes a step.
constexpr uint8_t FlowBack(uint32_t direction) { return Turn(direction, 4) + 1; }

}  // namespace

constinit const Flood::Tile Flood::kBlank{};

void Flood::Reset(const GridLayer& layer, size_t max_bytes) {
  if (bytes_ > max_bytes / 4 * 3) *this = Flood();
  layer_ = &layer;
  max_bytes_ = max_bytes;
  for (size_t symbol = 0; symbol < prices_.size(); ++symbol) {
    const double price = layer.profile().terrain[symbol].cost / layer.min_cost();
    prices_[symbol] = {RoundedPrice(price), RoundedPrice(price * layer.profile().diagonal_cost)};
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

void Flood::AddGoal(Cell cell) {
  if (!out_of_memory()) Offer(cell, 0, kFlowGoal);
}

void Flood::TakeTile(size_t index) {
  if (taken_.size() == tiles_.size()) {
    tiles_.push_back(std::make_unique<Tile>());
    bytes_ += sizeof(Tile) + 2 * sizeof(size_t);
  } else {
    *tiles_[taken_.size()] = kBlank;
  }
  top_[index] = tiles_[taken_.size()].get();
  taken_.push_back(index);
}

inline Flood::Mark& Flood::Touch(Cell cell) {
  const size_t index = TileIndex(cell);
  if (top_[index] == nullptr) [[unlikely]] {
    TakeTile(index);
  }
  return (*top_[index])[IndexInTile(cell)];
}

// A bucket of the ring, with room for all the neighbours of one cell.
inline Flood::Bucket& Flood::WithRoom(uint64_t bucket) {
  Bucket& found = ring_[bucket % kRing];
  if (found.size + 8 > found.room.size()) [[unlikely]] {
    ResizeCounted(found.room, 2 * found.size + 16, bytes_);
  }
  last_ = std::max(last_, bucket);
  return found;
}

inline void Flood::Enqueue(uint64_t bucket, uint32_t place) {
  if (bucket - current_ < kRing) [[likely]] {
    Bucket& near = WithRoom(bucket);
    near.room[near.size++] = place;
    return;
  }
  ResizeCounted(distant_, distant_.size() + 1, bytes_);
  distant_.back() = {bucket, place};
  std::ranges::push_heap(distant_, std::greater<>());
}

// Only a cheaper way replaces a known one, so directions never lead in a circle. A link that is
// cheaper than a step can improve a settled cell of the current bucket, which is then done again.
inline bool Flood::Offer(Cell cell, double cost, uint8_t direction) {
  Mark& mark = Touch(cell);
  const auto bits = std::bit_cast<uint64_t>(cost);
  if ((bits | Mark::kTags) >= mark.bits_) return false;
  mark.bits_ = (bits & ~Mark::kTags) | direction;
  Enqueue(std::max(current_, BucketOf(cost)), PlaceOf(cell));
  return true;
}

inline void Flood::Settle(uint32_t place) {
  const Cell cell = CellOf(place);
  Mark* const mark = &(*top_[TileIndex(cell)])[IndexInTile(cell)];
  if (mark->settled()) return;
  mark->bits_ |= Mark::kSettled;
  const double cost = mark->cost();
  // A step costs what the cell entered does, and these are the steps that enter `cell`.
  const std::array<double, 2>& prices = prices_[layer_->TerrainAt(cell)];
  const std::array<double, 2> costs = {cost + prices[0], cost + prices[1]};
  const DirectionSet moves = layer_->MovesFrom(cell);

  const bool inner = ((cell.x + 1) & 30) != 0 && ((cell.y + 1) & 30) != 0;
  if (inner && BucketOf(costs[1]) - current_ < kRing) [[likely]] {
    // Offer without its branches, which no predictor can guess, for a cell amid its tile.
#pragma GCC unroll 2
    for (uint32_t kind = 0; kind < 2; ++kind) {
      Bucket& bucket = WithRoom(BucketOf(costs[kind]));
      uint32_t* end = bucket.room.data() + bucket.size;
      const uint64_t bits = std::bit_cast<uint64_t>(costs[kind]) | Mark::kTags;
#pragma GCC unroll 4
      for (uint32_t direction = kind; direction < 8; direction += 2) {
        uint64_t& known = mark[kStepY[direction] * kTileSide + kStepX[direction]].bits_;
        const uint64_t better = uint64_t{bits < known} & moves >> direction;
        known ^= (known ^ (bits - Mark::kTags + FlowBack(direction))) & (0 - better);
        *end = place + kStepY[direction] * (1 << 16) + kStepX[direction];
        end += better;
      }
      bucket.size = end - bucket.room.data();
    }
  } else {
    for (DirectionSet rest = moves; rest != 0; rest &= rest - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(rest));
      Offer(Step(cell, direction), costs[direction & 1], FlowBack(direction));
    }
  }

  if (layer_->links().empty()) return;
  for (const Hop& hop : layer_->links().Into(cell)) {
    const double price = RoundedPrice(hop.cost / layer_->min_cost());
    if (layer_->IsFree(hop.from) && Offer(hop.from, cost + price, kFlowLink)) {
      hops_taken_[HopIndex(hop.from)] = &hop;
    }
  }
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

size_t Flood::Advance() {
  if (!FindNextBucket()) return 0;
  Bucket& bucket = ring_[current_ % kRing];
  for (size_t i = 0; i < bucket.size; ++i) {
    if (out_of_memory()) return 0;
    Settle(bucket.room[i]);
  }
  return std::exchange(bucket.size, 0);
}

}  // namespace jerboa
