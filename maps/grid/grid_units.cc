#include "maps/grid/grid_units.h"

namespace jerboa {
namespace {

constexpr Cell kOffPlane = {-1'000'000'000, -1'000'000'000};
// In cells. No way on one floor is this long, and its square still has room for a fraction.
constexpr double kBetweenFloors = 1e7;

}  // namespace

Cell GridUnits::BoundedNumberAt(const Point& point) const {
  return Box{}.Grown(kFarthestNumber + 1).Clamp(NumberAt(point));
}

const Sheet* GridUnits::NearestSheet(const Point& point) const {
  return layout_->SheetNearest(BoundedNumberAt(point), FloorAt(point));
}

Cell GridUnits::CellOnSheets(const Point& point) const {
  return layout_->Find(NumberAt(point), FloorAt(point)).value_or(kOffPlane);
}

Box GridUnits::SheetAt(const Point& point) const {
  if (layout_ == nullptr) return bounds_;
  const Sheet* const sheet = NearestSheet(point);
  return sheet != nullptr ? sheet->cells : Box{{0, 0}, {-1, -1}};
}

Point GridUnits::MeasuredOnSheets(const Point& point) const {
  if (hexagonal()) return layout_->CentreOf(BoundedNumberAt(point));
  if (lattice() == Lattice::kStaggered) {
    const Cell slanted = layout_->Slanted(BoundedNumberAt(point));
    return {1.0 * slanted.x, 1.0 * slanted.y};
  }
  const Point flat = world_units() ? point : InNumbers(point);
  return {flat.x, flat.y, FloorAt(point) * kBetweenFloors * cell_size()};
}

Point GridUnits::InCellsOf(const Sheet* sheet, const Point& point) const {
  if (sheet == nullptr) return {1.0 * kOffPlane.x, 1.0 * kOffPlane.y};
  if (lattice() == Lattice::kSquare) {
    const Point number = InNumbers(point);
    return {number.x + sheet->shift.x, number.y + sheet->shift.y};
  }
  const Cell cell = layout_->CellOf(*sheet, BoundedNumberAt(point));
  return {1.0 * cell.x, 1.0 * cell.y};
}

Point GridUnits::HexagonalWayTo(Cell cell, const Point& from) const {
  const auto centre = [&](Cell each) {
    return layout_->CentreOf(layout_->NumberOf(layout_->sheets()[0], each));
  };
  const Point start = centre({static_cast<int32_t>(from.x), static_cast<int32_t>(from.y)});
  const Point end = centre(cell);
  return {end.x - start.x, end.y - start.y};
}

}  // namespace jerboa
