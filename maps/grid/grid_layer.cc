#include "maps/grid/grid_layer.h"

#include <algorithm>

#include "base/checkpoint.h"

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
    for (int32_t x = 0; x < width; x += 8) {
      const uint8_t* const from = symbols.BaseFrom({x, y});
      uint32_t byte = 0;
      for (int32_t i = 0; i < std::min(8, width - x); ++i) byte |= is_free[from[i]] << i;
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

SymbolGrid DearestSymbols(const Footprints& mover, const SymbolGrid& symbols, const Box& bounds) {
  const size_t width = bounds.width();
  Checkpoint(width * bounds.height());
  std::vector<uint8_t> dearest(width * bounds.height(), kWallSymbol);
  for (const Box& block : ByBlock({&bounds, 1})) {
    Checkpoint();
    const Footprints::Survey under(mover, symbols, bounds, block);
    for (int32_t y = block.min.y; y <= block.max.y; ++y) {
      under.PutDearest({block.min.x, y}, block.max.x, &dearest[y * width + block.min.x]);
    }
  }
  return {bounds.width(), bounds.height(), std::move(dearest)};
}

double AsTerrainCost(double cost) { return std::clamp(cost, kMinTerrainCost, kMaxTerrainCost); }

}  // namespace

const MoveTable& MoveTableFor(int moves, CornerRule corners) {
  static const std::array kTables = {MakeMoveTable(2), MakeMoveTable(1), MakeMoveTable(0),
                                     MakeMoveTable(3)};
  return kTables[moves == 4 ? 3 : static_cast<size_t>(corners)];
}

GridLayer::GridLayer(const Profile& profile, const GridUnits& units, const LinkTable& links,
                     const SymbolGrid& symbols, Box bounds, const GridWalls* walls,
                     std::span<const uint8_t> present, const GridLayer* twin)
    : profile_(profile),
      units_(units),
      links_(links),
      symbols_(symbols),
      moves_(MoveTableFor(profile.moves, profile.corners)),
      base_(this),
      bounds_(bounds),
      rows_(twin != nullptr ? twin->rows_ : FreeCells(profile, symbols, bounds)),
      columns_(twin != nullptr ? twin->columns_ : rows_.Transposed()),
      terrain_(&symbols),
      footprints_(std::make_unique<Footprints>(profile)),
      walls_(walls),
      has_twin_(twin != nullptr) {
  for (size_t symbol = 0; symbol < profile.terrain.size(); ++symbol) {
    if (!profile.terrain[symbol].blocked) walkable_symbols_.push_back(symbol);
  }
  const auto differs = [&](uint8_t symbol) {
    return profile.terrain[symbol].cost != profile.terrain[walkable_symbols_[0]].cost;
  };
  if (profile.size > 1 && std::ranges::any_of(walkable_symbols_, differs)) {
    dearest_ = DearestSymbols(*footprints_, symbols, bounds);
    terrain_ = &dearest_;
  }
  NoteCosts(present);
}

GridLayer::GridLayer(const GridLayer& previous, const Revision& revision)
    : profile_(previous.profile_),
      units_(previous.units_),
      links_(previous.profile_.takes_links ? revision.links : previous.links_),
      symbols_(revision.symbols),
      moves_(previous.moves_),
      base_(previous.base_),
      bounds_(previous.bounds_),
      rows_(previous.rows_),
      columns_(previous.columns_),
      dearest_(previous.dearest_),
      terrain_(previous.terrain_ == &previous.dearest_ ? &dearest_ : &symbols_),
      tolls_(revision.tolls),
      walls_(previous.walls_),
      eased_(previous.eased_) {
  std::vector<Box> anchors(revision.changed.size());
  std::ranges::transform(revision.changed, anchors.begin(),
                         [&](const Box& box) { return AnchorsTouching(box); });
  std::vector<Bitmap::Piece> pieces;
  for (const Box& block : ByBlock(anchors)) {
    Checkpoint();
    const Footprints::Survey under(*base_->footprints_, symbols_, bounds_, block);
    if (const Bitmap::Piece fits = under.Fits(); !rows_.Has(fits)) pieces.push_back(fits);
    if (terrain_ == &dearest_) RepaintDearest(block, under);
  }
  Repaint(std::move(pieces));
  NoteEased(revision.changed, revision.tolls);
  NoteEased(revision.repriced, revision.tolls);
  NoteCosts(revision.present);
  if (tolls_ == nullptr) return;
  min_cost_ = AsTerrainCost(min_cost_ * tolls_->least());
  max_cost_ = AsTerrainCost(max_cost_ * tolls_->most());
}

GridLayer::GridLayer(const GridLayer& under, std::vector<Bitmap::Piece> ground, const Tolls* tolls)
    : profile_(under.profile_),
      units_(under.units_),
      links_(under.links_),
      symbols_(under.symbols_),
      moves_(under.moves_),
      base_(under.base_),
      bounds_(under.bounds_),
      rows_(under.rows_),
      columns_(under.columns_),
      terrain_(under.terrain_),
      tolls_(tolls != nullptr ? tolls : under.tolls_),
      min_cost_(under.min_cost_),
      max_cost_(AsTerrainCost(under.max_cost_ * (tolls != nullptr ? tolls->most() : 1))),
      walls_(under.walls_),
      keys_(under.keys_),
      eased_(under.eased_) {
  Repaint(std::move(ground));
  for (const Box& box : last_repainted_) barred_ = barred_.empty() ? box : barred_.Join(box);
}

