#include "tests/conformance/describe.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "solvers/world.h"

namespace jerboa::conformance {

std::string Describe(Outcome outcome) {
  static constexpr std::array kNames = {"FOUND",         "PARTIAL",       "UNREACHABLE",
                                        "LIMIT_REACHED", "START_BLOCKED", "GOAL_BLOCKED",
                                        "OUT_OF_BOUNDS"};
  return kNames.at(static_cast<size_t>(outcome) - 1);
}

std::string Describe(const Point& point) {
  return absl::StrFormat("{%.12g, %.12g, %.12g}", point.x, point.y, point.z);
}

std::string Describe(const std::vector<Point>& points, const std::vector<LinkUse>& links) {
  std::string text;
  for (const Point& point : points) absl::StrAppend(&text, Describe(point), " ");
  for (const LinkUse& use : links) absl::StrAppend(&text, use.id, " on segment ", use.segment, " ");
  return text;
}

std::string Describe(const PathQuery& query) {
  const GoalRange range = query.range.value_or(GoalRange{});
  return absl::StrCat(
      "\nquery: ", Describe(query.start), " to ", Describe(query.goal), " ",
      Describe(query.other_goals),
      absl::StrFormat("solver=%s heuristic=%d shape=%d profile=\"%s\"", NameOf(query.solver),
                      static_cast<int>(query.heuristic), static_cast<int>(query.shape),
                      query.profile),
      query.snap_radius > 0 ? absl::StrFormat(" snap_radius=%.17g", query.snap_radius) : "",
      query.max_cost > 0 ? absl::StrFormat(" max_cost=%.17g", query.max_cost) : "",
      query.max_expansions > 0 ? absl::StrCat(" max_expansions=", query.max_expansions) : "",
      query.range ? absl::StrFormat(" range=%.17g..%.17g", range.min, range.max) : "",
      query.range ? absl::StrCat(" metric=", static_cast<int>(range.metric)) : "",
      query.clip_cost > 0 ? absl::StrFormat(" clip_cost=%.17g", query.clip_cost) : "",
      range.needs_sight ? " needs_sight" : "", query.allow_partial ? " allow_partial" : "",
      query.trace     ? " trace"
      : query.observe ? " observe"
                      : "");
}

std::string Describe(const Path& path) {
  return absl::StrFormat("\nanswer: %s by %s, cost %.17g, goal %d, %d expanded: %s",
                         Describe(path.outcome), NameOf(path.solver), path.cost, path.goal_index,
                         path.expanded, Describe(path.points, path.links));
}

}  // namespace jerboa::conformance
