#include "loadtest/bench/workloads.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/bench/mesh_workloads.h"

namespace jerboa {
namespace {

template <Wish kWish>
absl::StatusOr<Workload> Paths(Subject& subject) {
  Workload paths{.ask = std::bind_front(&Subject::Ask, &subject),
                 .takes_solver = subject.world()->info().kind != MapKind::kVenue};
  JERBOA_ASSIGN_OR_RETURN(paths.trips, subject.Trips(kWish));
  subject.AddRival(paths);
  return paths;
}

template <auto kMake, auto... kArguments>
absl::StatusOr<Workload> OnGrid(Subject& subject) {
  auto& grid = static_cast<GridSubject&>(subject);
  if (!grid.grid().layout.plain())
    return absl::NotFoundError("this workload is for plain grids, and not floors or hexagons");
  return kMake(grid, kArguments...);
}

struct WorkloadRow {
  const char* name;
  std::vector<MapKind> kinds;
  absl::StatusOr<Workload> (*make)(Subject&);
};

std::vector<WorkloadRow> WorkloadTable() {
  using enum MapKind;
  return {{"paths", {kGrid, kNavMesh, kGraph, kVenue}, Paths<Wish{}>},
          {"unreachable", {kGrid, kNavMesh, kGraph}, Paths<Wish{.reachable = false}>},
          {"accessible", {kVenue}, Paths<Wish{.accessible = true}>},
          {"places", {kVenue}, Paths<Wish{.places = true}>},
          {"one-floor", {kVenue}, Paths<Wish{.one_floor = true}>},
          {"doors", {kGrid}, OnGrid<PathsAmongDoors>},
          {"doors-and-gaps", {kGrid}, OnGrid<PathsAmongDoorsAndGaps>},
          {"range", {kGrid}, OnGrid<PathsToAny, 1, 30, false>},
          {"range-and-doors", {kGrid}, OnGrid<PathsToAny, 1, 30, true>},
          {"goals", {kGrid}, OnGrid<PathsToAny, 4, 0, false>},
          {"ignore-patch", {kGrid}, OnGrid<PathsIgnoringAPatch>},
          {"crowd", {kGrid}, OnGrid<PathsAmongBodies, kMaxGridSide>},
          {"throng", {kGrid}, OnGrid<PathsAmongBodies, 50>},
          {"avoid", {kGrid}, OnGrid<PathsPastAreas>},
          {"reach", {kGrid}, OnGrid<Overlays>},
          {"flee", {kGrid}, OnGrid<Flights>},
          {"surround", {kGrid}, OnGrid<Packs>},
          {"costs", {kGrid}, OnGrid<RowsOfCosts, kMaxGridSide>},
          {"near-costs", {kGrid}, OnGrid<RowsOfCosts, 30>},
          {"instances", {kGrid}, OnGrid<NewInstances>},
          {"toggles", {kGrid}, OnGrid<Toggles, false>},
          {"toggles-and-queries", {kGrid}, OnGrid<Toggles, true>},
          {"fields", {kGrid}, OnGrid<FlowFields, false>},
          {"field-windows", {kGrid}, OnGrid<FlowFields, true>},
          {"walk-rays", {kGrid}, OnGrid<ClearRays, RayMode::kWalk>},
          {"sight-rays", {kGrid}, OnGrid<ClearRays, RayMode::kSight>},
          {"looks", {kNavMesh}, LooksOnMesh},
          {"crates", {kNavMesh}, CratesOnMesh}};
}

}  // namespace

std::vector<std::string> WorkloadNames() {
  std::vector<std::string> names;
  for (const WorkloadRow& row : WorkloadTable()) names.emplace_back(row.name);
  return names;
}

absl::StatusOr<Workload> MakeWorkload(const std::string& name, Subject& subject) {
  const MapKind kind = subject.world()->info().kind;
  for (const WorkloadRow& row : WorkloadTable()) {
    if (row.name == name && std::ranges::count(row.kinds, kind) > 0) return row.make(subject);
  }
  return absl::NotFoundError(absl::StrCat("a ", NameOf(kind), " has no workload ", name));
}

}  // namespace jerboa
