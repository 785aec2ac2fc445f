#include "tests/conformance/path_options.h"

#include "absl/strings/str_cat.h"

namespace jerboa::conformance {
namespace {

template <class T>
Option Setting(std::string name, T PathQuery::* field, T value) {
  return {std::move(name), [=](PathQuery& query, Trial&) { query.*field = value; }};
}

Option Range(std::string name, bool with_min, bool needs_sight,
             RangeMetric metric = RangeMetric::kEuclidean) {
  return {std::move(name), [=](PathQuery& query, Trial& trial) {
            const double min = with_min ? trial.AnyRadius(4) : 0;
            query.range = {min, min + trial.AnyRadius(OneIn(trial.random, 4) ? 12 : 4), needs_sight,
                           metric};
          }};
}

void SetSnapRadius(PathQuery& query, Trial& trial) { query.snap_radius = trial.AnyRadius(5); }

void SetOtherGoals(PathQuery& query, Trial& trial) {
  query.other_goals.resize(1 + Pick(trial.random, OneIn(trial.random, 5) ? 24 : 3));
  for (Point& goal : query.other_goals) goal = trial.AnyPoint();
}

std::vector<Option> NamedSolvers() {
  std::vector<Option> options;
  for (int i = 1; i <= static_cast<int>(Solver::kAnyAngle); ++i) {
    const auto solver = static_cast<Solver>(i);
    options.push_back(Setting(absl::StrCat("solver ", NameOf(solver)), &PathQuery::solver, solver));
  }
  return options;
}

}  // namespace

const std::vector<OptionGroup>& PathOptions() {
  static const std::vector<OptionGroup> groups = {
      {2, NamedSolvers()},
      {3,
       {Setting("heuristic zero", &PathQuery::heuristic, Heuristic::kZero),
        Setting("heuristic manhattan", &PathQuery::heuristic, Heuristic::kManhattan),
        Setting("heuristic euclidean", &PathQuery::heuristic, Heuristic::kEuclidean),
        Setting("heuristic chebyshev", &PathQuery::heuristic, Heuristic::kChebyshev),
        Setting("heuristic octile", &PathQuery::heuristic, Heuristic::kOctile)}},
      {2,
       {Setting("shape cells", &PathQuery::shape, Shape::kCells),
        Setting("shape smooth", &PathQuery::shape, Shape::kSmooth)}},
      {3, {{"snap_radius", SetSnapRadius}}},
      {3, {Setting("allow_partial", &PathQuery::allow_partial, true)}},
      {3, {{"other_goals", SetOtherGoals}}},
      {2,
       {Range("range", false, false), Range("square range", true, false, RangeMetric::kChebyshev),
        Range("diamond range", false, false, RangeMetric::kManhattan),
        Range("square range in sight", false, true, RangeMetric::kChebyshev),
        Range("range with min", true, false), Range("range in sight", false, true),
        Range("range with min in sight", true, true),
        Setting("range of 0", &PathQuery::range, std::optional(GoalRange{}))}},
      {4, {Setting("trace", &PathQuery::trace, true)}},
      {3, {Setting("observe", &PathQuery::observe, true)}},
  };
  return groups;
}

DrawnQuery DrawQuery(Trial& trial) {
  DrawnQuery drawn{{.start = trial.AnyStart(),
                    .goal = trial.AnyPoint(),
                    .profile = trial.profile,
                    .has = trial.has}};
  for (const OptionGroup& group : PathOptions()) {
    if (!OneIn(trial.random, group.one_in)) continue;
    const Option& option = group.options[Pick(trial.random, group.options.size())];
    option.set(drawn.query, trial);
    drawn.options.push_back(option.name);
  }
  return drawn;
}

DrawnQuery DrawAcceptedQuery(Trial& trial) {
  while (true) {
    DrawnQuery drawn = DrawQuery(trial);
    if (trial.model.RefusalsOf(drawn.query).empty()) return drawn;
  }
}

bool IsAccepted(const Option& option, Trial& trial) {
  PathQuery query{.profile = trial.profile};
  option.set(query, trial);
  return trial.model.RefusalsOf(query).empty();
}

}  // namespace jerboa::conformance
