#include "loadtest/bench/grid_subject.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/bench/generated.h"
#include "loadtest/bench/scratch.h"
#include "maps/formats/table.h"
#include "solvers/world/grid/grid_world.h"

namespace jerboa {

absl::StatusOr<std::vector<ScenarioQuery>> ReadScenarioOf(const ListedMap& map,
                                                          const GridData& grid,
                                                          const QuerySelection& selection) {
  JERBOA_ASSIGN_OR_RETURN(const std::string text, ReadBenchFile(map.scenario));
  JERBOA_ASSIGN_OR_RETURN(Scenario scenario, ParseScenario(text, map.scenario));
  if (scenario.width != grid.width || scenario.height != grid.height) {
    return absl::InvalidArgumentError(absl::StrCat(map.scenario, " is for a ", scenario.width, "x",
                                                   scenario.height, " map, and ", map.source.file,
                                                   " is ", grid.width, "x", grid.height));
  }
  std::vector<ScenarioQuery>& queries = scenario.queries;
  std::erase_if(queries, [&](const auto& query) { return !selection.Admits(query.length); });
  if (selection.limit == 0 || selection.limit >= std::ssize(queries)) return queries;
  std::vector<ScenarioQuery> spread(selection.limit);
  for (int64_t i = 0; i < selection.limit; ++i) {
    spread[i] = queries[(2 * i + 1) * std::ssize(queries) / (2 * selection.limit)];
  }
  return spread;
}

absl::StatusOr<SharedWorld> GridSubject::Load() const {
  return map_.variant.empty() ? Subject::Load() : MakeGridWorld(grid_);
}

absl::Status GridSubject::Prepare() {
  if (map_.variant.empty()) JERBOA_RETURN_IF_ERROR(LoadOwnWorld());
  JERBOA_ASSIGN_OR_RETURN(grid_, ReadMap<GridData>(map_.source));
  if (!map_.scenario.empty()) {
    JERBOA_ASSIGN_OR_RETURN(scenario_, ReadScenarioOf(map_, grid_, options().selection));
  }
  if (!map_.variant.empty()) {
    JERBOA_ASSIGN_OR_RETURN(grid_,
                            VariantOf(std::move(grid_), map_.variant, options().selection.seed));
    JERBOA_RETURN_IF_ERROR(LoadOwnWorld());
  }
  referee_.emplace(grid_, options().profile);
  std::vector<Cell> free = referee_->FreeCells();
  free_cells_ = free.size();
  if (!map_.scenario.empty()) return absl::OkStatus();
  free_ = std::move(free);
  return free_.empty() ? absl::NotFoundError("the mover has no ground") : absl::OkStatus();
}

Trip GridSubject::TripBetween(Cell from, Cell to) const {
  return {.name = absl::StrCat(from.x, ",", from.y, " to ", to.x, ",", to.y),
          .query = {.start = referee_->CentreOf(from),
                    .goal = referee_->CentreOf(to),
                    .profile = options().profile},
          .from = from,
          .to = to};
}

absl::StatusOr<std::vector<Trip>> GridSubject::Trips(const Wish& wish) {
  if (map_.scenario.empty() || !wish.reachable) return Subject::Trips(wish);
  if (!scenario_trips_.empty()) return scenario_trips_;
  const bool as_published = (map_.variant.empty() || map_.variant == "plain") &&
                            options().profile.empty() && !options().settings;
  std::vector<Trip> trips;
  for (const ScenarioQuery& query : scenario_) {
    if (!options().progress(map_.name, 0)) return absl::CancelledError("interrupted");
    Trip& trip = trips.emplace_back(TripBetween(query.start, query.goal));
    if (!as_published) {
      JERBOA_RETURN_IF_ERROR(Refer(wish, trip));
    } else if (query.length > 0 || query.start == query.goal) {
      trip.length = query.length;
      trip.tolerance = query.tolerance;
    } else {
      trip.reachable = false;  // Scenarios give a length of 0 where there is no path.
    }
  }
  scenario_trips_ = trips;
  return trips;
}

absl::StatusOr<bool> GridSubject::Propose(const Wish& wish, double reach, Trip& trip) {
  const Cell from = free_[Below(free_.size())];
  Cell to = free_[Below(free_.size())];
  if (wish.reachable) {
    const double radius = reach * referee_->cell_size() / std::min(referee_->cheapest(), 1.0);
    JERBOA_ASSIGN_OR_RETURN(const Point near, PointNear(referee_->CentreOf(from), radius));
    to = referee_->CellOf(near);
  }
  trip = TripBetween(from, to);
  return from != to;
}

absl::Status GridSubject::Refer(const Wish& /*wish*/, Trip& trip) {
  trip.Expect(referee_->Shortest(trip.from, trip.to));
  return absl::OkStatus();
}

absl::Status GridSubject::AskBefore(const Referee& referee, const Trip& trip, Player& player,
                                    Sample& sample) const {
  JERBOA_RETURN_IF_ERROR(FindPath(trip, player, sample));
  sample.length /= referee.cell_size();
  sample.judge = [&referee, &trip, walk = referee.Record(player.path)](Workspace&) {
    return referee.Judge(trip.from, trip.to, walk);
  };
  return absl::OkStatus();
}

absl::Status GridSubject::AskForAny(const Referee& referee, const Referee::Goals& goals,
                                    const Trip& trip, Player& player, Sample& sample) const {
  JERBOA_RETURN_IF_ERROR(Ask(trip, player, sample));
  sample.judge = [&referee, &goals, &trip, walk = referee.Record(player.path)](Workspace&) {
    return referee.JudgeAny(trip.from, goals, walk);
  };
  return absl::OkStatus();
}

}  // namespace jerboa
