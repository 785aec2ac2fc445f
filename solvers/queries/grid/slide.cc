#include <algorithm>
#include <cmath>
#include <limits>

#include "solvers/queries/grid/grid_queries.h"
#include "solvers/search/grid/line.h"

namespace jerboa {
namespace {

// A slide along x or y, which lasts from time 0 to 1. Positions are in cells, with cell n reaching
// from n to n + 1.
class SlideAxis {
 public:
  SlideAxis(double from, double to, int32_t first, int32_t last)
      : from_(from), speed_(std::clamp(to - from, -1e300, 1e300)), cell_(first), last_(last) {}

  int32_t cell() const { return cell_; }
  int32_t next() const { return cell_ + Sign(last_ - cell_); }
  double pace() const { return std::abs(speed_); }
  bool unhindered() const { return cell_ == last_ && delay_ == 0; }

  // When the mover touches the next cell.
  double Due() const {
    if (cell_ == last_) return std::numeric_limits<double>::infinity();
    return std::abs(std::max(cell_, next()) - from_) / pace() + delay_;
  }

  void Cross(double now) {
    delay_ += now - Due();
    cell_ = next();
  }

  // Where the mover ends, at least `margin` inside its cell unless it started nearer the edge.
  double End(double margin) const {
    const double end = from_ + speed_ * (1 - delay_);
    const double inside = std::clamp(end, cell_ + margin, cell_ + 1 - margin);
    return speed_ > 0 ? std::max(inside, from_) : std::min(inside, from_);
  }

 private:
  double from_;
  double speed_;
  int32_t cell_;
  int32_t last_;
  double delay_ = 0;  // The time spent against walls.
};

// Takes only steps that a path could take, so it obeys the mover's size and corner rule.
void RunSlide(const GridLayer& layer, SlideAxis& x, SlideAxis& y) {
  const Cell start{x.cell(), y.cell()};
  for (double now = 0; now <= 1;) {
    const Cell cell{x.cell(), y.cell()};
    const bool x_due = x.Due() <= now;
    const bool y_due = y.Due() <= now;
    const auto is_open = [&](Cell next) {
      return layer.IsFree(next) && layer.MayLeave(cell, next, cell == start);
    };
    const bool x_open = x_due && is_open({x.next(), cell.y});
    const bool y_open = y_due && is_open({cell.x, y.next()});
    const DirectionSet moves =
        cell == start ? layer.StandingMovesFrom(cell) : layer.MovesFrom(cell);
    if (x_due && y_due && (moves >> Towards(cell, {x.next(), y.next()}) & 1) != 0) {
      x.Cross(now);
      y.Cross(now);
    } else if (x_open && (!y_open || x.pace() >= y.pace())) {
      x.Cross(now);
    } else if (y_open) {
      y.Cross(now);
    } else if (x_due && y_due) {
      return;
    } else {
      now = x_due ? y.Due() : y_due ? x.Due() : std::min(x.Due(), y.Due());
    }
  }
}

// One coordinate of the end, in world units.
double EndInUnits(const SlideAxis& axis, double origin, double cell_size, double goal) {
  if (axis.unhindered()) return goal;
  // The gap to the wall must survive the API's floats, or the next move would start inside it.
  const double rounding = (std::abs(origin / cell_size + axis.cell()) + 1) * 0x1p-22;
  return origin + axis.End(std::clamp(rounding, 0x1p-10, 0.5)) * cell_size;
}

}  // namespace

SlideResult AnswerOnGrid(const GridContext& grid, const SlideQuery& query) {
  const GridUnits& units = grid.units;
  const Cell first = units.CellAt(query.start);
  if (!grid.layer.IsFree(first)) {
    return {grid.units.IsOnMap(query.start) ? Outcome::kStartBlocked : Outcome::kOutOfBounds,
            grid.AsGiven(query.start)};
  }
  const GridLayout* const layout = units.layout();
  const Sheet sheet = layout != nullptr ? layout->SheetOf(first) : Sheet{};
  const bool on_floor = sheet.floor == units.FloorAt(query.goal);
  Cell last = units.NumberAt(query.goal);
  if (layout != nullptr) last = layout->CellOf(sheet, Box{}.Grown(kFarthestNumber + 1).Clamp(last));
  const auto end_on = [&](Cell end) -> SlideResult {
    return {end == last && on_floor ? Outcome::kFound : Outcome::kPartial, units.PointOf(end)};
  };
  if (units.hexagonal()) return end_on(WalkLine(grid.layer, first, last));
  const Point from = units.InCells(query.start, first);
  const Point to = units.InCells(query.goal, first);
  SlideAxis x(from.x + 0.5, to.x + 0.5, first.x, last.x);
  SlideAxis y(from.y + 0.5, to.y + 0.5, first.y, last.y);
  RunSlide(grid.layer, x, y);

  if (!units.world_units()) return end_on({x.cell(), y.cell()});

  const double size = units.cell_size();
  Point end{EndInUnits(x, units.origin().x - sheet.shift.x * size, size, query.goal.x),
            EndInUnits(y, units.origin().y - sheet.shift.y * size, size, query.goal.y),
            1.0 * sheet.floor};
  // Only a start on the very edge of its cell can be rounded out of it.
  const Point centre = units.PointOf({x.cell(), y.cell()});
  if (units.NumberAt(end).x != units.NumberAt(centre).x) end.x = centre.x;
  if (units.NumberAt(end).y != units.NumberAt(centre).y) end.y = centre.y;
  return {x.unhindered() && y.unhindered() && on_floor ? Outcome::kFound : Outcome::kPartial, end};
}

}  // namespace jerboa
