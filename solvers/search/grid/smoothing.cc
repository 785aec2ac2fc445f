#include <cmath>
#include <numbers>
#include <optional>

#include "base/checkpoint.h"
#include "solvers/search/grid/line.h"
#include "solvers/search/grid/way.h"

namespace jerboa {
namespace {

// The straight-line length, stretched towards the diagonal if the mover pays otherwise for that.
double LengthFor(const Profile& profile, Cell from, Cell to) {
  const double dx = std::abs(to.x - from.x);
  const double dy = std::abs(to.y - from.y);
  const double slope = std::min(dx, dy) / std::max(dx, dy);
  return std::sqrt(dx * dx + dy * dy) *
         (1 + slope * (profile.diagonal_cost / std::numbers::sqrt2 - 1));
}

std::optional<double> CostOfShortcut(const GridLayer& layer, Cell from, Cell to) {
  if (from == to || layer.profile().moves == 4) return std::nullopt;
  const double ground = layer.CostAt(to);
  const auto is_free = [&](Cell cell) { return layer.rows().Get(cell); };
  const Cell reached = FollowLine(from, to, [&](Cell last, Cell next) {
    return is_free(next) && layer.CostAt(next) == ground && CountSides(last, next, is_free) == 2 &&
           layer.MayLeave(last, next);
  });
  if (reached != to) return std::nullopt;
  return ground * LengthFor(layer.profile(), from, to);
}

double CostOfSegment(const GridLayer& layer, Cell from, const Waypoint& to) {
  if (to.hop != nullptr) return to.hop->cost;
  double ground = 0;
  FollowLine(from, to.cell, [&](Cell, Cell next) {
    ground += layer.CostAt(next);
    return true;
  });
  return ground * (IsDiagonal(Towards(from, to.cell)) ? layer.profile().diagonal_cost : 1);
}

}  // namespace

double Smooth(const GridLayer& layer, Way& corners) {
  double settled = 0;  // The cost of the result up to its last point but one,
  double last = 0;     // and of its last segment.
  size_t size = 1;
  for (size_t i = 1; i < corners.size(); ++i) {
    if (i % 64 == 0) Checkpoint();
    const Waypoint next = corners[i];
    const double direct = CostOfSegment(layer, corners[size - 1].cell, next);
    if (size > 1 && next.hop == nullptr && corners[size - 1].hop == nullptr) {
      const auto shortcut = CostOfShortcut(layer, corners[size - 2].cell, next.cell);
      if (shortcut && *shortcut <= last + direct) {
        corners[size - 1] = next;
        last = *shortcut;
        continue;
      }
    }
    corners[size++] = next;
    settled += last;
    last = direct;
  }
  corners.resize(size);
  return settled + last;
}

}  // namespace jerboa
