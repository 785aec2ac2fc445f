#include "solvers/jps/even_ground.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/checkpoint.h"

namespace jerboa {
namespace {

// Past this share of gates among the free cells, the hierarchy is the smaller and quicker to build.
constexpr double kMostGates = 0.1;

constexpr double kMostRounding = 4e-6;  // Of the price of a step.

size_t CountOf(const Bitmap& cells) {
  size_t count = 0;
  cells.ForEachWord([&](Cell, uint64_t word) { count += std::popcount(word); });
  return count;
}

class Straightener {
 public:
  Straightener(const GridLayer& layer, double even, Way& way)
      : layer_(layer), even_(even), way_(way) {}

  // From the last waypoint, along a way that takes its diagonal steps first.
  void WalkTo(Cell to) {
    const Cell from = way_.back().cell;
    const Cell bend = BendBetween(from, to);
    if (bend == from || TurnOnce(from, to) || StepsBetween(from, to) == 1) {
      way_.push_back({to});
      return;
    }
    WalkTo(bend != to ? bend : Step(from, Towards(from, to), StepsBetween(from, to) / 2));
    WalkTo(to);
  }

 private:
  bool IsEven(Cell from, Cell to) const {
    const Direction direction = Towards(from, to);
    if (!layer_.IsClear(from, direction, StepsBetween(from, to))) return false;
    for (; !layer_.uniform() && from != to; from = Step(from, direction)) {
      if (layer_.CostAt(from) != even_) return false;
    }
    return layer_.CostAt(to) == even_;
  }

  bool TurnOnce(Cell from, Cell to) {
    std::array<Cell, 2> turns = {Cell{to.x, from.y}, Cell{from.x, to.y}};
    if (way_.size() > 1 && way_[way_.size() - 2].cell.x == from.x) std::swap(turns[0], turns[1]);
    for (const Cell turn : turns) {
      if (!IsEven(from, turn) || !IsEven(turn, to)) continue;
      way_.push_back({turn});
      return true;
    }
    return false;
  }

