#pragma once

#include "loadtest/bench/grid_subject.h"

// What can be measured. A new workload is a function, and a line of the table in workloads.cc.

namespace jerboa {

std::vector<std::string> WorkloadNames();

// Gives NOT_FOUND if the map is of the wrong kind, or has no such queries.
absl::StatusOr<Workload> MakeWorkload(const std::string& name, Subject& subject);

// By their names on the command line. --solver applies to paths, unreachable, and those from doors
// to near-costs. A length is a path's cost, or in a venue the metres walked.
//
//   paths: FindPath; on a venue, FindRoute between positions.
//   unreachable: FindPath to a goal that cannot be reached. Lengths do not apply.
//   accessible, places: routes with no stairs or escalators; routes between named places.
//   one-floor: routes within a floor that has no area costs, beside the shortest way.
//   doors: FindPath in an instance with ten doors, placed on the queries' paths.
//   doors-and-gaps: the same with ten gaps too, one cell wide, through the walls nearest to the
//       paths. The walls are up to 3 cells thick, or up to 24 on a map with too few of those.
//   range, range-and-doors: FindPath to within 30 cells of the goal; the same among the doors.
//   goals: FindPath to the nearest of four goals: the query's, and those of three others.
//   ignore-patch: a path of 18 to 22 steps among 5,000 patches of one cell, or on a fifth of the
//       free cells if that is fewer. It ignores the patch nearest to its middle, as the server does
//       for `ignore_patches`. The queries are drawn, as many as `paths` has.
//   crowd, throng: a path of up to 15 cells from one of 500 bodies, which stand anywhere on the
//       map, or in 101x101 cells.
//   avoid: FindPath with up to four discs to avoid, half of them wall, from 10 to about 50 cells
//       off its way.
//   reach, flee, surround: Reach within 6; Flee to 10 cells from three threats within 5; Surround
//       by eight from up to 15 cells. Each answer's walks, or its last cost, are checked, but not
//       that it is the best.
//   costs, near-costs: GetCosts from one source to 200 targets: anywhere, or within 30 cells. The
//       last cost is checked.
//   instances: making an instance with ten doors for each query, and asking it. All are kept, and
//       weighed.
//   toggles: opening or shutting one of the ten doors.
//   toggles-and-queries: the same with the first query after it, which works out the regions.
//   fields, field-windows: the flow field to the goal: whole, or 64x64 round the start.
//   walk-rays, sight-rays: clear rays. Their length is in steps.
//   looks: sight between the ends of `paths`, each raised by 1.5, clear or not.
//   crates: adding a box of side 1 to an instance that has up to 99.
//
// With --vs-plain, ignore-patch, crowd, throng and avoid are set against the same queries with
// nothing ignored or avoided, and the costs against a FindPath to each target.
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
