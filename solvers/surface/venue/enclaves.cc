#include "absl/strings/str_cat.h"
#include "base/union_find.h"
#include "solvers/surface/venue/builder.h"

namespace jerboa::indoor {
namespace {

// Public ground that restricted areas cut off lies behind them if it is this many times smaller
// than the largest public part of its building. A larger part is the far side of a barrier.
constexpr size_t kBehindRatio = 5;

}  // namespace

void FindEnclaves(Draft& draft) {
  Venue& venue = draft.venue;
  const Graph& graph = venue.graph;
  const auto restricted = [&](uint32_t zone) {
    return venue.zones[zone].is_area && venue.zones[zone].access.restricted;
  };
  UnionFind groups(graph.size() + venue.zones.size());  // The nodes, then the zones.
  for (const GraphEdge& edge : graph.edges()) {
    if (!restricted(edge.zone)) groups.Join(edge.from, edge.to);
  }
  std::vector<size_t> sizes(graph.size());
  std::vector<size_t> largest(draft.regions.count() + 1);
  for (uint32_t node = 0; node < graph.size(); ++node) {
    largest[draft.regions.Of(node)] =
        std::max(largest[draft.regions.Of(node)], ++sizes[groups.Root(node)]);
  }
  std::vector<bool> enclosed(graph.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    // Two nodes alone are the sides of a door between restricted rooms.
    const size_t size = sizes[groups.Root(node)];
    enclosed[node] = size <= 2 || size * kBehindRatio <= largest[draft.regions.Of(node)];
  }
  for (const GraphEdge& edge : graph.edges()) {
    if (restricted(edge.zone) && enclosed[edge.from])
      groups.Join(edge.from, graph.size() + edge.zone);
  }

  for (uint32_t zone = 0; zone < venue.zones.size(); ++zone) {
    if (restricted(zone)) venue.zones[zone].enclave = groups.Root(graph.size() + zone) + 1;
  }
  size_t behind = 0;
  std::vector<PointTree::Hit> any;
  for (Floor& floor : venue.floors) {
    for (Room& room : floor.rooms) {
      room.nodes.Nearest({}, 1, kInfinity, any);
      if (restricted(room.zone)) {
        room.enclave = venue.zones[room.zone].enclave;
      } else if (!any.empty() && enclosed[any[0].entry->id]) {
        room.enclave = groups.Root(any[0].entry->id) + 1;
        behind += std::ranges::count(venue.zones, room.enclave, &Zone::enclave) > 0 ? 1 : 0;
      }
    }
  }
  if (behind == 0) return;
  venue.plan.report.notes.push_back(
      absl::StrCat(behind, " room(s) lie behind restricted areas, and are reached through them"));
}

}  // namespace jerboa::indoor
