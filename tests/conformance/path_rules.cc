#include "tests/conformance/path_rules.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "tests/conformance/describe.h"
#include "tests/conformance/path_meaning.h"

namespace jerboa::conformance {
namespace {

// What is wrong; empty if nothing is.
using Fault = std::string;

bool IsExact(Solver solver) { return solver != Solver::kBfs && solver != Solver::kGreedy; }

bool Jumps(Solver solver) { return solver >= Solver::kJps && solver <= Solver::kJpsBitPrunePre; }

double DistanceToSegment(const Point& point, const Point& a, const Point& b) {
  const double length = Distance(a, b);
  if (length == 0) return Distance(point, a);
  const double along =
      (point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y) + (point.z - a.z) * (b.z - a.z);
  const double t = std::clamp(along / (length * length), 0.0, 1.0);
  return Distance(point, {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t)});
}

// Holds one answer against the query's meaning from one start.
class Judge {
 public:
  Judge(Trial& trial, const PathQuery& query, const Path& path, const Spot& start)
      : model_(trial.model),
        traits_(model_.traits()),
        query_(query),
        path_(path),
        goals_(GoalsOf(query)),
        meaning_(MeaningOf(trial, query, start)),
        costs_(trial.CostsFrom(start.place)) {}

  Fault Verdict(const Path* unlimited) {
    if (unlimited != nullptr && path_.outcome == Outcome::kLimitReached) {
      if (!MayGiveUp(*unlimited)) return "it gives up, though no limit is met";
      if (!query_.allow_partial) return NoPathFault();
      return FirstOf({&Judge::WalkFault, &Judge::HeadingFault});
    }
    if (path_.outcome != meaning_.outcome) return "it should be " + Describe(meaning_.outcome);
    if (!meaning_.ends.empty()) {
      return FirstOf({&Judge::WalkFault, &Judge::EndFault, &Judge::CostFault});
    }
    if (path_.expanded > 0 && !meaning_.takes_a_search) return "it takes no search to tell";
    return NoPathFault();
  }

 private:
  // How far a cost of about this much may be off.
  double Margin(double cost) const {
    return traits_.continuous ? 0.05 + 1e-3 * cost : 1e-7 * (1 + cost);
  }

  Fault FirstOf(std::initializer_list<Fault (Judge::*)()> rules) {
    for (const auto rule : rules) {
      if (Fault fault = (this->*rule)(); !fault.empty()) return fault;
    }
    return "";
  }

  Fault NoPathFault() const {
    return path_.points.empty() && path_.links.empty() && path_.cost == 0 ? "" : "it has a path";
  }

  // Leaves the places in which the path ends in `last_`.
  Fault WalkFault() {
    if (path_.points.empty() || Distance(path_.points[0], meaning_.start.at) > traits_.blur) {
      return "it should start at " + Describe(meaning_.start.at);
    }
    for (const LinkUse& use : path_.links) {
      if (use.segment + 1 >= path_.points.size()) return "a link is on no segment";
    }
    const Rewalk rewalk = FollowAll(model_, {meaning_.start.place}, path_.points, path_.links);
    if (rewalk.failed_segment)
      return absl::StrCat("segment ", *rewalk.failed_segment, " is barred");
    const Walk& walk = rewalk.walk;
    const double rounding = (traits_.continuous ? 1e-4 : 1e-9) * (1 + path_.cost);
    if (path_.cost < walk.least - rounding || path_.cost > walk.most + rounding) {
      return absl::StrCat("its points cost from ", walk.least, " to ", walk.most);
    }
    if (query_.max_cost > 0 && path_.cost > query_.max_cost + Margin(query_.max_cost)) {
      return "it costs more than max_cost";
    }
    last_ = walk.places;
    return model_.ShapeFault(path_, query_.shape);
  }

  Fault EndFault() {
    if (path_.goal_index >= goals_.size()) return "goal_index names no goal";
    if (traits_.continuous && HasRange(query_) && meaning_.outcome == Outcome::kFound) {
      return CutFault();
    }
    const bool arrives = std::ranges::any_of(meaning_.ends, [&](const End& end) {
      return end.goal == path_.goal_index && std::ranges::count(last_, end.place) > 0 &&
             Distance(end.at, path_.points.back()) <= traits_.blur;
    });
    if (arrives) return "";
    const End& end = meaning_.ends[0];
    return absl::StrCat("it should end, for one, at ", Describe(end.at), " for goal ", end.goal);
  }

