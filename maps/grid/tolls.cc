#include "maps/grid/tolls.h"

#include <algorithm>
#include <bitset>

#include "base/checkpoint.h"
#include "maps/grid/grid_data.h"

namespace jerboa {
namespace {

// Past these bounds, any terrain's cost would meet its own.
double TollTimes(double factor, double cost) {
  return std::clamp(factor * cost, kMinTerrainCost / kMaxTerrainCost,
                    kMaxTerrainCost / kMinTerrainCost);
}

Box WholeTiles(const Box& cells) {
  return {{cells.min.x & ~15, cells.min.y & ~15}, {cells.max.x | 15, cells.max.y | 15}};
}

}  // namespace

PatchTolls::Tile PatchTolls::Paint(const Box& cells, const Stack& stack) {
  double on_all = 1;
  std::shared_ptr<Factors> factors;
  std::bitset<std::tuple_size_v<Factors>> hidden;
  for (size_t seen = 0; const auto& [extent, cost] : stack) {
    if (++seen % 4096 == 0) Checkpoint();
    const Box part = extent.Intersect(cells);
    if (part.empty()) continue;
    if (part == cells && cost == 0) break;
    if (part == cells && hidden.none()) {
      on_all = TollTimes(on_all, cost);
      continue;
    }
    if (cost != 0 && factors == nullptr) (factors = std::make_shared<Factors>())->fill(1);
    part.ForEach([&, by = cost](Cell cell) {
      const size_t i = SymbolGrid::IndexInTile(cell);
      if (by == 0) hidden[i] = true;
      if (!hidden[i]) (*factors)[i] = TollTimes((*factors)[i], by);
    });
  }
  const int32_t x = SymbolGrid::TileOf(cells.min).x;
  if (factors == nullptr) return {x, on_all, on_all};
  for (double& factor : *factors) factor = TollTimes(factor, on_all);
  const auto [least, most] = std::ranges::minmax(*factors);
  return {x, least, most, least < most ? std::move(factors) : nullptr};
}

std::vector<Box> PatchTolls::Repaint(const Box& bounds, const PatchSet& patches,
                                     std::span<const PatchSet::Entry> touched) {
  bands_.resize(SymbolGrid::TileOf(bounds.max).y + 1);
  std::vector<Box> stale(bands_.size(), {{0, 0}, {-1, -1}});  // By row of tiles.
  for (const PatchSet::Entry& patch : touched) {
    Checkpoint();
    const Box cells = ExtentOf(*patch).Intersect(bounds);
    for (int32_t y = cells.min.y & ~15; !cells.empty() && y <= cells.max.y; y += 16) {
      const Box row = WholeTiles({{cells.min.x, y}, {cells.max.x, y}}).Intersect(bounds);
      stale[y / 16] = stale[y / 16].empty() ? row : stale[y / 16].Join(row);
    }
  }
  std::vector<Box> changed;
  for (const Box& row : stale) {
    if (row.empty()) continue;
    Stack stack;
    patches.ForEachMeeting(row, [&](const Patch& patch) {
      if (patch.cost != 0 || !stack.empty()) stack.emplace_back(ExtentOf(patch), patch.cost);
    });
    std::ranges::reverse(stack);
    const int32_t y = row.min.y / 16;
    const std::span<const Tile> before = From({0, y});
    auto old = std::ranges::lower_bound(before, row.min.x / 16, {}, &Tile::x);
    Band band(before.begin(), old);
    for (Cell first = row.min; first.x <= row.max.x; first.x += 16) {
      const Box cells = WholeTiles({first, first}).Intersect(bounds);
      const Tile now = Paint(cells, stack);
      const Tile was = old != before.end() && old->x == now.x ? *old++ : Tile{now.x, 1, 1};
      const bool same = now.least == was.least && now.most == was.most &&
                        (now.factors == nullptr || *now.factors == *was.factors);
      Checkpoint(!same && now.factors != nullptr ? sizeof(Factors) : 0);
      if (!same) changed.push_back(cells);
      if (now.least != 1 || now.most != 1) band.push_back(same ? was : now);
    }
    band.insert(band.end(), old, before.end());
    bands_[y] = band.empty() ? nullptr : std::make_shared<const Band>(std::move(band));
  }
  if (!changed.empty()) Survey();
  return changed;
}

void PatchTolls::Survey() {
  least_ = most_ = 1;
  bytes_ = sizeof(*this) + bands_.size() * sizeof(bands_[0]);
  for (int32_t y = 0; y < std::ssize(bands_); ++y) {
    for (const Tile& tile : From({0, y})) {
      least_ = std::min(least_, tile.least);
      most_ = std::max(most_, tile.most);
      bytes_ += sizeof(Tile) + (tile.factors != nullptr ? sizeof(Factors) : 0);
    }
  }
}

std::span<const PatchTolls::Tile> PatchTolls::From(Cell tile) const {
  const Band* const band = bands_[tile.y].get();
  if (band == nullptr) return {};
  return {std::ranges::lower_bound(*band, tile.x, {}, &Tile::x), band->end()};
}

double PatchTolls::At(Cell cell) const {
  const std::span<const Tile> rest = From(SymbolGrid::TileOf(cell));
  if (rest.empty() || rest[0].x != SymbolGrid::TileOf(cell).x) return 1;
  return rest[0].factors ? (*rest[0].factors)[SymbolGrid::IndexInTile(cell)] : rest[0].least;
}

bool PatchTolls::MayMeet(const Box& cells) const {
  const Cell last = SymbolGrid::TileOf(cells.max);
  for (Cell tile = SymbolGrid::TileOf(cells.min); tile.y <= last.y; ++tile.y) {
    const std::span<const Tile> rest = From(tile);
    if (!rest.empty() && rest[0].x <= last.x) return true;
  }
  return false;
}

bool PatchTolls::EasesTileOf(Cell cell) const {
  const std::span<const Tile> rest = From(SymbolGrid::TileOf(cell));
  return !rest.empty() && rest[0].x == SymbolGrid::TileOf(cell).x && rest[0].least < 1;
}

}  // namespace jerboa
