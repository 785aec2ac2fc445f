#include "solvers/world/grid/hindered_path.h"

#include <algorithm>

#include "solvers/index/openings.h"
#include "solvers/queries/own_ends.h"

// Areas and bodies only make ways dearer, so the best way without some of them is the best of all
// if it keeps clear of those. The first try is without any. Later ones are on a layer that has
// their walls in a window round the ways so far, where every solver can see them as it does
// patches.

namespace jerboa {
namespace {

constexpr int kMostWindows = 3;

// Calls visit(Box) for the anchors that may stand for each end of the query.
template <class Visit>
void ForEachEndsBox(const GridLayer& layer, const PathQuery& query, Visit visit) {
  const GridUnits& units = layer.units();
  const auto snap = static_cast<int32_t>(
      std::min<double>(units.LinesWithin(query.snap_radius / units.cell_size()) + 1, kMaxGridSide));
  for (const PointList points : OwnEndsOf(query)) {
    for (const Point& point : points) {
      const Point at = units.InCells(point);
      const Cell cell{static_cast<int32_t>(std::clamp(at.x + 0.5, 0.0, layer.width() - 1.0)),
                      static_cast<int32_t>(std::clamp(at.y + 0.5, 0.0, layer.height() - 1.0))};
      visit(Box{cell, cell}.Grown(query.snap_radius > 0 ? snap : 0));
    }
  }
}

absl::Status FindWithWallsIn(const Box& window, const AidedLayer& aided,
                             const GridHindrance& hindrance, const PathQuery& query,
                             Workspace& workspace, Path& path, WayWatch& watch) {
  const GridLayer layer(aided.regions.layer(), hindrance.GroundIn(window),
                        hindrance.has_tolls() ? &hindrance : nullptr);
  const GridRegions regions(layer, &aided.regions);
  Published<Openings> openings;
  PathPlan plan;
  JERBOA_RETURN_IF_ERROR(PlanOnGrid(query, layer, aided.aids, plan));
  path.Clear();
  return FindGridPath({regions, aided.aids, aided.openings != nullptr ? &openings : nullptr}, query,
                      plan, workspace, path, &watch);
}

}  // namespace

absl::Status FindHinderedPath(const AidedLayer& aided, const GridHindrance& hindrance,
                              const PathQuery& query, Workspace& workspace, Path& path) {
  const GridLayer& layer = aided.regions.layer();
  PathPlan plan;
  JERBOA_RETURN_IF_ERROR(PlanOnGrid(query, layer, aided.aids, plan));
  const bool hopes = plan.hopes_for_clear_way;
  Box window = layer.bounds();
  if (hopes) {
    WayWatch watch{&hindrance};
    JERBOA_RETURN_IF_ERROR(FindGridPath(aided, query, plan, workspace, path, &watch));
    // A goal that they cover may snap to where it can be reached.
    const bool may_snap = path.outcome == Outcome::kPartial && query.snap_radius > 0;
    if (watch.hull && !watch.spoilt && !may_snap) return absl::OkStatus();
    bool at_an_end = false;
    ForEachEndsBox(layer, query, [&](const Box& box) {
      at_an_end = at_an_end || hindrance.MayHinder(box);
      watch.hull = watch.hull.value_or(box).Join(box);
    });
    // With no way, they can change only the reason.
    if (!watch.spoilt && !at_an_end) return absl::OkStatus();
    // A near search has been further than a narrow window would show.
    window = watch.hull->Grown(plan.near_expansions > 0 && watch.spoilt ? 48 : 8);
  }
  for (int round = 1;; ++round) {
    if (round > kMostWindows) window = layer.bounds();
    WayWatch watch;
    JERBOA_RETURN_IF_ERROR(
        FindWithWallsIn(window, aided, hindrance, query, workspace, path, watch));
    if (hopes) path.note = kHindranceNote;
    const Box walled = watch.hull.value_or(window).Intersect(hindrance.walled());
    if (walled.empty() || window.Intersect(walled) == walled) return absl::OkStatus();
    window = window.Join(*watch.hull).Grown(16 * round);
  }
}

}  // namespace jerboa