  const GridLayer& layer_;
  double even_;
  Way& way_;
};

}  // namespace

std::optional<EvenGround> EvenGround::Of(const GridLayer& layer) {
  if (layer.units().hexagonal()) return std::nullopt;
  std::map<double, size_t> cells_by_cost = {{layer.min_cost(), 0}};
  size_t free = 0;
  if (!layer.uniform()) {
    std::array<size_t, 256> counts{};
    layer.rows().ForEachSet([&](Cell cell) { ++counts[layer.TerrainAt(cell)]; });
    for (size_t symbol = 0; symbol < counts.size(); ++symbol) {
      if (counts[symbol] > 0) cells_by_cost[layer.profile().terrain[symbol].cost] += counts[symbol];
      free += counts[symbol];
    }
  }
  const auto [even, count] =
      *std::ranges::max_element(cells_by_cost, {}, [](const auto& each) { return each.second; });
  if (free - count > kMostGates * free) return std::nullopt;

  std::vector<double> costs;
  for (const auto& [cost, cells] : cells_by_cost) {
    if (cost != even) costs.push_back(cost / even);
  }
  for (const Hop& hop : layer.links().hops()) costs.push_back(hop.cost / even);
  EvenGround ground(layer, even, costs);
  for (const auto& [cost, cells] : cells_by_cost) {
    for (const bool diagonal : {false, true}) {
      const double price = cost / even * ground.gait_.PriceOf(1, diagonal);
      if (std::abs(std::round(price) - price) > kMostRounding * price) return std::nullopt;
    }
  }
  if (count < free || layer.has_walls()) ground.FindCells();
  ground.FindGates();
  // So few are no burden, however small the map.
  const size_t excused = layer.links().hops().size() * 2 + (layer.has_walls() ? 512 : 0);
  if (ground.cells_ && ground.gates_ &&
      CountOf(*ground.gates_) > kMostGates * CountOf(layer.rows()) + excused)
    return std::nullopt;
  ground.FindMargins();
  return ground;
}

void EvenGround::FindCells() {
  const size_t stride = layer_.width() / 64 * 8 + 24;
  Checkpoint(stride * layer_.height());
  std::vector<uint8_t> bytes(stride * (layer_.height() + 2));
  const auto row = [&](int32_t y) { return &bytes[(y + 1) * stride + 8]; };
  layer_.rows().ForEachSet([&](Cell cell) {
    const bool even = layer_.CostAt(cell) == cost_ && !layer_.IsEntrance(cell);
    row(cell.y)[cell.x / 8] |= static_cast<int>(even) << cell.x % 8;
  });
  // A cell goes if a jump could leave it through a wall. That often spares the one beyond.
  const MoveTable& jumps = MoveTableFor(8, gait_.corners);
  const auto sift = [&](Cell cell) {
    if (layer_.ExitsOf(cell) == 0xFF) return;
    uint32_t around = 0;
    uint32_t bit = 0;
    Box{cell, cell}.Grown(1).ForEach(
        [&](Cell each) { around |= uint32_t{Bitmap::Get(row(each.y), each.x)} << bit++; });
    if ((jumps[around] & ~layer_.ExitsOf(cell)) != 0) row(cell.y)[cell.x / 8] &= ~(1 << cell.x % 8);
  };
  if (layer_.has_walls() && !layer_.walls()->only_entrances()) layer_.rows().ForEachSet(sift);
  cells_.emplace(layer_.width(), layer_.height(), [&](int32_t y, uint8_t* into) {
    std::copy_n(row(y), (layer_.width() + 7) / 8, into);
  });
}

void EvenGround::FindGates() {
  if (!cells_ && !gait_.squeezes && layer_.links().empty()) return;
  std::vector<Cell> ends;
  for (const Hop& hop : layer_.links().hops()) {
    if (layer_.IsFree(hop.from) && layer_.IsFree(hop.to))
      ends.insert(ends.end(), {hop.from, hop.to});
  }
  std::ranges::sort(ends, std::greater(), &Cell::y);
  gates_.emplace(layer_.width(), layer_.height(), [&](int32_t y, uint8_t* row) {
    for (int32_t byte = 0; byte * 8 < layer_.width(); byte += 8) {
      const std::array<Bitmap::Words, 3> free = layer_.rows().WordsAround(y, byte);
      const std::array<Bitmap::Words, 3> even = cells().WordsAround(y, byte);
      uint64_t gates = 0;
      for (size_t i = 0; i < 3; ++i) {
        gates |= (free[i].west ^ even[i].west) | (free[i].here ^ even[i].here) |
                 (free[i].east ^ even[i].east);
        if (i == 1 || !gait_.squeezes) continue;
        gates |= ~free[i].here & ((free[i].west & ~free[1].west) | (free[i].east & ~free[1].east));
      }
      Bitmap::PutWord(row, byte, gates & free[1].here);
    }
    for (; !ends.empty() && ends.back().y == y; ends.pop_back()) {
      row[ends.back().x / 8] |= 1 << ends.back().x % 8;
    }
  });
  if (CountOf(*gates_) == 0) gates_.reset();
}

void EvenGround::FindMargins() {
  if (!gates_) return;
  const auto across = static_cast<int32_t>(margins_across_ = layer_.width() / 4 + 1);
  const int32_t down = layer_.height() / 4 + 1;
  constexpr uint8_t kFarBlocks = 64;
  std::vector<uint8_t> blocks;  // The distance to the nearest that holds the end of a shortcut.
  gates_->ForEachSet([&](Cell gate) {
    ForEachRoughArc(gate, Heading::kOut, [&](Cell other, double price) {
      if (price + 0.5 >= gait_.Across(gate, other)) return;
      blocks.resize(margins_across_ * down, kFarBlocks);
      for (const Cell end : {gate, other}) blocks[(end.y >> 2) * across + (end.x >> 2)] = 0;
    });
  });
  if (blocks.empty()) return;
  const Box all{{0, 0}, {across - 1, down - 1}};
  for (int pass = 0; pass < 2; ++pass) {
    all.ForEach([&](Cell block) {
      uint8_t& least = blocks[block.y * across + block.x];
      for (const Direction direction : {kWest, kNorthWest, kNorth, kNorthEast}) {
        const Cell last = Step(block, direction);
        if (all.Contains(last)) least = std::min<int>(least, blocks[last.y * across + last.x] + 1);
      }
    });
    std::ranges::reverse(blocks);
    Checkpoint();
  }
  for (uint8_t& margin : blocks) margin = std::max(0, margin * 4 - 3);
  margins_ = std::move(blocks);
}

size_t EvenGround::Bytes() const {
  return (cells_ ? cells_->SharedBytes() : 0) + (gates_ ? gates_->SharedBytes() : 0) +
         margins_.size();
}

void Straighten(const GridLayer& layer, double even, Way& way, Way& spare) {
  if (way.empty()) return;
  spare.assign(1, way[0]);
  Straightener straightener(layer, even, spare);
  for (size_t i = 1; i < way.size(); ++i) {
    if (way[i].hop != nullptr) {
      spare.push_back(way[i]);
    } else {
      straightener.WalkTo(way[i].cell);
    }
  }
  way.swap(spare);
}

}  // namespace jerboa
