#include "solvers/search/grid/cell_flood.h"

#include <algorithm>

#include "base/cpu.h"

namespace jerboa {
namespace {

// What a step in each direction adds to an index.
constexpr std::array<int32_t, 8> StepsInRowsOf(int32_t width) {
  std::array<int32_t, 8> steps{};
  for (size_t i = 0; i < steps.size(); ++i) steps[i] = kStepY[i] * width + kStepX[i];
  return steps;
}

}  // namespace

constinit const CellMarks::Tile CellMarks::kBlank{};

void CellMarks::Reset(const GridTopology<>& cells) {
  const GridLayer& layer = cells.layer();
  links_ = &layer.links();
  confined_ = false;
  for (const size_t index : taken_) top_[index] = nullptr;
  taken_.clear();
  tiles_across_ = layer.width() / kTileSide + 1;
  top_.resize(std::max(top_.size(), tiles_across_ * (layer.height() / kTileSide + 1)));
  hops_taken_.resize(links_->hops().size());
}

[[gnu::noinline]] void CellMarks::TakeTile(size_t index) {
  if (taken_.size() == tiles_.size()) tiles_.push_back(std::make_unique<Tile>());
  top_[index] = tiles_[taken_.size()].get();
  taken_.push_back(index);
  const uint64_t bits = confined_ ? Mark::kShut : Mark::kOpen;
  for (Mark& mark : *top_[index]) mark.bits_ = bits;
}

[[gnu::noinline]] uint8_t CellMarks::NoteHop(uint32_t via) {
  if (via == kNoArc) return kFlowGoal;
  const Hop& hop = links_->hops()[via - GridTopology<>::kFirstHop];
  hops_taken_[FirstHopFrom(hop.from)] = &hop;
  return kFlowLink;
}

void CellMarks::Admit(const Box& box) {
  confined_ = true;
  for (int32_t y = box.min.y; y <= box.max.y; ++y) {
    for (int32_t x = box.min.x; x <= box.max.x;) {
      if (top_[TileIndex({x, y})] == nullptr) TakeTile(TileIndex({x, y}));
      const int32_t count = std::min(box.max.x, x | (kTileSide - 1)) + 1 - x;
      for (Mark& mark : std::span(&MarkAt({x, y}), count)) mark.bits_ = Mark::kOpen;
      x += count;
    }
  }
}

inline void CellMarks::SettleTogether(std::span<const Place> places,
                                      Flood<GridTopology<>, CellMarks>& flood) {
  struct Task {
    Mark* mark;
    const std::array<double, 2>* prices;
    Place place;
    DirectionSet moves;
  };
  // First reads what each cell needs, without a branch, so that the cache misses overlap.
  const GridLayer& layer = flood.network().layer();
  std::array<Task, BucketQueue::kBatch> tasks;
  size_t count = 0;
  for (const Place place : places) {
    const Cell cell = CellOf(place);
    Mark& mark = MarkAt(cell);
    tasks[count] = {&mark, &flood.network().prices().Into(cell), place, layer.MovesInto(cell)};
    count += size_t{!mark.settled()};
    mark.bits_ |= Mark::kSettled;
  }
  flood.space().settled += count;

  // On even ground the steps out of a cell are those into it.
  const bool heads_in = flood.heading() == Heading::kIn;
  const bool alike = heads_in || (layer.uniform() && !layer.has_walls());
  const bool linked = !links_->empty();
  BucketQueue& queue = flood.space().queue;
  for (const Task& task : std::span(tasks.data(), count)) {
    const Cell cell = CellOf(task.place);
    const double price = task.mark->price();
    const std::array<double, 2> sums = {price + (*task.prices)[0], price + (*task.prices)[1]};
    const std::array<uint64_t, 2> buckets = {flood.BucketOf(sums[0]), flood.BucketOf(sums[1])};
    const bool amid_tile = ((cell.x + 1) & 30) != 0 && ((cell.y + 1) & 30) != 0;
    if (!alike || !amid_tile || !queue.IsNear(buckets[1]) ||
        (linked && (heads_in ? !links_->Into(cell).empty() : !links_->From(cell).empty())))
        [[unlikely]] {
      flood.Relax(task.place, price);
      continue;
    }
    // The same, with one branch for each neighbour that gains, not for each neighbour.
    static constexpr auto kInTile = StepsInRowsOf(kTileSide);
    static constexpr auto kInPlace = StepsInRowsOf(1 << 16);
    const std::array<uint64_t, 2> bits = {std::bit_cast<uint64_t>(sums[0]) | Mark::kTags,
                                          std::bit_cast<uint64_t>(sums[1]) | Mark::kTags};
    DirectionSet gains = 0;
    for (int direction = 7; direction >= 0; --direction) {
      gains += gains + uint32_t{bits[direction & 1] < task.mark[kInTile[direction]].bits_};
    }
    for (gains &= task.moves; gains != 0; gains &= gains - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(gains));
      task.mark[kInTile[direction]].bits_ =
          bits[direction & 1] - Mark::kTags + Turn(direction, 4) + 1;
      queue.PushNear(buckets[direction & 1], task.place + kInPlace[direction]);
    }
  }
}

void CellMarks::SettleAll(std::span<const Place> places, Flood<GridTopology<>, CellMarks>& flood) {
  RunTuned([&] { SettleTogether(places, flood); });
}

CellFloodSpace& FloodSpaceIn(Workspace& workspace, size_t max_bytes) {
  CellFloodSpace& space = workspace.Get<CellFloodSpace>();
  // What an earlier flood left must not count against this one.
  if (space.Bytes() > max_bytes / 4 * 3) {
    std::destroy_at(&space);
    std::construct_at(&space);
  }
  space.max_bytes = max_bytes;
  return space;
}

}  // namespace jerboa
