#pragma once

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "maps/venue/venue.h"
#include "solvers/route_query.h"
#include "solvers/search/graph/graph_search.h"
#include "solvers/workspace.h"

namespace jerboa {
class Hierarchy;
}

namespace jerboa::indoor {

// Joins the query's two ends to the venue's graph, searches it, and cuts the way into legs. `shut`
// is sorted, and numbers fittings. Every guidance gives the same cost, as does the `index`, which
// may be null.
absl::StatusOr<Route> FindRoute(const Venue& venue, const GraphLandmarks& landmarks,
                                const Hierarchy* index, std::span<const uint32_t> shut,
                                const RouteQuery& query, Workspace& workspace,
                                Guidance guidance = Guidance::kLandmarks);

}  // namespace jerboa::indoor
