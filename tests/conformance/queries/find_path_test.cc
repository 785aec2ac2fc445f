#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/conformance/path_meaning.h"
#include "tests/conformance/path_options.h"
#include "tests/conformance/path_rules.h"
#include "tests/conformance/suite.h"

namespace jerboa::conformance {
namespace {

// The cases that the options which a map accepts must meet: each alone, and each pair that has no
// solver or heuristic in it.
std::set<std::string> OptionCases(Trial& trial) {
  std::set<std::string> cases;
  std::vector<std::string> earlier;
  for (const OptionGroup& group : PathOptions()) {
    const std::vector<std::string> partners = earlier;
    for (const Option& option : group.options) {
      if (!IsAccepted(option, trial)) continue;
      cases.insert(option.name);
      if (option.name.starts_with("solver") || option.name.starts_with("heuristic")) continue;
      for (const std::string& partner : partners) cases.insert(partner + " and " + option.name);
      earlier.push_back(option.name);
    }
  }
  return cases;
}

// The answer that limits are set by and held against.
Path FindUnlimited(Trial& trial, PathQuery query) {
  query.shape = Shape::kCorners;
  return trial.FindPath(query);
}

// Sets either limit or both, at, near or well off what the query needs.
void AddLimits(Trial& trial, const Path& unlimited, PathQuery& query) {
  const auto share = [&] {
    return PickFrom(trial.random, std::array{1.0, 1.0, 0.999, 0.8, 0.5, 0.2, 1.5});
  };
  const int which = Pick(trial.random, 4);
  if (which > 0)
    query.max_cost = unlimited.cost > 0 ? share() * unlimited.cost : trial.AnyRadius(9);
  if (which > 1) return;
  query.max_expansions = std::max(1.0, share() * static_cast<double>(unlimited.expanded));
  if (!trial.model.RefusalsOf(query).empty()) query.max_expansions = 0;
}

TEST_P(Conformance, APathEndsWhereItsOptionsSayAtTheLeastCost) {
  if (!OffersFindPath()) return;
  std::set<std::string> cases;
  int asked = 0;
  Repeat(60, [&](Trial& trial) {
    const Model& model = trial.model;
    if (asked++ % 60 == 0) cases.merge(OptionCases(trial));
    if (model.has_links()) cases.insert("a link is taken");
    const auto [query, options] = DrawAcceptedQuery(trial);
    const Path path = trial.FindPath(query);
    ASSERT_TRUE(IsRightAnswer(trial, query, path));

    Count(Describe(path.outcome));
    if (path.points.empty()) return;
    for (size_t i = 0; i < options.size(); ++i) {
      Count(options[i]);
      for (size_t j = 0; j < i; ++j) Count(options[j] + " and " + options[i]);
    }
    const bool found = path.outcome == Outcome::kFound;
    const Point goal = GoalsOf(query)[path.goal_index];
    Count("the start is moved", !model.Under(query.start, query.snap_radius));
    Count("the goal is moved", found && !HasRange(query) && !model.Under(goal, query.snap_radius));
    Count("a range is walked to", found && HasRange(query) && path.points.size() > 1);
    Count("a later goal wins", path.goal_index > 0);
    Count("a link is taken", !path.links.empty());
    Count("a search is traced", !path.trace.empty());
  });
  ExpectMet({cases.begin(), cases.end()}, 2);
  ExpectMet({"FOUND", "PARTIAL", "UNREACHABLE", "START_BLOCKED", "GOAL_BLOCKED", "OUT_OF_BOUNDS",
             "the start is moved", "the goal is moved", "a range is walked to", "a later goal wins",
             "a search is traced"});
}

TEST_P(Conformance, ALimitStopsOnlyThePathsThatPassIt) {
  if (!OffersFindPath()) return;
  Repeat(40, [&](Trial& trial) {
    PathQuery query = DrawAcceptedQuery(trial).query;
    const Path unlimited = FindUnlimited(trial, query);
    AddLimits(trial, unlimited, query);
    const Path path = trial.FindPath(query);
    ASSERT_TRUE(IsRightAnswer(trial, query, path, &unlimited))
        << "unlimited" << Describe(unlimited);

    const bool stopped = path.outcome == Outcome::kLimitReached;
    Count("max_cost is just met", !stopped && path.cost > 0 && path.cost == query.max_cost);
    Count("max_cost stops it", stopped && query.max_expansions == 0);
    Count("max_expansions stops it", stopped && query.max_cost == 0);
    Count("max_expansions is enough", !stopped && path.cost > 0 && query.max_expansions > 0);
    Count("the way so far is given", stopped && path.points.size() > 1);
  });
  ExpectMet({"max_cost is just met", "max_cost stops it", "max_expansions stops it",
             "max_expansions is enough", "the way so far is given"});
}

TEST_P(Conformance, CostOnlyLeavesOutThePointsAndNothingElse) {
  if (!OffersFindPath()) return;
  Repeat(25, [&](Trial& trial) {
    PathQuery query = DrawAcceptedQuery(trial).query;
    query.shape = Shape::kCorners;
    if (OneIn(trial.random, 3)) AddLimits(trial, FindUnlimited(trial, query), query);
    const Path whole = trial.FindPath(query);
    query.shape = Shape::kCostOnly;
    const Path bare = trial.FindPath(query);
    ASSERT_TRUE(bare.outcome == whole.outcome &&
                std::abs(bare.cost - whole.cost) <= 1e-12 * whole.cost &&
                bare.goal_index == whole.goal_index && bare.points.empty() && bare.links.empty())
        << Describe(query) << Describe(bare) << "\nin corners" << Describe(whole);
    if (bare.cost > 0) Count(Describe(bare.outcome));
  });
  ExpectMet({"FOUND", "PARTIAL", "LIMIT_REACHED"});
}

TEST_P(Conformance, AnOptionThatCannotBeHonouredIsRefusedByName) {
  if (!OffersFindPath()) return;
  Repeat(40, [&](Trial& trial) {
    PathQuery query = DrawQuery(trial).query;
    if (OneIn(trial.random, 4)) query.max_expansions = 100;
    std::vector<Refusal> reasons = trial.model.RefusalsOf(query);
    if (OneIn(trial.random, 20)) {
      query.profile = "nobody";
      reasons.push_back({.word = "nobody", .code = absl::StatusCode::kNotFound});
    }
    Path path;
    const absl::Status status = trial.world.FindPath(query, trial.workspace, path);
    Count(absl::StatusCodeToString(status.code()));
    if (status.ok()) {
      const auto reason = std::ranges::find(reasons, true, &Refusal::certain);
      ASSERT_TRUE(reason == reasons.end()) << "no refusal of " << reason->word << Describe(query);
      if (query.max_expansions > 0 || reasons.empty() ||
          std::ranges::any_of(reasons, &Refusal::is_beyond_model))
        return;
      ASSERT_TRUE(IsRightAnswer(trial, query, path));
      return;
    }
    ASSERT_TRUE(std::ranges::any_of(
        reasons,
        [&](const Refusal& reason) {
          return status.code() == reason.code &&
                 absl::StrContains(absl::AsciiStrToLower(status.message()), reason.word);
        }))
        << status << Describe(query);
  });
  ExpectMet({"OK", "INVALID_ARGUMENT", "NOT_FOUND"});
}

}  // namespace
}  // namespace jerboa::conformance