void GridLayer::Repaint(std::vector<Bitmap::Piece> pieces) {
  rows_.Repaint(pieces);
  for (const Bitmap::Piece& piece : pieces) last_repainted_.push_back(piece.box);
  for (Bitmap::Piece& piece : pieces) piece = piece.Transposed();
  columns_.Repaint(pieces);
}

double GridLayer::CostAt(Cell cell, const Tolls& tolls) const {
  const auto cost_of = [&](Cell each) {
    return AsTerrainCost(profile_.terrain[symbols_.At(each)].cost * tolls.At(each));
  };
  if (profile_.size == 1) return cost_of(cell);
  const Box under = CellsUnder({cell, cell});
  if (!tolls.MayMeet(under)) return profile_.terrain[TerrainAt(cell)].cost;
  double dearest = 0;
  under.ForEach([&](Cell each) { dearest = std::max(dearest, cost_of(each)); });
  return dearest;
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

bool GridLayer::IsFreeAlong(Cell from, Direction direction, int32_t steps) const {
  const bool level = kStepY[direction] == 0;
  const Bitmap& lines = level ? rows_ : columns_;
  const Cell cell = level ? from : Cell{from.y, from.x};
  return steps ==
         (direction < kWest ? lines.RunAfter<1>(cell, steps) : lines.RunAfter<-1>(cell, steps));
}

const Hop* GridLayer::CheapestHop(Cell from, Cell to) const {
  const Hop* cheapest = nullptr;
  for (const Hop& hop : links_.From(from)) {
    if (hop.to == to && Allows(hop) && (cheapest == nullptr || CostOf(hop) < CostOf(*cheapest)))
      cheapest = &hop;
  }
  return cheapest;
}

bool GridLayer::IsClear(Cell from, Direction direction, int32_t steps) const {
  if (!IsDiagonal(direction) && !has_walls()) return IsFreeAlong(from, direction, steps);
  for (; steps > 0; --steps, from = Step(from, direction)) {
    if ((MovesFrom(from) >> direction & 1) == 0) return false;
  }
  return true;
}

Box GridLayer::AnchorsTouching(const Box& cells) const {
  const int32_t back = profile_.size - 1;
  return bounds_.Intersect({{cells.min.x - back, cells.min.y - back}, cells.max});
}

void GridLayer::RepaintDearest(const Box& anchors, const Footprints::Survey& under) {
  const Box tiles{SymbolGrid::TileOf(anchors.min), SymbolGrid::TileOf(anchors.max)};
  tiles.ForEach([&](Cell tile) {
    SymbolGrid::Tile symbols = dearest_.CurrentTile(tile);
    const Box part = dearest_.BoxOfTile(tile).Intersect(anchors);
    for (Cell first = part.min; first.y <= part.max.y; ++first.y) {
      // Where the mover does not fit the symbol is the base's, so that a wall costs no tile.
      uint8_t* const row = &symbols[SymbolGrid::IndexInTile(first)];
      std::copy_n(dearest_.BaseFrom(first), part.width(), row);
      under.PutDearest(first, part.max.x, row);
    }
    dearest_.SetTile(tile, symbols);
  });
}

std::vector<Box> GridLayer::ChangedBoxes() const {
  std::vector<Box> changed;
  if (!barred_.empty()) changed = last_repainted_;
  symbols_.ForEachChangedTile([&](const Box& tile) { changed.push_back(AnchorsTouching(tile)); });
  return changed;
}

bool GridLayer::IsEased(const Box& box) const {
  for (int32_t y = box.min.y; y <= box.max.y; ++y) {
    const uint8_t* const row = symbols_.From({box.min.x, y});
    const uint8_t* const base = symbols_.BaseFrom({box.min.x, y});
    if (row == base) return false;
    if (std::equal(row, row + box.width(), base)) continue;
    for (int32_t x = 0; x < box.width(); ++x) {
      const Terrain& now = profile_.terrain[row[x]];
      const Terrain& was = profile_.terrain[base[x]];
      if (!now.blocked && (was.blocked || now.cost < was.cost)) return true;
    }
  }
  return false;
}

void GridLayer::NoteEased(std::span<const Box> changed, const PatchTolls* tolls) {
  const auto order = [](const Box& box) { return std::pair(box.max.y, box.max.x); };
  const std::span<const Box> before = eased_ ? *eased_ : std::span<const Box>();
  std::vector<Box> flipped;
  for (const Box& box : changed) {
    Checkpoint();
    Box{SymbolGrid::TileOf(box.min), SymbolGrid::TileOf(box.max)}.ForEach([&](Cell tile) {
      const Box cells = symbols_.BoxOfTile(tile);
      const Box anchors = AnchorsTouching(cells);
      const bool was = std::ranges::binary_search(before, order(anchors), {}, order);
      const bool is = IsEased(was ? cells : cells.Intersect(box)) ||
                      (tolls != nullptr && tolls->EasesTileOf(cells.min));
      if (is != was) flipped.push_back(anchors);
    });
  }
  if (flipped.empty()) return;
  std::vector<Box> after;
  std::ranges::set_symmetric_difference(before, flipped, std::back_inserter(after), {}, order,
                                        order);
  eased_ = after.empty() ? nullptr : std::make_shared<const std::vector<Box>>(std::move(after));
}

size_t GridLayer::Bytes() const {
  const size_t own = sizeof(*this) + rows_.OwnBytes() + columns_.OwnBytes() + dearest_.OwnBytes();
  if (base_ != this) return own + eased().size_bytes() + last_repainted().size_bytes();
  return own + (has_twin_ ? 0 : rows_.SharedBytes() + columns_.SharedBytes()) +
         (terrain_ == &dearest_ ? dearest_.SharedBytes() : 0);
}

}  // namespace jerboa
