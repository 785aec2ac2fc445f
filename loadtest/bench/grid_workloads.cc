#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/bench/workloads.h"

namespace jerboa {
namespace {

constexpr size_t kDoors = 10;

// The doors of one instance, and a referee who knows of them.
struct Doors {
  std::vector<Patch> patches;
  Referee referee;
};

// Doors of four cells, each at a bend of one of the trips' paths, so that they are in the way.
absl::StatusOr<Doors> PlaceDoors(const GridSubject& grid, const std::vector<Trip>& trips,
                                 uint64_t& random) {
  Doors doors{{}, grid.referee()};
  Workspace workspace;
  Path path;
  for (size_t i = 0; i < kDoors; ++i) {
    const Trip& trip = trips[SplitMix(random) % trips.size()];
    JERBOA_RETURN_IF_ERROR(grid.world()->FindPath(trip.query, workspace, path));
    const Cell at =
        path.points.empty() ? trip.from : doors.referee.CellOf(path.points[path.points.size() / 2]);
    const Cell end{std::min(at.x + (i % 2 == 0 ? 3 : 0), grid.grid().width - 1),
                   std::min(at.y + (i % 2 == 0 ? 0 : 3), grid.grid().height - 1)};
    doors.referee.Shut({at, end});
    doors.patches.push_back(
        {absl::StrCat("door-", i), Point{1.0 * at.x, 1.0 * at.y}, Point{1.0 * end.x, 1.0 * end.y}});
  }
  return doors;
}

// The grid's trips, with `count` sets of doors; or with a set for each trip, if `count` is 0.
absl::StatusOr<std::shared_ptr<std::vector<Doors>>> DoorsFor(GridSubject& grid, size_t count,
                                                             Workload& workload) {
  JERBOA_ASSIGN_OR_RETURN(workload.trips, grid.Trips({}));
  auto sets = std::make_shared<std::vector<Doors>>();
  uint64_t random = grid.options().selection.seed;
  while (sets->size() < (count > 0 ? count : workload.trips.size())) {
    JERBOA_ASSIGN_OR_RETURN(Doors doors, PlaceDoors(grid, workload.trips, random));
    sets->push_back(std::move(doors));
  }
  return sets;
}

absl::Status ExpectAmong(const std::vector<Doors>& sets, const GridSubject& grid,
                         std::vector<Trip>& trips) {
  for (size_t i = 0; i < trips.size(); ++i) {
    if (!grid.options().progress("doors", 0)) return absl::CancelledError("interrupted");
    trips[i].Expect(sets[i % sets.size()].referee.Shortest(trips[i].from, trips[i].to));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Workload> PathsAmongDoors(GridSubject& grid) {
  Workload workload{.takes_solver = true};
  JERBOA_ASSIGN_OR_RETURN(const auto sets, DoorsFor(grid, 1, workload));
  Player probe{grid.world(), Solver::kJpsBitPre};
  Sample unused;
  const Solver bare =
      grid.Ask(workload.trips[0], probe, unused).ok() ? probe.solver : Solver::kAuto;
  const auto ask_bare = [&grid, bare](const Trip& trip, Player& player, Sample& sample) {
    player.solver = bare;
    return grid.Ask(trip, player, sample);
  };
  workload.rival_name = absl::StrCat(NameOf(bare), " with no doors");
  workload.rival = std::make_shared<Workload>(Workload{workload.trips, ask_bare});
  JERBOA_RETURN_IF_ERROR(ExpectAmong(*sets, grid, workload.trips));
  workload.patches = sets->front().patches;
  workload.ask = [&grid, sets](const Trip& trip, Player& player, Sample& sample) {
    return grid.AskBefore(sets->front().referee, trip, player, sample);
  };
  return workload;
}

absl::StatusOr<Workload> NewInstances(GridSubject& grid) {
  Workload workload;
  JERBOA_ASSIGN_OR_RETURN(const auto sets, DoorsFor(grid, 0, workload));
  JERBOA_RETURN_IF_ERROR(ExpectAmong(*sets, grid, workload.trips));
  workload.ask = [&grid, sets](const Trip& trip, Player& player, Sample& sample) {
    const Doors& doors = (*sets)[player.trip];
    const SharedWorld map = player.world;
    double making = 0;
    JERBOA_ASSIGN_OR_RETURN(player.world,
                            Timed(making, [&] { return map->Change({}, doors.patches); }));
    const absl::Status status = grid.AskBefore(doors.referee, trip, player, sample);
    sample.nanoseconds += making;
    player.instances.push_back(std::exchange(player.world, map));
    return status;
  };
  return workload;
}

absl::StatusOr<Workload> Toggles(GridSubject& grid, bool then_ask) {
  Workload workload;
  JERBOA_ASSIGN_OR_RETURN(const auto sets, DoorsFor(grid, 1, workload));
  for (Trip& trip : workload.trips)
    trip = {trip.name,
            {.start = trip.query.start, .goal = trip.query.start, .profile = trip.query.profile}};
  workload.patches = sets->front().patches;
  workload.ask = [&grid, sets, then_ask](const Trip& trip, Player& player, Sample& sample) {
    const size_t number = player.asked / 2 % kDoors;
    const Patch& door = sets->front().patches[number];
    const bool opens = player.asked % 2 == 0;
    JERBOA_RETURN_IF_ERROR(Timed(sample.nanoseconds, [&] {
      JERBOA_ASSIGN_OR_RETURN(player.world, opens ? player.world->Change({&door.id, 1}, {})
                                                  : player.world->Change({}, {door}));
      // An instance works out its regions at its first query.
      return then_ask ? player.world->FindPath(trip.query, player.workspace, player.path)
                      : absl::OkStatus();
    }));
    Referee referee = grid.referee();
    for (size_t i = 0; i < kDoors; ++i) {
      if (i != number || !opens) referee.Shut(sets->front().referee.doors()[i]);
    }
    const Cell at = sets->front().referee.doors()[number].min;
    const CheckPathQuery stand{{referee.CentreOf(at)}, {}, trip.query.profile};
    sample.solved = true;
    sample.judge = [stand, free = referee.CostAt(at).has_value(),
                    world = player.world](Workspace& workspace) -> absl::StatusOr<double> {
      JERBOA_ASSIGN_OR_RETURN(const CheckPathResult check, world->CheckPath(stand, workspace));
      if (check.valid == free) return 0;
      return absl::InternalError(free ? "an open door is shut" : "a shut door is open");
    };
    return absl::OkStatus();
  };
  return workload;
}

absl::StatusOr<Workload> FlowFields(GridSubject& grid, bool windowed) {
  Workload workload;
  JERBOA_ASSIGN_OR_RETURN(workload.trips, grid.Trips({}));
  for (Trip& trip : workload.trips) {
    // A field's costs are floats.
    if (trip.length) *trip.tolerance += 1e-5 * *trip.length;
  }
  workload.ask = [&grid, windowed](const Trip& trip, Player& player, Sample& sample) {
    const auto [x, y] = trip.from;
    FlowQuery query{.goals = {trip.query.goal}, .profile = trip.query.profile};
    if (windowed) query.window = Box{{x - 32, y - 32}, {x + 31, y + 31}};
    JERBOA_ASSIGN_OR_RETURN(const FlowField field, Timed(sample.nanoseconds, [&] {
                              return player.world->GetFlowField(query, player.workspace);
                            }));
    const size_t start = (y - field.window.min.y) * field.window.width() + x - field.window.min.x;
    sample.solved = start < field.costs.size() && field.costs[start] >= 0;
    if (sample.solved) sample.length = field.costs[start] / grid.referee().cell_size();
    return absl::OkStatus();
  };
  return workload;
}

absl::StatusOr<Workload> ClearRays(GridSubject& grid, RayMode mode) {
  Workload workload;
  workload.ask = [&grid, mode](const Trip& trip, Player& player, Sample& sample) {
    const RayQuery ray{trip.query.start, trip.query.goal, mode, trip.query.profile};
    JERBOA_ASSIGN_OR_RETURN(const RayResult result, Timed(sample.nanoseconds, [&] {
                              return player.world->Raycast(ray, player.workspace);
                            }));
    sample.solved = result.clear;
    sample.length = std::max(std::abs(trip.to.x - trip.from.x), std::abs(trip.to.y - trip.from.y));
    sample.judge = [&grid, &trip, mode](Workspace&) {
      return grid.referee().JudgeRay(trip.from, trip.to, mode);
    };
    return absl::OkStatus();
  };
  Player pilot{grid.world()};
  const auto is_clear = [&](Trip& trip, uint64_t& /*effort*/) -> absl::StatusOr<bool> {
    Sample tried;
    JERBOA_RETURN_IF_ERROR(workload.ask(trip, pilot, tried));
    return tried.solved && grid.options().selection.Admits(tried.length);
  };
  JERBOA_ASSIGN_OR_RETURN(workload.trips, grid.Draw({}, is_clear));
  return workload;
}

}  // namespace jerboa