  Fault CutFault() const {
    const std::vector<Point>& points = path_.points;
    const Point& reached = goals_[path_.goal_index];
    if (!model_.IsOnMap(reached)) return "its goal is off the map";
    if (Distance(points.back(), reached) > query_.range->max + 1e-6) return "it ends out of range";
    for (size_t i = 0; i + 1 < points.size(); ++i) {
      const Point& walked_to = points[LinkOn(path_.links, i).empty() ? i + 1 : i];
      for (const Point& goal : goals_) {
        if (model_.IsOnMap(goal) &&
            DistanceToSegment(goal, points[i], walked_to) < query_.range->max - traits_.blur) {
          return absl::StrCat("it is in range of ", Describe(goal), " on segment ", i);
        }
      }
    }
    return "";
  }

  // The most that the cheapest end may cost.
  double Cheapest() const {
    std::vector<double> by_goal(goals_.size(), kNoWay);
    for (const End& end : meaning_.ends) {
      const double cost = model_.Bound(meaning_.start, end, costs_[end.place]);
      double& of_goal = by_goal[meaning_.outcome == Outcome::kPartial ? 0 : end.goal];
      const bool any_will_do = traits_.continuous && of_goal != kNoWay;
      of_goal = any_will_do ? std::max(of_goal, cost) : std::min(of_goal, cost);
    }
    return std::ranges::min(by_goal);
  }

  // That the path is not too cheap follows from its having been walked.
  Fault CostFault() {
    if (query_.solver == Solver::kBfs) return StepsFault();
    if (!IsExact(query_.solver)) return "";
    const double most = Cheapest();
    if (path_.cost > most + Margin(most)) return absl::StrCat("it should cost at most ", most);
    const auto exact =
        model_.ExactCost(meaning_.start, {last_[0], path_.points.back()}, path_.solver);
    if (exact && std::abs(path_.cost - *exact) > Margin(*exact)) {
      return absl::StrCat("it should cost ", *exact);
    }
    return "";
  }

  // A limit on cost may turn BFS away from the fewest steps.
  Fault StepsFault() const {
    if (query_.shape != Shape::kCells || query_.max_cost > 0) return "";
    const std::vector<double> steps = model_.StepsFrom(meaning_.start.place);
    double fewest = kNoWay;
    for (const End& end : meaning_.ends) fewest = std::min(fewest, steps[end.place]);
    if (static_cast<double>(path_.points.size()) == fewest + 1) return "";
    return absl::StrCat("it should take ", fewest, " steps");
  }

  bool MayGiveUp(const Path& unlimited) const {
    if (meaning_.ends.empty() && !meaning_.takes_a_search) return false;
    if (RanOutOfExpansions()) return true;
    if (query_.max_cost == 0) return false;
    // The search may spend its budget on ends that doors or one-way arcs cut off.
    const auto is_cut_off = [&](const End& end) { return costs_[end.place] == kNoWay; };
    if (!meaning_.hoped.empty() && std::ranges::all_of(meaning_.hoped, is_cut_off)) return true;
    const double margin = traits_.continuous ? Margin(query_.max_cost) : 0;
    return meaning_.takes_a_search || unlimited.cost > query_.max_cost - margin;
  }

  // A path that max_cost has cut short ends at the best place that the search had reached. It heads
  // for a goal, if the search is exact, and leaves the start if a step that it can afford gains.
  Fault HeadingFault() {
    if (RanOutOfExpansions() || Jumps(path_.solver)) return "";
    // No way is known to lead towards another floor until it has been found.
    const auto is_far = [&](const Point& aim) {
      return model_.Apart(meaning_.start.place, aim) >= kBetweenFloors;
    };
    if (std::ranges::any_of(Aims(), is_far)) return "";
    const Place last = last_[0];
    const bool moved = path_.points.size() > 1;
    if (moved && (!IsExact(query_.solver) || traits_.continuous)) return "";
    if (moved) return LeadsNearer(last) ? "" : "it does not head for a goal";

    const double budget = query_.max_cost - Margin(query_.max_cost);
    std::vector<Place> affordable;
    for (const Arc& arc : model_.ArcsFrom(last)) {
      // The budget may have run out on this very step.
      if (costs_[last] + arc.cost > budget) return "";
      if (!model_.IsEntrance(arc.to)) affordable.push_back(arc.to);
    }
    for (Place place = 0; traits_.continuous && place < model_.size(); ++place) {
      const Spot middle{place, model_.position(place)};
      if (costs_[place] > budget) continue;
      if (model_.Bound(meaning_.start, middle, costs_[place]) <= budget)
        affordable.push_back(place);
    }
    const bool is_nearest = std::ranges::any_of(Aims(), [&](const Point& aim) {
      return std::ranges::none_of(affordable,
                                  [&](Place place) { return IsNearer(place, last, aim); });
    });
    return is_nearest ? "" : "it stays at the start";
  }

