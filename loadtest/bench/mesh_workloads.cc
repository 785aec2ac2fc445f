#include "loadtest/bench/mesh_workloads.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace jerboa {
namespace {

// The trips of `paths`, with no length to hold them to, and the way that is up.
absl::StatusOr<Point> DrawEnds(Subject& mesh, Workload& workload) {
  JERBOA_ASSIGN_OR_RETURN(workload.trips, mesh.Trips({}));
  for (Trip& trip : workload.trips) trip.length.reset();
  JERBOA_ASSIGN_OR_RETURN(const MapView view, mesh.world()->View({mesh.options().profile}));
  return view.y_up ? Point{0, 1, 0} : Point{0, 0, 1};
}

}  // namespace

absl::StatusOr<Workload> LooksOnMesh(Subject& mesh) {
  Workload workload;
  JERBOA_ASSIGN_OR_RETURN(const Point up, DrawEnds(mesh, workload));
  workload.ask = [eye = up * 1.5](const Trip& trip, Player& player, Sample& sample) {
    const RayQuery ray{trip.query.start + eye, trip.query.goal + eye, RayMode::kSight};
    JERBOA_ASSIGN_OR_RETURN(const RayResult result, Timed(sample.nanoseconds, [&] {
                              return player.world->Raycast(ray, player.workspace);
                            }));
    sample.solved = true;
    sample.judge = [ray, result,
                    world = player.world](Workspace& workspace) -> absl::StatusOr<double> {
      JERBOA_ASSIGN_OR_RETURN(const RayResult back,
                              world->Raycast({ray.goal, ray.start, ray.mode}, workspace));
      if (back.clear == result.clear) return 0;
      return absl::InternalError("it is not the same both ways");
    };
    return absl::OkStatus();
  };
  return workload;
}

absl::StatusOr<Workload> CratesOnMesh(Subject& mesh) {
  constexpr size_t kCrates = 100;
  Workload workload;
  JERBOA_ASSIGN_OR_RETURN(const Point up, DrawEnds(mesh, workload));
  workload.ask = [&mesh, up](const Trip& trip, Player& player, Sample& sample) {
    if (player.asked % kCrates == 0) player.world = mesh.world();
    const Point low = trip.query.start - (Point{1, 1, 1} - up) * 0.5;
    const Patch crate{absl::StrCat(player.asked), low, low + Point{1, 1, 1}};
    JERBOA_ASSIGN_OR_RETURN(
        player.world, Timed(sample.nanoseconds, [&] { return player.world->Change({}, {crate}); }));
    sample.solved = true;
    JERBOA_ASSIGN_OR_RETURN(const PointResult ground,
                            player.world->NearestWalkable(
                                {trip.query.start, 0.4, trip.query.profile}, player.workspace));
    if (ground.outcome == Outcome::kFound) sample.fault = "there is ground inside the crate";
    return absl::OkStatus();
  };
  return workload;
}

}  // namespace jerboa
