// What a zone's monsters ask: paths among bodies and areas, Reach, Flee, Surround and GetCosts.

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/vector.h"
#include "loadtest/bench/workloads.h"

namespace jerboa {
namespace {

// Draws free cells.
class Scatter {
 public:
  explicit Scatter(const GridSubject& grid)
      : grid_(grid), free_(grid.referee().FreeCells()), random_(grid.options().selection.seed) {}

  size_t Below(size_t count) { return SplitMix(random_) % count; }

  // Within `spread` of `middle` on each axis; `middle` itself if none is soon found.
  Cell Near(Cell middle, int32_t spread) {
    if (spread >= kMaxGridSide) return free_[Below(free_.size())];
    const auto near = [&](int32_t at) {
      return at - spread + static_cast<int32_t>(Below(2 * spread + 1));
    };
    for (int tries = 0; tries < 100; ++tries) {
      const Cell cell{near(middle.x), near(middle.y)};
      if (grid_.referee().CostAt(cell)) return cell;
    }
    return middle;
  }

  // The same with a way to it of no more than `spread` steps' cost.
  absl::StatusOr<Cell> InReach(Cell from, int32_t spread) {
    const RandomPointQuery query{.center = grid_.referee().CentreOf(from),
                                 .seed = SplitMix(random_),
                                 .profile = grid_.options().profile,
                                 .max_cost = spread * grid_.referee().cell_size()};
    JERBOA_ASSIGN_OR_RETURN(const PointResult drawn, grid_.world()->RandomPoint(query, workspace_));
    return drawn.outcome == Outcome::kFound ? grid_.referee().CellOf(drawn.point) : from;
  }

