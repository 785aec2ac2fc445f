#pragma once

#include "absl/status/statusor.h"
#include "solvers/index/hierarchy/hierarchy.h"
#include "solvers/search/graph/graph_search.h"

namespace jerboa {

// An arc's `via` is its place among the edges out of its node.
absl::StatusOr<Hierarchy> BuildHierarchy(const Graph& graph, const IndexBudget& budget);

// Sets the way of `search` from its terminals, as its Run would, from the hierarchy of the whole
// graph. False, with no way set, if there is none or a barrier or toll is on it: then search.
bool LookUpWay(const Hierarchy& hierarchy, const GraphNetwork& network, Workspace& workspace,
               GraphSearch& search);

}  // namespace jerboa