  bool RanOutOfExpansions() const {
    return query_.max_expansions > 0 && path_.expanded == query_.max_expansions;
  }

  // The goals, and the points at which they are reached.
  std::vector<Point> Aims() const {
    std::vector<Point> aims;
    for (uint32_t i = 0; i < goals_.size(); ++i) {
      // A map that cannot tell which goals are cut off may head for any.
      if (!traits_.knows_reach || std::ranges::count(meaning_.ends, i, &End::goal) > 0) {
        aims.push_back(goals_[i]);
      }
    }
    for (const End& end : meaning_.ends) aims.push_back(end.at);
    for (const End& end : meaning_.hoped) aims.push_back(end.at);
    return aims;
  }

  bool IsNearer(Place place, Place than, const Point& aim) const {
    return model_.Apart(place, aim) < model_.Apart(than, aim) - traits_.blur;
  }

  // Whether a cheapest path goes through `last` to an end, or to a place nearer than the start.
  bool LeadsNearer(Place last) const {
    const std::vector<double> onward = model_.CostsFrom(last);
    const std::vector<Point> aims = Aims();
    const auto is_gain = [&](Place place) {
      const auto nears = [&](const Point& aim) {
        return IsNearer(place, meaning_.start.place, aim);
      };
      return std::ranges::any_of(aims, nears) ||
             std::ranges::count(meaning_.ends, place, &End::place) > 0;
    };
    for (Place place = 0; place < model_.size(); ++place) {
      if (onward[place] == kNoWay) continue;
      if (costs_[last] + onward[place] > costs_[place] + Margin(costs_[place])) continue;
      // The search had only seen its best place, so the last arc need not be the cheapest way in.
      if (is_gain(place) || std::ranges::any_of(model_.ArcsFrom(place), is_gain, &Arc::to)) {
        return true;
      }
    }
    return false;
  }

  const Model& model_;
  const Model::Traits& traits_;
  const PathQuery& query_;
  const Path& path_;
  const std::vector<Point> goals_;
  const Meaning meaning_;
  const std::vector<double>& costs_;
  std::vector<Place> last_;
};

// What an answer says of the search itself.
Fault ReportFault(const Model& model, const PathQuery& query, const Path& path) {
  if (query.max_expansions > 0 && path.expanded > query.max_expansions) {
    return "it passes max_expansions";
  }
  // The index gives way to a search where too much has changed, as jumps do where they meet a wall
  // between cells. HPA is only a name.
  const bool named =
      query.solver != Solver::kAuto && query.solver != Solver::kHpa &&
      ((!Jumps(query.solver) && query.solver != Solver::kAnyAngle) || *path.note == 0) &&
      (query.solver != Solver::kIndex || (*path.note == 0 && path.solver != Solver::kAStar));
  if (path.solver == Solver::kAuto || (named && path.solver != query.solver)) {
    return "it names the wrong solver";
  }
  if (path.trace.size() != (query.trace || query.observe ? path.expanded : 0)) {
    return absl::StrCat("its trace has ", path.trace.size(), " nodes, and it expanded ",
                        path.expanded);
  }
  // The index's search begins on the bare map, and learns of each door as it meets it.
  if (path.solver == Solver::kIndex || path.solver == Solver::kHpa) return "";
  for (const Point& point : path.trace) {
    if (model.PlacesAt(point).empty()) return "its trace is off open ground at " + Describe(point);
  }
  return "";
}

Fault AnswerFault(Trial& trial, const PathQuery& query, const Path& path, const Path* unlimited) {
  if (Fault fault = ReportFault(trial.model, query, path); !fault.empty()) return fault;
  const std::vector<Spot> starts = StartsOf(trial.model, query);
  if (starts.empty()) {
    const Outcome outcome =
        trial.model.IsOnMap(query.start) ? Outcome::kStartBlocked : Outcome::kOutOfBounds;
    const bool right = path.outcome == outcome && path.points.empty() && path.cost == 0;
    return right ? "" : "it should be " + Describe(outcome) + ", with no path";
  }
  Fault faults;
  for (const Spot& start : starts) {
    const Fault fault = Judge(trial, query, path, start).Verdict(unlimited);
    if (fault.empty()) return "";
    absl::StrAppend(&faults, faults.empty() ? "" : "; or ", fault);
  }
  return faults;
}

}  // namespace

testing::AssertionResult IsRightAnswer(Trial& trial, const PathQuery& query, const Path& path,
                                       const Path* unlimited) {
  const Fault fault = AnswerFault(trial, query, path, unlimited);
  if (fault.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fault << Describe(query) << Describe(path);
}

}  // namespace jerboa::conformance
