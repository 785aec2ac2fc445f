#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/bench/workloads.h"

namespace jerboa {
namespace {

constexpr size_t kDoors = 10;

Patch PatchOver(std::string id, const Box& box, std::string terrain = "") {
  return {std::move(id), Point{1.0 * box.min.x, 1.0 * box.min.y},
          Point{1.0 * box.max.x, 1.0 * box.max.y}, std::move(terrain)};
}

uint8_t& SymbolAt(GridData& grid, Cell cell) {
  return grid.symbols[static_cast<size_t>(cell.y) * grid.width + cell.x];
}

double Apart(Cell a, Cell b) { return std::hypot(a.x - b.x, a.y - b.y); }

// The middle bend of the path of one of the trips.
absl::StatusOr<Cell> CellOnAPath(const GridSubject& grid, const std::vector<Trip>& trips,
                                 uint64_t& random, Player& pilot) {
  const Trip& trip = trips[SplitMix(random) % trips.size()];
  JERBOA_RETURN_IF_ERROR(grid.world()->FindPath(trip.query, pilot.workspace, pilot.path));
  const std::vector<Point>& points = pilot.path.points;
  return points.empty() ? trip.from : grid.referee().CellOf(points[points.size() / 2]);
}

// The doors of one instance, and a referee who knows of them.
struct Doors {
  std::vector<Patch> patches;
  Referee referee;
};

// Doors of four cells, each at a bend of one of the trips' paths, so that they are in the way.
absl::StatusOr<Doors> PlaceDoors(const GridSubject& grid, const std::vector<Trip>& trips,
                                 uint64_t& random) {
  Doors doors{{}, grid.referee()};
  Player pilot;
  for (size_t i = 0; i < kDoors; ++i) {
    JERBOA_ASSIGN_OR_RETURN(const Cell at, CellOnAPath(grid, trips, random, pilot));
    const Cell end{std::min(at.x + (i % 2 == 0 ? 3 : 0), grid.grid().width - 1),
                   std::min(at.y + (i % 2 == 0 ? 0 : 3), grid.grid().height - 1)};
    doors.referee.Shut({at, end});
    doors.patches.push_back(PatchOver(absl::StrCat("door-", i), {at, end}));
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

// Each row or column of up to `thickest` cells of wall that has ground at both ends, and wall on
// both sides of its middle.
std::vector<Box> ThinWalls(const Referee& referee, int32_t thickest) {
  const auto is_wall = [&](int32_t x, int32_t y) { return !referee.CostAt({x, y}); };
  std::vector<Box> walls;
  for (const auto [x, y] : referee.FreeCells()) {
    for (const auto [dx, dy] : {Cell{1, 0}, Cell{0, 1}}) {
      int32_t run = 0;
      while (run <= thickest && is_wall(x + (run + 1) * dx, y + (run + 1) * dy)) ++run;
      const Cell middle{x + (run + 1) / 2 * dx, y + (run + 1) / 2 * dy};
      if (run > 0 && run <= thickest && is_wall(middle.x + dy, middle.y + dx) &&
          is_wall(middle.x - dy, middle.y - dx)) {
        walls.push_back({{x + dx, y + dy}, {x + run * dx, y + run * dy}});
      }
    }
  }
  return walls;
}

// Ways through the thin walls that lie nearest to the trips' paths, well apart from one another.
absl::StatusOr<std::vector<Box>> PlaceGaps(const GridSubject& grid, const std::vector<Trip>& trips,
                                           uint64_t& random) {
  std::vector<Box> gaps;
  Player pilot;
  for (int32_t thickest = 3; gaps.size() < kDoors && thickest <= 24; thickest *= 2) {
    std::vector<Box> walls = ThinWalls(grid.referee(), thickest);
    for (gaps.clear(); gaps.size() < kDoors && !walls.empty();) {
      JERBOA_ASSIGN_OR_RETURN(const Cell at, CellOnAPath(grid, trips, random, pilot));
      gaps.push_back(std::ranges::min(walls, {}, [&](const Box& b) { return Apart(b.min, at); }));
      std::erase_if(walls, [&](const Box& wall) { return Apart(wall.min, gaps.back().min) < 8; });
    }
  }
  return gaps;
}

// An instance with many patches of one cell each, as its referees see it.
struct Clutter {
  GridData grid;
  std::vector<Cell> cells;  // By patch.
  std::optional<Referee> referee;
  // By trip: the patch that it ignores, and a referee who does so too.
  std::vector<std::string> ignored;
  std::vector<Referee> lenient;
};

// Up to `count` trips of about 20 steps in an instance.
absl::StatusOr<std::vector<Trip>> DrawShortTrips(const GridSubject& grid, const World& instance,
                                                 const Referee& referee, size_t count,
                                                 uint64_t& random) {
  const std::vector<Cell> free = referee.FreeCells();
  const auto near = [&](int32_t at) {
    return at + static_cast<int32_t>(SplitMix(random) % 41) - 20;
  };
  std::vector<Trip> trips;
  Player pilot;
  for (size_t tries = 0; trips.size() < count && tries < 200 * count; ++tries) {
    if (!grid.options().progress("drawing", 0)) return absl::CancelledError("interrupted");
    const Cell from = free[SplitMix(random) % free.size()];
    const Cell to{near(from.x), near(from.y)};
    if (!referee.CostAt(to)) continue;
    Trip trip = grid.TripBetween(from, to);
    PathQuery query = trip.query;
    query.shape = Shape::kCells;
    query.max_expansions = 2000;
    JERBOA_RETURN_IF_ERROR(instance.FindPath(query, pilot.workspace, pilot.path));
    const auto steps = std::ssize(pilot.path.points) - 1;
    if (pilot.path.outcome != Outcome::kFound || std::abs(steps - 20) > 2) continue;
    trip.Expect(referee.Shortest(from, to));
    trips.push_back(std::move(trip));
  }
  if (trips.empty()) return absl::NotFoundError("found no path of 20 cells");
  return trips;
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

absl::StatusOr<Workload> PathsAmongDoorsAndGaps(GridSubject& grid) {
  Workload workload{.takes_solver = true};
  JERBOA_ASSIGN_OR_RETURN(const auto sets, DoorsFor(grid, 1, workload));
  uint64_t random = ~grid.options().selection.seed;
  JERBOA_ASSIGN_OR_RETURN(const std::vector<Box> gaps, PlaceGaps(grid, workload.trips, random));
  if (gaps.empty()) return absl::NotFoundError("the map has no thin wall to open");
  const auto changed = std::make_shared<GridData>(grid.grid());
  const auto paint = [&](const Box& box, uint8_t symbol) {
    box.ForEach([&](Cell cell) { SymbolAt(*changed, cell) = symbol; });
    const std::string id =
        absl::StrCat(symbol == kWallSymbol ? "door-" : "gap-", workload.patches.size());
    workload.patches.push_back(PatchOver(id, box, {static_cast<char>(symbol)}));
  };
  for (const Box& gap : gaps) paint(gap, kGroundSymbol);
  for (const Box& door : sets->front().referee.doors()) paint(door, kWallSymbol);
  const auto seen = std::make_shared<std::vector<Doors>>();
  seen->push_back({{}, Referee(*changed, grid.options().profile)});
  JERBOA_RETURN_IF_ERROR(ExpectAmong(*seen, grid, workload.trips));
  workload.ask = [&grid, changed, seen](const Trip& trip, Player& player, Sample& sample) {
    return grid.AskBefore(seen->front().referee, trip, player, sample);
  };
  return workload;
}

absl::StatusOr<Workload> PathsToAny(GridSubject& grid, size_t goals, double range, bool doors) {
  Workload workload{.takes_solver = true};
  JERBOA_ASSIGN_OR_RETURN(const auto sets, DoorsFor(grid, 1, workload));
  const Referee* const referee = doors ? &sets->front().referee : &grid.referee();
  if (doors) workload.patches = sets->front().patches;
  const auto ends = std::make_shared<std::vector<Referee::Goals>>();
  uint64_t random = grid.options().selection.seed;
  for (Trip& trip : workload.trips) {
    if (!grid.options().progress("goals", 0)) return absl::CancelledError("interrupted");
    Referee::Goals& any = ends->emplace_back(Referee::Goals{{trip.to}, range});
    while (any.cells.size() < goals) {
      const Trip& other = workload.trips[SplitMix(random) % workload.trips.size()];
      any.cells.push_back(other.to);
      trip.query.other_goals.push_back(other.query.goal);
    }
    if (range > 0) trip.query.range = GoalRange{.max = range * grid.referee().cell_size()};
    trip.Expect(referee->ShortestToAny(trip.from, any));
  }
  workload.ask = [&grid, sets, referee, ends](const Trip& trip, Player& player, Sample& sample) {
    return grid.AskForAny(*referee, (*ends)[player.trip], trip, player, sample);
  };
  return workload;
}

absl::StatusOr<Workload> PathsIgnoringAPatch(GridSubject& grid) {
  JERBOA_ASSIGN_OR_RETURN(const std::vector<Trip> usual, grid.Trips({}));
  Workload heeding{.takes_solver = true};
  const auto clutter = std::make_shared<Clutter>(Clutter{grid.grid(), grid.referee().FreeCells()});
  std::vector<Cell>& cells = clutter->cells;
  const size_t patches = std::min<size_t>(5000, cells.size() / 5);
  uint64_t random = grid.options().selection.seed;
  for (size_t i = 0; i < patches; ++i) {
    std::swap(cells[i], cells[i + SplitMix(random) % (cells.size() - i)]);
    SymbolAt(clutter->grid, cells[i]) = kWallSymbol;
    heeding.patches.push_back(PatchOver(absl::StrCat("body-", i), {cells[i], cells[i]}));
  }
  cells.resize(patches);
  const Referee& referee = clutter->referee.emplace(clutter->grid, grid.options().profile);
  if (patches == 0 || referee.FreeCells().empty()) return absl::NotFoundError("too little ground");
  JERBOA_ASSIGN_OR_RETURN(const SharedWorld instance, grid.world()->Change({}, heeding.patches));
  JERBOA_ASSIGN_OR_RETURN(heeding.trips,
                          DrawShortTrips(grid, *instance, referee, usual.size(), random));
  heeding.ask = [&grid, clutter](const Trip& trip, Player& player, Sample& sample) {
    return grid.AskBefore(*clutter->referee, trip, player, sample);
  };

  Workload workload = heeding;
  workload.plain = std::make_shared<Workload>(std::move(heeding));
  for (Trip& trip : workload.trips) {
    const Cell middle{(trip.from.x + trip.to.x) / 2, (trip.from.y + trip.to.y) / 2};
    const auto at = std::ranges::min_element(cells, {}, std::bind_front(Apart, middle));
    clutter->ignored.push_back(workload.patches[at - cells.begin()].id);
    Referee& lenient = clutter->lenient.emplace_back(referee);
    lenient.Reveal(*at,
                   grid.grid().symbols[static_cast<size_t>(at->y) * grid.grid().width + at->x]);
    trip.Expect(lenient.Shortest(trip.from, trip.to));
  }
  // As the service does for `ignore_patches`: a world without the patch, for this query alone.
  workload.ask = [&grid, clutter](const Trip& trip, Player& player, Sample& sample) {
    const SharedWorld whole = player.world;
    double making = 0;
    double freeing = 0;
    JERBOA_ASSIGN_OR_RETURN(player.world, Timed(making, [&] {
                              return whole->Change({&clutter->ignored[player.trip], 1}, {});
                            }));
    const absl::Status status = grid.AskBefore(clutter->lenient[player.trip], trip, player, sample);
    Timed(freeing, [&] { return (player.world = whole).get(); });
    sample.nanoseconds += making + freeing;
    return status;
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
