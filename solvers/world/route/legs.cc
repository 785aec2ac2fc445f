#include "solvers/world/route/legs.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/vector.h"

namespace jerboa {

Route RouteOfPath(const WorldInfo& map, const Path& path) {
  Route route{
      .outcome = path.outcome, .cost = path.cost, .expanded = path.expanded, .trace = path.trace};
  if (path.points.empty()) return route;
  route.legs.reserve(path.links.size() + 1);
  const auto passage = [&](const LinkUse& link, size_t point) {
    const Point& at = path.points[point];
    return Passage{.id = link.id, .kind = "link", .x = at.x, .y = at.y, .z = at.z};
  };
  for (size_t i = 0; i <= path.links.size(); ++i) {
    const size_t first = i == 0 ? 0 : path.links[i - 1].segment + 1;
    const size_t last = i == path.links.size() ? path.points.size() - 1 : path.links[i].segment;
    RouteLeg& leg = route.legs.emplace_back();
    leg.points.assign(&path.points[first], &path.points[last] + 1);
    leg.has_z = map.has_z();
    if (map.shape.has_floors) leg.floor = absl::StrCat(leg.points[0].z);
    if (i > 0) leg.entry = passage(path.links[i - 1], first);
    if (i < path.links.size()) leg.exit = passage(path.links[i], last);
    for (size_t point = first; point < last; ++point) {
      const bool by_steps = map.shape.tiling.lattice != Lattice::kSquare;
      leg.length += by_steps ? 1 : Distance(path.points[point], path.points[point + 1]);
    }
    route.length += leg.length;
  }
  return route;
}

absl::StatusOr<Route> RouteByPath(const World& world, const RouteQuery& query,
                                  Workspace& workspace) {
  for (const RouteEnd* end : {&query.start, &query.goal}) {
    if (end->place.empty() && end->floor.empty()) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("FindRoute takes a place or a named floor only in a venue; on a ",
                     NameOf(world.info().kind), " map, give x, y and z"));
  }
  Path path;
  JERBOA_RETURN_IF_ERROR(world.FindPath({.start = query.start.point(),
                                         .goal = query.goal.point(),
                                         .profile = query.profile,
                                         .trace = query.trace,
                                         .has = query.has},
                                        workspace, path));
  return RouteOfPath(world.info(), path);
}

}  // namespace jerboa
