#include "solvers/world/mesh/find_mesh_path.h"

#include "absl/strings/str_cat.h"
#include "solvers/surface/mesh/corridor_search.h"
#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/point_queries.h"
#include "solvers/surface/mesh/walk.h"
#include "solvers/world.h"

namespace jerboa::navmesh {
namespace {

// An amount from a query, small enough to square.
float Amount(double amount) { return static_cast<float>(std::min(amount, 1e15)); }

// How far from `a` to `b`, from 0 to 1, a segment enters a sphere; infinite if it does not.
double EntryIntoSphere(Vec a, Vec b, Vec center, double radius) {
  const double outside = Dot(a - center, a - center) - radius * radius;
  if (outside <= 0) return 0;
  const double square = Dot(b - a, b - a);
  const double towards = Dot(center - a, b - a);
  const double discriminant = towards * towards - square * outside;
  if (towards <= 0 || discriminant < 0) return kInfinity;
  const double t = outside / (towards + std::sqrt(discriminant));
  return t <= 1 ? t : kInfinity;
}

class MeshPathFinder {
 public:
  MeshPathFinder(Scene& scene, const PathQuery& query, Path& path)
      : scene_(scene),
        query_(query),
        path_(path),
        frame_(scene.mesh.frame),
        goals_(scene.scratch.goals),
        targets_(scene.scratch.targets),
        steps_(scene.scratch.steps) {}

  Outcome Find() {
    if (scene_.halt != Scene::Halt::kNo) return Outcome::kLimitReached;
    start_ = Place(frame_.In(query_.start));
    if (!start_) return scene_.Refusal(frame_.In(query_.start), Outcome::kStartBlocked);
    scene_.scratch.islands.clear();
    const Outcome failure = ChooseTargets();
    Outcome outcome = Outcome::kFound;
    if (targets_.empty()) {
      if (!query_.allow_partial || failure == Outcome::kOutOfBounds) return failure;
      const Spot nearest = NearestReachable(goals_[aim_], kInfinity);
      targets_.push_back({nearest ? nearest : start_, aim_});
      outcome = Outcome::kPartial;
    }
    if (scene_.halt == Scene::Halt::kCancelled) return failure;

    Arrival arrival = Search();
    if (scene_.halt == Scene::Halt::kCancelled) return failure;
    if (arrival.node == kNone) {
      const bool limited = arrival.pruned || scene_.halt == Scene::Halt::kLimit;
      outcome = limited ? Outcome::kLimitReached : Outcome::kPartial;
      if (!query_.allow_partial && !query_.range) return limited ? outcome : Outcome::kUnreachable;
      arrival = NearestSearched();
      arrival.target.spot = scene_.Settle(arrival.target.spot);
    }
    PullString(scene_, start_, arrival.node, arrival.target.spot.at);
    uint32_t goal = arrival.target.goal;
    if (query_.range && CutAtRange(goal)) outcome = Outcome::kFound;
    if (query_.max_cost > 0 && CutAtCost()) outcome = Outcome::kLimitReached;
    if (outcome != Outcome::kFound && !query_.allow_partial) {
      return outcome == Outcome::kPartial ? Outcome::kUnreachable : outcome;
    }
    path_.goal_index = goal;
    WriteSteps();
    return outcome;
  }

 private:
  Spot Place(Vec point) const {
    return Snap(scene_, point, Amount(std::min<double>(query_.snap_radius, kMaxCoordinate)));
  }

  // Whether the map, with every door open, has a way from the start to an open polygon.
  bool MayReach(uint32_t polygon) {
    const Mover& mover = scene_.mover;
    const uint32_t home = mover.islands[start_.polygon];
    if (mover.islands[polygon] == home) return true;
    if (mover.crossings.empty()) return false;
    std::vector<uint32_t>& islands = scene_.scratch.islands;
    if (islands.empty()) {
      scene_.Begin({home});
      for (uint32_t i = 0; i < scene_.nodes.size(); ++i) {
        islands.push_back(scene_.nodes[i].id);
        for (const auto& crossing : std::ranges::equal_range(
                 mover.crossings, islands.back(), {}, &std::pair<uint32_t, uint32_t>::first)) {
          if (scene_.nodes.Find(crossing.second) == kNone) scene_.nodes.Add({crossing.second});
        }
      }
      std::ranges::sort(islands);
    }
    return std::ranges::binary_search(islands, mover.islands[polygon]);
  }