 private:
  const GridSubject& grid_;
  const std::vector<Cell> free_;
  uint64_t random_;
  Workspace workspace_;
};

struct Bodies {
  GridData grid;  // With walls for them.
  std::optional<Crowd> crowd;
  std::vector<Referee> referees;  // By trip: each leaves the mover's own body out.
};

// The usual trips, for a query that has only their starts and no one length.
absl::StatusOr<Workload> FromEachStart(GridSubject& grid) {
  Workload workload{.takes_solver = true};
  JERBOA_ASSIGN_OR_RETURN(workload.trips, grid.Trips({}));
  for (Trip& trip : workload.trips) trip = {trip.name, trip.query, {}, trip.from, trip.to};
  return workload;
}

absl::Status HoldToReferee(const Referee& referee, Cell from, Cell to, double cost) {
  const double least = referee.Shortest(from, to).value_or(-1 / referee.cell_size());
  if (std::abs(cost / referee.cell_size() - least) <= 1e-6 * (1 + std::abs(least)))
    return absl::OkStatus();
  return absl::InternalError(
      absl::StrCat(to.x, ",", to.y, " is said to cost ", cost, ", and not ", least, " cells"));
}

// Where a walk from `start` ends, if it is legal.
absl::StatusOr<Cell> EndOfWalk(const Referee& referee, Cell start, const Referee::Walk& walk) {
  if (walk.corners.empty()) return absl::InternalError("there is no path");
  JERBOA_RETURN_IF_ERROR(referee.Judge(start, walk.corners.back(), walk).status());
  return walk.corners.back();
}

}  // namespace

absl::StatusOr<Workload> PathsAmongBodies(GridSubject& grid, int32_t spread) {
  constexpr size_t kBodies = 500;
  JERBOA_ASSIGN_OR_RETURN(const std::vector<Trip> usual, grid.Trips({}));
  Scatter scatter(grid);
  const auto bodies = std::make_shared<Bodies>(Bodies{grid.grid()});
  const auto symbol_at = [](auto& data, Cell cell) -> auto& {
    return data.symbols[static_cast<size_t>(cell.y) * data.width + cell.x];
  };
  std::vector<Cell> cells;
  std::vector<Point> points;
  while (cells.size() < kBodies) {
    cells.push_back(scatter.Near(usual[0].from, spread));
    points.push_back(grid.referee().CentreOf(cells.back()));
    symbol_at(bodies->grid, cells.back()) = kWallSymbol;
  }
  JERBOA_ASSIGN_OR_RETURN(bodies->crowd, Crowd::Of(std::move(points)));
  const Referee among(bodies->grid, grid.options().profile);
  Workload alone{.ask = std::bind_front(&Subject::Ask, &grid), .takes_solver = true};
  Workload workload = alone;
  for (size_t tries = 0; tries < 20 * usual.size() && alone.trips.size() < usual.size(); ++tries) {
    const Cell from = cells[scatter.Below(kBodies)];
    JERBOA_ASSIGN_OR_RETURN(const Cell to, scatter.InReach(from, 15));
    if (!among.CostAt(to)) continue;
    alone.trips.push_back(grid.TripBetween(from, to));
    alone.trips.back().Expect(grid.referee().Shortest(from, to));
    Referee& referee = bodies->referees.emplace_back(among);
    referee.Reveal(from, symbol_at(grid.grid(), from));
    Trip& trip = workload.trips.emplace_back(alone.trips.back());
    trip.query.crowd = &*bodies->crowd;
    trip.Expect(referee.Shortest(from, to));
  }
  if (alone.trips.empty()) return absl::NotFoundError("too little ground");
  workload.plain = std::make_shared<Workload>(std::move(alone));
  workload.ask = [&grid, bodies](const Trip& trip, Player& player, Sample& sample) {
    return grid.AskBefore(bodies->referees[player.trip], trip, player, sample);
  };
  return workload;
}

absl::StatusOr<Workload> PathsPastAreas(GridSubject& grid) {
  constexpr size_t kAreas = 4;
  Workload workload{.ask = std::bind_front(&Subject::Ask, &grid), .takes_solver = true};
  JERBOA_ASSIGN_OR_RETURN(workload.trips, grid.Trips({}));
  workload.plain = std::make_shared<Workload>(workload);
  Scatter scatter(grid);
  // Of several best ways, the index and a search may choose differently.
  JERBOA_ASSIGN_OR_RETURN(const SharedWorld indexed, grid.Load());
  indexed->BuildIndex({}).IgnoreError();
  Player pilot;
  const double cell = grid.referee().cell_size();
  for (Trip& trip : workload.trips) {
    PathQuery query = trip.query;
    query.shape = Shape::kCells;
    JERBOA_RETURN_IF_ERROR(indexed->FindPath(query, pilot.workspace, pilot.path));
    const std::vector<Point>& way = pilot.path.points;
    for (int tries = 0; tries < 100 && trip.query.avoid.size() < kAreas && !way.empty(); ++tries) {
      const Cell on_way = grid.referee().CellOf(way[scatter.Below(way.size())]);
      const Point center = grid.referee().CentreOf(scatter.Near(on_way, 40));
      if (std::ranges::any_of(way,
                              [&](const Point& at) { return Distance(at, center) < 10 * cell; }))
        continue;
      trip.query.avoid.push_back({.center = center, .radius = 3 * cell, .cost = 5.0 * (tries % 2)});
    }
  }
  return workload;
}

absl::StatusOr<Workload> Overlays(GridSubject& grid) {
  JERBOA_ASSIGN_OR_RETURN(Workload workload, FromEachStart(grid));
  workload.ask = [&referee = grid.referee()](const Trip& trip, Player& player, Sample& sample) {
    const ReachQuery query{trip.query.start, 6 * referee.cell_size(), trip.query.profile};
    JERBOA_RETURN_IF_ERROR(Timed(sample.nanoseconds, [&] {
      return player.world->Reach(query, player.workspace, player.reach);
    }));
    sample.solved = !player.reach.costs.empty();
    if (!sample.solved) return absl::OkStatus();
    sample.expanded = player.reach.costs.size();
    sample.judge = [&referee, &trip, last = player.reach.points.back(),
                    cost = player.reach.costs.back()](Workspace&) -> absl::StatusOr<double> {
      JERBOA_RETURN_IF_ERROR(HoldToReferee(referee, trip.from, referee.CellOf(last), cost));
      return cost / referee.cell_size();
    };
    return absl::OkStatus();
  };
  return workload;
}

absl::StatusOr<Workload> Flights(GridSubject& grid) {
  JERBOA_ASSIGN_OR_RETURN(Workload workload, FromEachStart(grid));
  const Referee& referee = grid.referee();
  const double cell = referee.cell_size();
  Scatter scatter(grid);
  const auto queries = std::make_shared<std::vector<FleeQuery>>();
  for (const Trip& trip : workload.trips) {
    FleeQuery& query = queries->emplace_back(FleeQuery{
        trip.query.start, {}, 10 * cell, 2 * cell, 30 * cell, Shape::kCorners, trip.query.profile});
    while (query.threats.size() < 3)
      query.threats.push_back(referee.CentreOf(scatter.Near(trip.from, 5)));
  }
  workload.ask = [&referee, queries](const Trip& trip, Player& player, Sample& sample) {
    const FleeQuery& query = (*queries)[player.trip];
    JERBOA_RETURN_IF_ERROR(Timed(sample.nanoseconds, [&] {
      return player.world->Flee(query, player.workspace, player.path);
    }));
    sample.solved = !player.path.points.empty();
    sample.expanded = player.path.expanded;
    sample.judge = [&referee, &trip, &query, safe = player.path.outcome == Outcome::kFound,
                    walk = referee.Record(player.path)](Workspace&) -> absl::StatusOr<double> {
      JERBOA_ASSIGN_OR_RETURN(const Cell end, EndOfWalk(referee, trip.from, walk));
      const auto is_far = [&](const Point& threat) {
        return Distance(threat, referee.CentreOf(end)) >= query.distance * (1 - 1e-9);
      };
      if (std::ranges::all_of(query.threats, is_far) == safe) return walk.claimed_length;
      return absl::InternalError("the outcome does not fit the end");
    };
    return absl::OkStatus();
  };
  return workload;
}

absl::StatusOr<Workload> Packs(GridSubject& grid) {
  JERBOA_ASSIGN_OR_RETURN(Workload workload, FromEachStart(grid));
  const Referee& referee = grid.referee();
  Scatter scatter(grid);
  const auto queries = std::make_shared<std::vector<SurroundQuery>>();
  for (const Trip& trip : workload.trips) {
    SurroundQuery& query = queries->emplace_back(
        SurroundQuery{.target = trip.query.start,
                      .range = {referee.cell_size(), 1.5 * referee.cell_size()},
                      .profile = trip.query.profile});
    while (query.movers.size() < 8) {
      JERBOA_ASSIGN_OR_RETURN(const Cell mover, scatter.InReach(trip.from, 15));
      query.movers.push_back(referee.CentreOf(mover));
    }
  }
  workload.ask = [&referee, queries](const Trip& /*trip*/, Player& player, Sample& sample) {
    const SurroundQuery& query = (*queries)[player.trip];
    JERBOA_RETURN_IF_ERROR(Timed(sample.nanoseconds, [&] {
      return player.world->Surround(query, player.workspace, player.paths);
    }));
    sample.solved = true;
    sample.judge = [&referee, &query, paths = player.paths](Workspace&) -> absl::StatusOr<double> {
      std::set<std::pair<int32_t, int32_t>> taken;
      double length = 0;
      for (size_t i = 0; i < paths.size(); ++i) {
        if (paths[i].outcome == Outcome::kUnreachable) continue;
        JERBOA_ASSIGN_OR_RETURN(const Cell end, EndOfWalk(referee, referee.CellOf(query.movers[i]),
                                                          referee.Record(paths[i])));
        if (!taken.emplace(end.x, end.y).second) return absl::InternalError("two share a place");
        length += paths[i].cost / referee.cell_size();
      }
      return length;
    };
    return absl::OkStatus();
  };
  return workload;
}

absl::StatusOr<Workload> RowsOfCosts(GridSubject& grid, int32_t spread) {
  JERBOA_ASSIGN_OR_RETURN(Workload workload, FromEachStart(grid));
  const Referee& referee = grid.referee();
  Scatter scatter(grid);
  const auto queries = std::make_shared<std::vector<CostsQuery>>();
  for (const Trip& trip : workload.trips) {
    CostsQuery& query = queries->emplace_back(
        CostsQuery{.sources = {trip.query.start}, .profile = trip.query.profile});
    while (query.targets.size() < 200)
      query.targets.push_back(referee.CentreOf(scatter.Near(trip.from, spread)));
  }
  // find(query, player) leaves the row in the player's costs.
  const auto timing = [&referee, queries](auto find) {
    return [&referee, queries, find](const Trip& trip, Player& player, Sample& sample) {
      const CostsQuery& query = (*queries)[player.trip];
      JERBOA_RETURN_IF_ERROR(Timed(sample.nanoseconds, [&] { return find(query, player); }));
      sample.solved = true;
      sample.judge = [&referee, &trip, to = referee.CellOf(query.targets.back()),
                      cost = player.costs.back()](Workspace&) -> absl::StatusOr<double> {
        JERBOA_RETURN_IF_ERROR(HoldToReferee(referee, trip.from, to, cost));
        return std::max(cost, 0.0) / referee.cell_size();
      };
      return absl::OkStatus();
    };
  };
  workload.ask = timing([](const CostsQuery& query, Player& player) {
    PathQuery one{.start = query.sources[0], .profile = query.profile};
    player.costs.clear();
    for (const Point& target : query.targets) {
      one.goal = target;
      JERBOA_RETURN_IF_ERROR(player.world->FindPath(one, player.workspace, player.path));
      player.costs.push_back(player.path.outcome == Outcome::kFound ? player.path.cost : -1);
    }
    return absl::OkStatus();
  });
  workload.plain = std::make_shared<Workload>(workload);
  workload.ask = timing([](const CostsQuery& query, Player& player) {
    return player.world->GetCosts(query, player.workspace, player.costs);
  });
  return workload;
}

}  // namespace jerboa
