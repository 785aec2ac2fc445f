#include "maps/grid/grid_layer.h"

#include <algorithm>

#include "maps/grid/exits.h"

namespace jerboa {
namespace {

constexpr MoveTable MakeMoveTable(int sides_needed) {
  MoveTable table{};
  for (uint32_t around = 0; around < table.size(); ++around) {
    const auto is_free = [&](uint32_t d) { return around >> (kStepY[d] * 3 + kStepX[d] + 4) & 1; };
    for (uint32_t d = 0; d < 8; ++d) {
      const auto sides = static_cast<int>(is_free(Turn(d, -1)) + is_free(Turn(d, 1)));
      if (is_free(d) != 0 && (!IsDiagonal(d) || sides >= sides_needed)) table[around] |= 1 << d;
    }
  }
  return table;
}

Bitmap FreeCells(const Profile& profile, const SymbolGrid& symbols, const Box& bounds) {
  std::array<uint8_t, 256> is_free;
  for (size_t i = 0; i < is_free.size(); ++i) is_free[i] = !profile.terrain[i].blocked;
  const int32_t width = bounds.width();
  Bitmap single(width, bounds.height(), [&](int32_t y, uint8_t* row) {
    const uint8_t* const from = symbols.BaseRow(y);
    for (int32_t x = 0; x < width; x += 8) {
      uint32_t byte = 0;
      for (int32_t i = 0; i < std::min(8, width - x); ++i) byte |= is_free[from[x + i]] << i;
      row[x / 8] = static_cast<uint8_t>(byte);
    }
  });
  if (profile.size == 1) return single;
  return {width, bounds.height(), [&](int32_t y, uint8_t* row) {
            if (y + profile.size > bounds.height()) return;
            for (int32_t byte = 0; byte * 8 < width; ++byte) {
              uint64_t under = ~uint64_t{0};
              for (int i = 0; i < profile.size; ++i)
                under &= Bitmap::WordAt(single.Row(y + i), byte);
              for (int i = 1; i < profile.size; ++i) under &= under >> 1;
              row[byte] = static_cast<uint8_t>(under);
            }
          }};
}

// The dearest symbol under each anchor: along the rows first, and then down the columns.
SymbolGrid DearestSymbols(const Profile& profile, const SymbolGrid& symbols, const Box& bounds) {
  const size_t width = bounds.width();
  std::vector<uint8_t> dearest(symbols.BaseRow(0), symbols.BaseRow(bounds.height()));
  for (const size_t step : {size_t{1}, width}) {
    for (int covered = 1; covered < profile.size;) {
      const int more = std::min(covered, profile.size - covered);
      // What wraps round a row's end belongs to anchors at which the mover does not fit.
      for (size_t i = 0; i + more * step < dearest.size(); ++i) {
        const uint8_t other = dearest[i + more * step];
        if (profile.terrain[other].cost > profile.terrain[dearest[i]].cost) dearest[i] = other;
      }
      covered += more;
    }
  }
  return {bounds.width(), bounds.height(), std::move(dearest)};
}

const MoveTable& MoveTableFor(int moves, CornerRule corners) {
  static const std::array kTables = {MakeMoveTable(2), MakeMoveTable(1), MakeMoveTable(0),
                                     MakeMoveTable(3)};
  return kTables[moves == 4 ? 3 : static_cast<size_t>(corners)];
}

}  // namespace

GridLayer::GridLayer(const Profile& profile, const GridUnits& units, const LinkTable& links,
                     const SymbolGrid& symbols, Box bounds, std::span<const uint8_t> walls,
                     std::span<const uint8_t> present)
    : profile_(profile),
      units_(units),
      links_(links),
      symbols_(symbols),
      moves_(MoveTableFor(profile.moves, profile.corners)),
      base_(this),
      bounds_(bounds),
      rows_(FreeCells(profile, symbols, bounds)),
      columns_(rows_.Transposed()),
      terrain_(&symbols) {
  for (size_t symbol = 0; symbol < profile.terrain.size(); ++symbol) {
    if (!profile.terrain[symbol].blocked) walkable_symbols_.push_back(symbol);
  }
  if (!walls.empty()) {
    own_exits_ = FindExits(walls, bounds, profile.size);
    exits_ = own_exits_.data();
  }
  const auto differs = [&](uint8_t symbol) {
    return profile.terrain[symbol].cost != profile.terrain[walkable_symbols_[0]].cost;
  };
  if (profile.size > 1 && std::ranges::any_of(walkable_symbols_, differs)) {
    dearest_ = DearestSymbols(profile, symbols, bounds);
    terrain_ = &dearest_;
  }
  NoteCosts(present);
}

GridLayer::GridLayer(const GridLayer& previous, const SymbolGrid& symbols,
                     std::span<const Box> changed, std::span<const uint8_t> present)
    : profile_(previous.profile_),
      units_(previous.units_),
      links_(previous.links_),
      symbols_(symbols),
      moves_(previous.moves_),
      base_(previous.base_),
      bounds_(previous.bounds_),
      rows_(previous.rows_),
      columns_(previous.columns_),
      dearest_(previous.dearest_),
      terrain_(previous.terrain_ == &previous.dearest_ ? &dearest_ : &symbols),
      exits_(previous.exits_) {
  for (const Box& cells : changed) {
    const Box box = AnchorsTouching(cells);
    rows_.Repaint(box, [&](Cell cell) { return Fits(cell); });
    columns_.Repaint({{box.min.y, box.min.x}, {box.max.y, box.max.x}},
                     [&](Cell cell) { return rows_.Get({cell.y, cell.x}); });
    if (terrain_ == &dearest_) RepaintDearest(box);
  }
  NoteCosts(present);
}

void GridLayer::NoteCosts(std::span<const uint8_t> present) {
  bool any = false;
  for (const uint8_t symbol : present) {
    const Terrain& terrain = profile_.terrain[symbol];
    if (terrain.blocked) continue;
    min_cost_ = any ? std::min(min_cost_, terrain.cost) : terrain.cost;
    max_cost_ = any ? std::max(max_cost_, terrain.cost) : terrain.cost;
    any = true;
  }
}

DirectionSet GridLayer::WithExitsTo(Cell cell, DirectionSet neighbours) const {
  for (DirectionSet rest = neighbours; rest != 0; rest &= rest - 1) {
    const int direction = std::countr_zero(rest);
    if (!MayLeave(Step(cell, direction), cell)) neighbours ^= 1U << direction;
  }
  return neighbours;
}

bool GridLayer::IsClear(Cell from, Direction direction, int32_t steps) const {
  if (!IsDiagonal(direction) && !has_walls()) {
    const bool level = kStepY[direction] == 0;
    const Bitmap& lines = level ? rows_ : columns_;
    const Cell cell = level ? from : Cell{from.y, from.x};
    return steps ==
           (direction < kWest ? lines.RunAfter<1>(cell, steps) : lines.RunAfter<-1>(cell, steps));
  }
  for (; steps > 0; --steps, from = Step(from, direction)) {
    if ((MovesFrom(from) >> direction & 1) == 0) return false;
  }
  return true;
}

Box GridLayer::AnchorsTouching(const Box& box) const {
  const int32_t back = profile_.size - 1;
  return bounds_.Intersect({{box.min.x - back, box.min.y - back}, box.max});
}

bool GridLayer::Fits(Cell anchor) const {
  const Cell end{anchor.x + profile_.size - 1, anchor.y + profile_.size - 1};
  if (!bounds_.Contains(end)) return false;
  for (int32_t y = anchor.y; y <= end.y; ++y) {
    for (int32_t x = anchor.x; x <= end.x; ++x) {
      if (profile_.terrain[symbols_.At({x, y})].blocked) return false;
    }
  }
  return true;
}

uint8_t GridLayer::Dearest(Cell anchor) const {
  uint8_t dearest = symbols_.At(anchor);
  for (int32_t y = anchor.y; y < anchor.y + profile_.size; ++y) {
    for (int32_t x = anchor.x; x < anchor.x + profile_.size; ++x) {
      const uint8_t symbol = symbols_.At({x, y});
      if (profile_.terrain[symbol].cost > profile_.terrain[dearest].cost) dearest = symbol;
    }
  }
  return dearest;
}

void GridLayer::RepaintDearest(const Box& box) {
  const Box tiles{SymbolGrid::TileOf(box.min), SymbolGrid::TileOf(box.max)};
  tiles.ForEach([&](Cell tile) {
    const SymbolGrid::Tile base = dearest_.BaseTile(tile);
    SymbolGrid::Tile symbols = dearest_.CurrentTile(tile);
    dearest_.BoxOfTile(tile).Intersect(box).ForEach([&](Cell cell) {
      const size_t index = SymbolGrid::IndexInTile(cell);
      const uint8_t dearest = rows_.Get(cell) ? Dearest(cell) : base[index];
      // Where the cost is the base's so is the symbol, so that an undone patch leaves no tile.
      const Terrain& was = profile_.terrain[base[index]];
      const bool same = !was.blocked && was.cost == profile_.terrain[dearest].cost;
      symbols[index] = same ? base[index] : dearest;
    });
    dearest_.SetTile(tile, symbols);
  });
}

std::vector<Box> GridLayer::ChangedBoxes() const {
  std::vector<Box> changed;
  symbols_.ForEachChangedTile([&](const Box& tile) { changed.push_back(AnchorsTouching(tile)); });
  return changed;
}

bool GridLayer::PatchesOnlyHinder() const {
  std::call_once(compare_once_, [&] {
    symbols_.ForEachChangedTile([&](const Box& tile) {
      if (!only_harder_) return;
      tile.ForEach([&](Cell cell) {
        const Terrain& now = profile_.terrain[symbols_.At(cell)];
        const Terrain& was = profile_.terrain[symbols_.BaseRow(cell.y)[cell.x]];
        if (!now.blocked && (was.blocked || now.cost < was.cost)) only_harder_ = false;
      });
    });
  });
  return only_harder_;
}

size_t GridLayer::Bytes() const {
  const size_t own = sizeof(*this) + rows_.OwnBytes() + columns_.OwnBytes() + dearest_.OwnBytes();
  if (base_ != this) return own;
  return own + rows_.SharedBytes() + columns_.SharedBytes() + own_exits_.size() +
         (terrain_ == &dearest_ ? dearest_.SharedBytes() : 0);
}

}  // namespace jerboa
