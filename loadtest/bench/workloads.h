#pragma once

#include "loadtest/bench/grid_subject.h"

// What can be measured. A new workload is a function, and a line of the table in workloads.cc.

namespace jerboa {

std::vector<std::string> WorkloadNames();

// Gives NOT_FOUND if the map is of the wrong kind, or has no such queries.
absl::StatusOr<Workload> MakeWorkload(const std::string& name, Subject& subject);

// docs/benchmark.md describes each.
absl::StatusOr<Workload> PathsAmongDoors(GridSubject& grid);
absl::StatusOr<Workload> PathsAmongDoorsAndGaps(GridSubject& grid);
absl::StatusOr<Workload> PathsToAny(GridSubject& grid, size_t goals, double range, bool doors);
absl::StatusOr<Workload> PathsIgnoringAPatch(GridSubject& grid);
absl::StatusOr<Workload> NewInstances(GridSubject& grid);
absl::StatusOr<Workload> Toggles(GridSubject& grid, bool then_ask);
absl::StatusOr<Workload> FlowFields(GridSubject& grid, bool windowed);
absl::StatusOr<Workload> ClearRays(GridSubject& grid, RayMode mode);
absl::StatusOr<Workload> PathsAmongBodies(GridSubject& grid, int32_t spread);
absl::StatusOr<Workload> PathsPastAreas(GridSubject& grid);
absl::StatusOr<Workload> Overlays(GridSubject& grid);
absl::StatusOr<Workload> Flights(GridSubject& grid);
absl::StatusOr<Workload> Packs(GridSubject& grid);
absl::StatusOr<Workload> RowsOfCosts(GridSubject& grid, int32_t spread);

}  // namespace jerboa
