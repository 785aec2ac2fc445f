#include "solvers/search/grid/hindrance.h"

#include <algorithm>
#include <cmath>

#include "base/checkpoint.h"
#include "base/vector.h"

namespace jerboa {
namespace {

// Beyond any map, in either direction.
int32_t CellAtOrBefore(double value) {
  constexpr int32_t kFar = 1 << 20;
  return static_cast<int32_t>(std::clamp<double>(value, -kFar, kFar) + kFar) - kFar;
}

// Of the columns from `low` to `high`, counted from a word's first bit.
uint64_t BitsBetween(int32_t low, int32_t high) {
  if (high < 0 || low > 63 || low > high) return 0;
  return ~uint64_t{0} << std::max(low, 0) & ~uint64_t{0} >> (63 - std::min(high, 63));
}

}  // namespace

bool GridHindrance::Area::IsScatteredOn(Cell cell) const {
  const GridUnits& units = layer->units();
  const double slack = kDistanceSlack * units.cell_size();
  if (scattered->center) {
    return Distance(units.AsMeasured(cell), units.AsMeasured(*scattered->center)) <=
           scattered->radius + slack;
  }
  const auto corner = [&](const Point& point) {
    const Point flat = units.world_units() ? point : units.PointOfNumber(units.NumberAt(point), 0);
    return Point{flat.x, flat.y, 1.0 * units.FloorAt(point)};
  };
  const Point low = corner(*scattered->min);
  const Point high = corner(scattered->max.value_or(*scattered->min));
  const Point at = units.PointOf(cell);
  return at.x >= low.x - slack && at.x <= high.x + slack && at.y >= low.y - slack &&
         at.y <= high.y + slack && at.z >= low.z && at.z <= high.z;
}

bool GridHindrance::Area::MayBeScatteredOn(const Box& cells) const {
  if (std::max(cells.width(), cells.height()) > layer->profile().size) return true;
  bool found = false;
  cells.ForEach([&](Cell cell) { found = found || IsScatteredOn(cell); });
  return found;
}

GridHindrance::Area GridHindrance::InCells(const AvoidedArea& area) const {
  const GridUnits& units = layer_->units();
  if (units.layout() == nullptr) return OnSheet(area, layer_->bounds());
  const Point low = area.center ? *area.center : *area.min;
  const Point high = area.max.value_or(low);
  // A staggered row is only half a cell from the next.
  const int32_t out = CellAtOrBefore(2 * area.radius / units.cell_size() + 2);
  Area whole{.box = {{0, 0}, {-1, -1}},
             .factor = FactorOf(area.cost),
             .scattered = &area,
             .layer = layer_};
  int sheets = 0;
  for (const Sheet& sheet : units.layout()->sheets()) {
    const Box part =
        Box{units.NumberAt(low), units.NumberAt(high)}.Grown(out).Intersect(sheet.numbers);
    if (sheet.floor < units.FloorAt(low) || sheet.floor > units.FloorAt(high) || part.empty())
      continue;
    const bool square = units.lattice() == Lattice::kSquare;
    const Box cells = square ? sheet.cells : units.layout()->HullOf(sheet, part);
    whole.box = ++sheets == 1 ? cells : whole.box.Join(cells);
  }
  return sheets == 1 && units.lattice() == Lattice::kSquare ? OnSheet(area, whole.box) : whole;
}

GridHindrance::Area GridHindrance::OnSheet(const AvoidedArea& area, const Box& sheet) const {
  const GridUnits& units = layer_->units();
  const Point low = units.InCells(area.center ? *area.center : *area.min, sheet.min);
  const Point high = area.max ? units.InCells(*area.max, sheet.min) : low;
  const double radius = area.radius / units.cell_size() + kDistanceSlack;
  const Box box{{-CellAtOrBefore(radius - low.x), -CellAtOrBefore(radius - low.y)},
                {CellAtOrBefore(high.x + radius), CellAtOrBefore(high.y + radius)}};
  return {box.Intersect(sheet),
          {CellAtOrBefore(low.x + 0.5), CellAtOrBefore(low.y + 0.5)},
          low,
          area.center ? radius * radius : kWallFactor,
          FactorOf(area.cost)};
}

void GridHindrance::Reset(const GridLayer& layer, uint64_t map, std::span<const AvoidedArea> areas,
                          const Crowd* crowd) {
  layer_ = &layer;
  walls_.clear();
  tolls_.clear();
  exempt_.clear();
  focus_rows_ = 0;
  exempt_foot_ = -kMaxGridSide;
  walled_ = {{0, 0}, {-1, -1}};
  most_ = 1;
  const auto note = [&](const Box& cells, double factor) {
    if (factor != kWallFactor) most_ = std::max(most_, factor);
    if (factor == kWallFactor) walled_ = walled_.empty() ? cells : walled_.Join(cells);
  };
  for (const AvoidedArea& given : areas) {
    const Area area = InCells(given);
    if (area.box.empty() || area.factor == 1) continue;
    (area.factor == kWallFactor ? walls_ : tolls_).push_back(area);
    note(area.box, area.factor);
  }
  crowd_ =
      crowd != nullptr && crowd->cost() != 1 ? &CellCrowd::Of(*crowd, layer, map, spare_) : nullptr;
  if (crowd_ != nullptr && crowd_->extent().empty()) crowd_ = nullptr;
  if (crowd_ != nullptr) note(crowd_->extent(), crowd_factor_ = FactorOf(crowd->cost()));
  if (!walled_.empty()) walled_ = layer.AnchorsTouching(walled_);
  has_tolls_ = most_ > 1;
  only_small_bodies_ = crowd_ != nullptr && crowd_factor_ == kWallFactor && walls_.empty() &&
                       layer.profile().size == 1;
}

void GridHindrance::Exempt(std::span<const Point> points) {
  if (crowd_ == nullptr || points.empty()) return;
  exempt_foot_ = -kMaxGridSide;  // None is left out while the list is not sorted.
  for (const Point& point : points) {
    const Cell anchor = layer_->units().CellAt(point);
    if (MayHaveBodies(layer_->CellsUnder({anchor, anchor}))) exempt_.push_back(anchor);
  }
  if (exempt_.empty()) return;
  if (exempt_.size() > 1) std::ranges::sort(exempt_, {}, &Cell::y);
  exempt_top_ = exempt_.front().y;
  exempt_foot_ = exempt_.back().y + layer_->profile().size - 1;
}

void GridHindrance::Focus(const Box& ends) {
  constexpr int32_t kRowsBeyond = 3;
  const int32_t rows = ends.height() + 2 * kRowsBeyond;
  if (crowd_ == nullptr || layer_->profile().size > 1 || ends.width() > kFocusSide - 2 ||
      rows > kFocusSide)
    return;
  focus_ = {ends.min.x - (kFocusSide - ends.width()) / 2, ends.min.y - kRowsBeyond};
  focus_rows_ = rows - 2;
  crowd_->CopyRows(focus_, std::span(in_focus_).first(rows));
  for (const Cell own : exempt_) {
    const uint32_t row = own.y - focus_.y;
    if (row < kFocusSide) in_focus_[row] &= ~BitsBetween(own.x - focus_.x, own.x - focus_.x);
  }
}

uint32_t GridHindrance::WithoutExempt(Cell first, uint32_t bits) const {
  const int32_t more = layer_->profile().size - 1;
  for (auto anchor = std::ranges::lower_bound(exempt_, first.y - more, {}, &Cell::y);
       anchor != exempt_.end() && anchor->y <= first.y && bits != 0; ++anchor) {
    bits &= ~BitsBetween(anchor->x - first.x, anchor->x + more - first.x);
  }
  return bits;
}

bool GridHindrance::MayHaveBodies(const Box& cells) const {
  const Box box = cells.Intersect(crowd_->extent());
  if (box.empty()) return false;
  if (box.width() > 32 || box.height() > 32) return true;
  if (focus_rows_ > 0 && box.min.x >= focus_.x && box.max.x < focus_.x + kFocusSide &&
      box.min.y >= focus_.y && box.max.y - focus_.y < static_cast<int32_t>(focus_rows_) + 2) {
    uint32_t any = 0;
    for (int32_t y = box.min.y; y <= box.max.y; ++y) any |= in_focus_[y - focus_.y];
    return (any >> (box.min.x - focus_.x) & ~0U >> (32 - box.width())) != 0;
  }
  for (Cell first = box.min; first.y <= box.max.y; ++first.y) {
    if (BodiesFrom(first, ~0U >> (32 - box.width())) != 0) return true;
  }
  return false;
}

uint32_t GridHindrance::BarredAround(Cell anchor) const {
  const Box around = Box{anchor, anchor}.Grown(1);
  if (!Takes<true>(layer_->CellsUnder(around))) return 0;
  uint32_t barred = 0;
  uint32_t bit = 0;
  around.ForEach([&](Cell cell) { barred |= uint32_t{Bars(cell)} << bit++; });
  return barred;
}

bool GridHindrance::SparesLine(Cell from, Direction direction, int32_t steps) const {
  const Cell to = Step(from, direction, steps);
  if (!MayHinder(Box{from, from}.Join({to, to}))) return true;
  if (steps == 1) {
    // The way's own steps are legal, be they off an entrance or not.
    const DirectionSet moves = layer_->IsEntrance(from)
                                   ? layer_->StandingMovesFrom(from, BarredAround(from))
                                   : MovesFrom(from);
    return (moves >> direction & 1) != 0 && !Takes<false>(layer_->CellsUnder({to, to}));
  }
  return SparesLine(from, direction, steps / 2) &&
         SparesLine(Step(from, direction, steps / 2), direction, steps - steps / 2);
}

bool GridHindrance::Spares(const Way& way, const Box& hull) const {
  if (!MayHinder(hull)) return true;
  if (Bars(way[0].cell)) return false;
  const auto spares = [&](Cell from, Direction direction, int32_t steps) {
    return SparesLine(from, direction, steps);
  };
  for (size_t i = 1; i < way.size(); ++i) {
    if (i % 64 == 0) Checkpoint();
    const Cell from = way[i - 1].cell;
    const Cell to = way[i].cell;
    if (!MayHinder(Box{from, from}.Join({to, to}))) continue;
    if (way[i].hop != nullptr ? Bars(to) : !ForEachLine(from, to, spares)) return false;
  }
  return true;
}

void GridHindrance::Bar(const Area& area, Bitmap::Piece& barred) const {
  const Box anchors = layer_->AnchorsTouching(area.box).Intersect(barred.box);
  const int32_t more = layer_->profile().size - 1;
  const int32_t left = barred.box.min.x & ~63;
  for (int32_t y = anchors.min.y; !anchors.empty() && y <= anchors.max.y; ++y) {
    if (area.scattered != nullptr) {
      for (Cell anchor{anchors.min.x, y}; anchor.x <= anchors.max.x; ++anchor.x)
        barred.rows[y % 64] |= uint64_t{area.Meets(layer_->CellsUnder({anchor, anchor}))}
                               << anchor.x % 64;
      continue;
    }
    // Of the rows that the mover covers, the one in which the area is widest.
    const Box under =
        layer_->CellsUnder({{anchors.min.x, y}, {anchors.max.x, y}}).Intersect(area.box);
    const Cell inside = under.Clamp(area.middle);
    if (!area.Holds(inside)) continue;
    Cell low{under.min.x, inside.y};
    Cell high{under.max.x, inside.y};
    while (!area.Holds(low)) ++low.x;
    while (!area.Holds(high)) --high.x;
    barred.rows[y % 64] |= BitsBetween(low.x - more - left, high.x - left);
  }
}

void GridHindrance::BarBodies(Bitmap::Piece& barred) const {
  const Box cells = layer_->CellsUnder(barred.box).Intersect(crowd_->extent());
  const int32_t more = layer_->profile().size - 1;
  const int32_t left = barred.box.min.x & ~63;
  for (int32_t y = cells.min.y; y <= cells.max.y; ++y) {
    uint64_t anchors = 0;
    for (int32_t x = cells.min.x; x <= cells.max.x; x += 32) {
      for (uint32_t bits = BodiesFrom({x, y}, ~0U); bits != 0; bits &= bits - 1) {
        const int32_t column = x + std::countr_zero(bits) - left;
        anchors |= BitsBetween(column - more, column);
      }
    }
    for (int32_t row = std::max(y - more, barred.box.min.y); row <= std::min(y, barred.box.max.y);
         ++row)
      barred.rows[row % 64] |= anchors;
  }
}

std::vector<Bitmap::Piece> GridHindrance::GroundIn(const Box& window) const {
  std::vector<Bitmap::Piece> pieces;
  const Box anchors = window.Intersect(walled_);
  if (anchors.empty()) return pieces;
  Box{{anchors.min.x / 64, anchors.min.y / 64}, {anchors.max.x / 64, anchors.max.y / 64}}.ForEach(
      [&](Cell block) {
        const Box box = anchors.Intersect(
            {{block.x * 64, block.y * 64}, {block.x * 64 + 63, block.y * 64 + 63}});
        CheckpointIfFull(pieces);
        Checkpoint();
        if (!Takes<true>(layer_->CellsUnder(box))) return;
        Bitmap::Piece piece{box};
        for (const Area& area : walls_) Bar(area, piece);
        if (crowd_ != nullptr && crowd_factor_ == kWallFactor) BarBodies(piece);
        for (int32_t y = box.min.y; y <= box.max.y; ++y) {
          piece.rows[y % 64] = Bitmap::WordAt(layer_->rows().Row(y), block.x * 8) & piece.mask() &
                               ~piece.rows[y % 64];
        }
        if (!layer_->rows().Has(piece)) pieces.push_back(piece);
      });
  return pieces;
}

}  // namespace jerboa