  Spot NearestReachable(Vec point, float radius) {
    return scene_.locator.Nearest(point, radius, [&](uint32_t polygon) {
      return scene_.IsOpen(polygon) && MayReach(polygon);
    });
  }

  // Lists the goals that are worth a search. Gives the outcome for the case that there are none.
  Outcome ChooseTargets() {
    goals_.assign(1, frame_.In(query_.goal));
    for (const Point& goal : query_.other_goals) goals_.push_back(frame_.In(goal));
    targets_.clear();
    Outcome failure = Outcome::kOutOfBounds;
    float aim_distance = kInfinity;
    for (uint32_t i = 0; i < goals_.size() && (i == 0 || scene_.Poll()); ++i) {
      Spot spot = Place(goals_[i]);
      const Outcome why =
          spot ? Outcome::kUnreachable : scene_.Refusal(goals_[i], Outcome::kGoalBlocked);
      if (spot && !MayReach(spot.polygon)) spot = {};
      if (!spot && query_.range) spot = NearestReachable(goals_[i], Amount(query_.range->max));
      if (spot) targets_.push_back({spot, i});
      if (why == Outcome::kOutOfBounds) continue;
      if (failure != Outcome::kUnreachable) failure = why;
      if (Distance(start_.at, goals_[i]) < aim_distance) {
        aim_distance = Distance(start_.at, goals_[i]);
        aim_ = i;
      }
    }
    return failure;
  }

  // Open ground is where a corridor of portal middles bends for no reason, and where a look along
  // the straight line is cheapest.
  Arrival TryStraightLine() {
    const Vec goal = targets_[0].spot.at;
    const Mover& mover = scene_.mover;
    if (targets_.size() > 1 ||
        CostByCheapLink(mover, {goal, goal}) < Distance(start_.at, goal) * mover.lowest_rate) {
      return {};
    }
    const WalkEnd end = Walk(scene_, start_, goal);
    if (!end.arrived) return {};
    for (uint32_t i = end.node; i != kNone; i = scene_.nodes[i].parent) {
      if (mover.RateOn(scene_.nodes[i].polygon) > mover.lowest_rate) return {};
    }
    return {end.node, targets_[0]};
  }

  Arrival Search() {
    if (query_.max_expansions > 0) scene_.max_expansions = query_.max_expansions;
    const Arrival straight = TryStraightLine();
    if (straight.node != kNone || scene_.halt == Scene::Halt::kCancelled) return straight;
    scene_.halt = Scene::Halt::kNo;
    scene_.expanded = 0;
    // With a range, only the first part of the corridor is paid for.
    const bool bounded = query_.max_cost > 0 && !query_.range;
    return SearchCorridor(scene_, start_, bounded ? Amount(query_.max_cost) : kInfinity,
                          query_.trace ? &path_.trace : nullptr);
  }

  // The point nearest to the goal among the polygons that the search reached.
  Arrival NearestSearched() const {
    Arrival best;
    std::pair least(kInfinity, kInfinity);
    for (uint32_t i = 0; i < scene_.nodes.size(); ++i) {
      const Node& node = scene_.nodes[i];
      const Vec ground = scene_.surface.Closest(node.polygon, goals_[aim_]);
      const std::pair rank(Distance(ground, goals_[aim_]),
                           std::abs(node.cost) + Distance(node.at, ground));
      if (i == 0 || rank < least) {
        least = rank;
        best = {i, {{node.polygon, ground}, aim_}};
      }
    }
    return best;
  }

