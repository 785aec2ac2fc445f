#include "solvers/search/grid/cell_flood.h"

#include <algorithm>

#include "base/cpu.h"
#include "solvers/search/search_space.h"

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

// With kInto, steps are priced by the cell settled; without, each by the cell that it leads to.
template <bool kInto>
inline void CellMarks::SettleTogether(std::span<const Place> places,
                                      Flood<GridTopology<>, CellMarks>& flood) {
  struct Task {
    Mark* mark;
    Place place;
    uint8_t moves;
    uint8_t terrain;
  };
  // First reads what each cell needs, without a branch, so that the cache misses overlap.
  const GridLayer& layer = flood.network().layer();
  const TerrainPrices<double>& prices = flood.network().prices();
  std::array<Task, BucketQueue::kBatch> tasks;
  size_t count = 0;
  for (const Place place : places) {
    const Cell cell = CellOf(place);
    Mark& mark = MarkAt(cell);
    tasks[count] = {&mark, place,
                    static_cast<uint8_t>(kInto ? layer.MovesInto(cell) : layer.MovesFrom(cell)),
                    prices.TerrainAt(cell)};
    count += size_t{!mark.settled()};
    mark.bits_ |= Mark::kSettled;
  }
  flood.space().settled += count;
  const std::span<const Task> fresh(tasks.data(), count);

  static constexpr auto kInTile = StepsInRowsOf(kTileSide);
  static constexpr auto kInPlace = StepsInRowsOf(1 << 16);
  BucketQueue& queue = flood.space().queue;
  // A bucket is as wide as the cheapest step.
  const bool all_near = layer.max_cost() * layer.profile().diagonal_cost <
                        (BucketQueue::kRing - 4) * layer.min_cost();
  for (const auto [mark, place, moves, terrain] : fresh) {
    const Cell cell = CellOf(place);
    std::array<double, kInto ? 2 : 8> sums{};
    if constexpr (kInto) {
      sums = {mark->price() + prices.On(terrain)[0], mark->price() + prices.On(terrain)[1]};
    } else {
      for (DirectionSet rest = moves; rest != 0; rest &= rest - 1) {
        const auto direction = static_cast<uint32_t>(std::countr_zero(rest));
        sums[direction] = mark->price() + prices.Into(Step(cell, direction))[direction & 1];
      }
    }
    const auto sum = [&](uint32_t direction) { return sums[direction % sums.size()]; };
    const auto bits = [&](uint32_t direction) {
      return std::bit_cast<uint64_t>(sum(direction)) | Mark::kTags;
    };
    if (((cell.x + 1) & 30) == 0 || ((cell.y + 1) & 30) == 0 || !all_near) [[unlikely]] {
      for (DirectionSet rest = moves; rest != 0; rest &= rest - 1) {
        const auto direction = static_cast<uint32_t>(std::countr_zero(rest));
        const Place next = place + kInPlace[direction];
        if (Lower(next, sum(direction), place, Turn(direction, 4)))
          queue.Push(flood.BucketOf(sum(direction)), next);
      }
      continue;
    }
    // The same amid a tile, with one branch for each neighbour that gains, not for each neighbour.
    DirectionSet gains = 0;
    for (int direction = 7; direction >= 0; --direction) {
      gains += gains + uint32_t{bits(direction) < mark[kInTile[direction]].bits_};
    }
    for (gains &= moves; gains != 0; gains &= gains - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(gains));
      mark[kInTile[direction]].bits_ = bits(direction) - Mark::kTags + Turn(direction, 4) + 1;
      queue.PushNear(flood.BucketOf(sum(direction)), place + kInPlace[direction]);
    }
  }
  if (links_->empty()) return;
  for (const Task& task : fresh) {
    const Cell cell = CellOf(task.place);
    if (flood.heading() == Heading::kIn ? links_->Into(cell).empty() : links_->From(cell).empty())
      continue;
    flood.Relax(task.place, task.mark->price());
  }
}

void CellMarks::SettleAll(std::span<const Place> places, Flood<GridTopology<>, CellMarks>& flood) {
  const GridLayer& layer = flood.network().layer();
  if (layer.tolls() != nullptr) {
    for (const Place place : places) flood.Settle(place, [](double) { return true; });
    return;
  }
  // On even ground with no walls, the steps out of a cell are those into it.
  if (flood.heading() == Heading::kIn || (layer.uniform() && !layer.has_walls())) {
    return RunTuned([&] { SettleTogether<true>(places, flood); });
  }
  RunTuned([&] { SettleTogether<false>(places, flood); });
}

CellFloodSpace& FloodSpaceIn(Workspace& workspace, size_t max_bytes) {
  return workspace.Get<SearchSpace>().FloodsWithin<CellFloodSpace>(max_bytes);
}

}  // namespace jerboa
