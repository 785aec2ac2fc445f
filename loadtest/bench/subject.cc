#include "loadtest/bench/subject.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/vector.h"
#include "loadtest/bench/grid_subject.h"
#include "maps/formats/formats.h"
#include "solvers/load/load_world.h"

namespace jerboa {

absl::StatusOr<std::unique_ptr<Subject>> Subject::Open(const ListedMap& map,
                                                       const BenchOptions& options) {
  const MapKind kind = FormatOf(map.source.file).kind;
  if (kind != MapKind::kGrid && !map.variant.empty()) {
    return absl::NotFoundError("only grids have variants");
  }
  std::unique_ptr<Subject> subject = kind == MapKind::kGrid      ? std::make_unique<GridSubject>()
                                     : kind == MapKind::kNavMesh ? NewMeshSubject()
                                     : kind == MapKind::kGraph   ? NewGraphSubject()
                                                                 : NewVenueSubject();
  subject->options_ = &options;
  subject->map_ = map;
  subject->map_.source.progress = [&options, name = map.name](double) {
    return options.progress(name, 0);
  };
  JERBOA_RETURN_IF_ERROR(subject->Prepare());
  return subject;
}

absl::StatusOr<SharedWorld> Subject::Load() const { return ReadWorld(map_.source); }

absl::Status Subject::LoadOwnWorld() {
  const absl::StatusOr<SharedWorld> loaded = Load();
  // A missing file is a fault, which must not pass for something that the map lacks.
  if (absl::IsNotFound(loaded.status())) return absl::DataLossError(loaded.status().message());
  JERBOA_ASSIGN_OR_RETURN(pilot_.world = world_, loaded);
  const std::string& profile = options_->profile;
  if (profile.empty() || std::ranges::count(world_->info().profiles, profile) > 0) return {};
  return absl::NotFoundError("no profile is named " + profile);
}

absl::StatusOr<Point> Subject::PointNear(const Point& start, double reach) {
  const RandomPointQuery query{start, std::isinf(reach) ? 0 : reach, SplitMix(random_),
                               options_->profile};
  JERBOA_ASSIGN_OR_RETURN(const PointResult near, world_->RandomPoint(query, pilot_.workspace));
  return near.outcome == Outcome::kFound ? near.point : start;
}

absl::StatusOr<std::vector<Trip>> Subject::Draw(const Wish& wish, const Keep& keep) {
  // Effort is counted in expansions and not by the clock, so that a seed always ends the same way.
  constexpr uint64_t kEffortOfADraw = 2000;
  constexpr uint64_t kPatience = 20'000'000;
  const QuerySelection& selection = options_->selection;
  if (selection.random == 0) return absl::InvalidArgumentError("this workload needs --random");
  random_ = selection.seed;
  std::vector<Trip> trips;
  // One find shows that there are more to be had.
  for (uint64_t effort = 0; std::ssize(trips) < selection.random && selection.max_length > 0 &&
                            effort < (trips.empty() ? 1 : 20) * kPatience;
       effort += kEffortOfADraw) {
    if (!options_->progress(map_.name + " drawing", 1.0 * trips.size() / selection.random)) {
      return absl::CancelledError("interrupted");
    }
    Trip trip{.query = {.profile = options_->profile}};
    JERBOA_ASSIGN_OR_RETURN(const bool good, Propose(wish, selection.max_length, trip));
    JERBOA_ASSIGN_OR_RETURN(const bool kept, good ? keep(trip, effort) : false);
    if (!kept) continue;
    const auto [from, to] = std::pair(trip.query.start, trip.query.goal);
    if (trip.name.empty()) {
      trip.name = absl::StrFormat("%.9g,%.9g,%.9g to %.9g,%.9g,%.9g", from.x, from.y, from.z, to.x,
                                  to.y, to.z);
    }
    trips.push_back(std::move(trip));
    effort = 0;
  }
  if (!trips.empty()) return trips;
  if (!wish.reachable) return absl::NotFoundError("found no goal that cannot be reached");
  return absl::NotFoundError(absl::StrFormat("found no query with a length from %g to %g",
                                             selection.min_length, selection.max_length));
}

absl::StatusOr<std::vector<Trip>> Subject::Trips(const Wish& wish) {
  return Draw(wish, [&](Trip& trip, uint64_t& effort) -> absl::StatusOr<bool> {
    // The solver sifts, as the reference is slow. Wherever the two disagree the trip is kept.
    Sample tried;
    JERBOA_RETURN_IF_ERROR(Ask(trip, pilot_, tried));
    effort += tried.expanded;
    if (tried.solved && !(wish.reachable && options_->selection.Admits(tried.length))) return false;
    trip.reachable = tried.solved;
    JERBOA_RETURN_IF_ERROR(Refer(wish, trip));
    return tried.solved || trip.reachable || !wish.reachable;
  });
}

absl::Status Subject::FindPath(const Trip& trip, Player& player, Sample& sample) const {
  PathQuery query = trip.query;
  query.solver = player.solver;
  JERBOA_RETURN_IF_ERROR(Timed(sample.nanoseconds, [&] {
    return player.world->FindPath(query, player.workspace, player.path);
  }));
  sample.solved = player.path.outcome == Outcome::kFound;
  sample.length = player.path.cost;
  sample.expanded = player.path.expanded;
  return absl::OkStatus();
}

absl::Status Subject::Ask(const Trip& trip, Player& player, Sample& sample) const {
  JERBOA_RETURN_IF_ERROR(FindPath(trip, player, sample));
  sample.judge = [this, &trip, path = player.path](Workspace& workspace) -> absl::StatusOr<double> {
    constexpr double kNear = 0.05;  // A mesh holds its points as floats.
    if (path.points.empty() || Distance(path.points.front(), trip.query.start) > kNear ||
        Distance(path.points.back(), trip.query.goal) > kNear) {
      return absl::InternalError("the path does not join its ends");
    }
    JERBOA_ASSIGN_OR_RETURN(
        const CheckPathResult check,
        world_->CheckPath({path.points, path.links, trip.query.profile}, workspace));
    if (!check.valid)
      return absl::InternalError(
          absl::StrCat("segment ", check.failed_segment, " cannot be walked"));
    double length = 0;
    for (size_t i = 1; i < path.points.size(); ++i)
      length += Distance(path.points[i - 1], path.points[i]);
    if (!cost_is_length_ || std::abs(length - path.cost) <= 1e-5 * length) return path.cost;
    return absl::InternalError(absl::StrCat("the path costs ", length, " and claims ", path.cost));
  };
  return absl::OkStatus();
}

}  // namespace jerboa