  double CostOfStep(size_t i) const {
    if (steps_[i].hop != kNone) return scene_.mover.CostOf(scene_.surface.hops()[steps_[i].hop]);
    const Point a = frame_.Out(steps_[i - 1].at);
    const Point b = frame_.Out(steps_[i].at);
    const auto square = [](double v) { return v * v; };
    return std::sqrt(square(b.x - a.x) + square(b.y - a.y) + square(b.z - a.z)) * steps_[i].rate;
  }

  // Ends the path a fraction `t` of the way to step i.
  void CutAt(size_t i, double t) {
    if (t < 1) steps_[i].at = Lerp(steps_[i - 1].at, steps_[i].at, static_cast<float>(t));
    steps_.resize(t > 0 ? i + 1 : i);
  }

  // Ends the path where it first comes in range of a goal, if it does, and says of which.
  bool CutAtRange(uint32_t& goal) {
    // Inside by a margin, so that the end is still in range when it is rounded.
    const double radius = std::max(Amount(query_.range->max) - scene_.surface.tolerance(), 0.0F);
    for (size_t i = 0; i < steps_.size(); ++i) {
      const bool walked = i > 0 && steps_[i].hop == kNone;
      double first = kInfinity;
      for (uint32_t g = 0; g < goals_.size(); ++g) {
        const double t =
            EntryIntoSphere(steps_[walked ? i - 1 : i].at, steps_[i].at, goals_[g], radius);
        if (t < first) {
          first = t;
          goal = g;
        }
      }
      if (first <= 1) {
        CutAt(i, walked ? first : 1);
        return true;
      }
    }
    return false;
  }

  // Ends the path where it has cost max_cost, if it costs more.
  bool CutAtCost() {
    double spent = 0;
    for (size_t i = 1; i < steps_.size(); ++i) {
      const double cost = CostOfStep(i);
      if (spent + cost > query_.max_cost) {
        const double margin = scene_.surface.tolerance() * steps_[i].rate;
        CutAt(i, steps_[i].hop == kNone ? (query_.max_cost - spent - margin) / cost : 0);
        return true;
      }
      spent += cost;
    }
    return false;
  }

  void WriteSteps() {
    for (size_t i = 1; i < steps_.size(); ++i) path_.cost += CostOfStep(i);
    if (query_.shape == Shape::kCostOnly) return;
    for (const Step& step : steps_) {
      if (step.hop != kNone) {
        const uint32_t link = scene_.surface.hops()[step.hop].link;
        path_.links.push_back(
            {static_cast<uint32_t>(path_.points.size() - 1), scene_.mesh.links[link].id});
      }
      path_.points.push_back(frame_.Out(step.at));
    }
  }

  Scene& scene_;
  const PathQuery& query_;
  Path& path_;
  const Frame& frame_;
  std::vector<Vec>& goals_;
  std::vector<Target>& targets_;
  std::vector<Step>& steps_;
  Spot start_;
  uint32_t aim_ = 0;  // The goal that a partial path heads for: the nearest to the start.
};

}  // namespace

absl::Status CheckMeshOptions(const PathQuery& query) {
  const auto refuse = [](const auto&... option) {
    return absl::InvalidArgumentError(absl::StrCat("a navmesh does not take ", option...));
  };
  if (query.solver != Solver::kAuto && query.solver != Solver::kAStar) {
    return refuse("the solver ", NameOf(query.solver), "; it has astar alone");
  }
  if (query.heuristic != Heuristic::kAuto && query.heuristic != Heuristic::kEuclidean) {
    return refuse("any heuristic but euclidean");
  }
  if (query.shape == Shape::kCells) return refuse("the shape cells, as it has none");
  if (query.range && query.range->min > 0) return refuse("range.min");
  if (query.range && query.range->needs_sight) {
    return refuse("range.needs_sight, as it holds only the ground");
  }
  return absl::OkStatus();
}

void FindMeshPath(Scene& scene, const PathQuery& query, Path& path) {
  path.solver = Solver::kAStar;
  path.outcome = MeshPathFinder(scene, query, path).Find();
  path.expanded = scene.expanded;
}

}  // namespace jerboa::navmesh
