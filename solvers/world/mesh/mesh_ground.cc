#include "solvers/queries/find_path.h"
#include "solvers/surface/mesh/corridor_search.h"
#include "solvers/world/mesh/mesh_answers.h"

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

// A mesh as PathFinder needs it.
class MeshGround {
 public:
  using Spot = navmesh::Spot;

  MeshGround(Scene& scene, const Regions& regions, const PathQuery& query)
      : scene_(scene),
        regions_(regions),
        query_(query),
        frame_(scene.mesh.frame),
        targets_(scene.scratch.targets),
        steps_(scene.scratch.steps) {}

  bool IsOnMap(const Point& point) const {
    return scene_.Refusal(frame_.In(point), Outcome::kFound) == Outcome::kFound;
  }

  std::optional<Spot> Stand(const Point& point) const {
    const Spot spot = scene_.Stand(frame_.In(point));
    return spot ? std::optional(spot) : std::nullopt;
  }

  double FindNearest(const Point& point, double radius, Among among) {
    const Vec at = frame_.In(point);
    if (Distance(at, scene_.surface.bounds().Clamp(at)) > kMaxCoordinate) return kNowhere;
    nearest_ = scene_.locator.Nearest(
        at, radius > 1e12 ? kInfinity : Amount(radius), [&](uint32_t polygon) {
          return scene_.IsOpen(polygon) && (among == Among::kOpen || MayReach({polygon}));
        });
    if (!nearest_) return kNowhere;
    const float distance = Distance(at, nearest_.at);
    if (searched_) nearest_ = scene_.Settle(nearest_);
    return distance;
  }
  std::span<const Spot> nearest() const { return {&nearest_, 1}; }

  void Begin(Spot start) {
    start_ = start;
    scene_.scratch.reachable.Reset(regions_.crossings(), regions_.Of(start.polygon));
  }

  bool MayReach(Spot spot) const {
    if (searched_) return std::ranges::binary_search(scene_.scratch.numbers, spot.polygon);
    return scene_.scratch.reachable.Contains(regions_.Of(spot.polygon));
  }

  void KeepToSearched() {
    KeepTo([](const MeshNode& node) { return node.entrance.area; });
  }

  SearchEnd Explore() {
    if (!scene_.has_doors_shut()) return SearchEnd::kExhausted;
    const SearchEnd end = SearchEverywhere<MeshTopology>(scene_, start_.polygon, scene_.workspace);
    if (end == SearchEnd::kExhausted) KeepTo([](const MeshNode& node) { return node.place; });
    return end;
  }

  void ClearGoals(bool ranged) {
    targets_.clear();
    ranged_ = ranged;
  }

  void AddGoal(Spot spot, uint32_t index, const Point& /*asked*/) {
    targets_.push_back({spot, index});
  }

  // The path heads for the goal, or as near to it as it can, and is cut where it comes in range.
  void AddRange(const Point& point, uint32_t index) {
    if (const std::optional<Spot> spot = Stand(point); spot && MayReach(*spot)) {
      AddGoal(*spot, index, point);
    } else if (FindNearest(point, query_.range->max, Among::kReachable) != kNowhere) {
      AddGoal(nearest_, index, point);
    }
  }

  bool has_goals() const { return !targets_.empty(); }

  SearchResult Search(const SearchLimits& limits, std::vector<Point>* trace) {
    // With a range only the first part of the corridor is paid for, and one cut short may do.
    Corridor corridor = SearchCorridor(
        scene_, start_, ranged_ ? SearchLimits{limits.max_expansions, kNowhere, true} : limits,
        trace);
    steps_.clear();
    if (corridor.node == kNone) return corridor.result;
    PullString(scene_, start_, corridor.node, corridor.end.spot.at);
    goal_ = corridor.end.goal;
    if (ranged_ && CutAtRange()) corridor.result.end = SearchEnd::kGoal;
    if (corridor.result.end != SearchEnd::kGoal && !limits.keep_best) steps_.clear();
    return corridor.result;
  }

  bool has_way() const { return !steps_.empty(); }

  double Cost() const {
    double cost = 0;
    for (size_t i = 1; i < steps_.size(); ++i) cost += CostOfStep(i);
    return cost;
  }

  void Truncate(double max_cost) {
    size_t i = 1;
    for (; i + 1 < steps_.size() && CostOfStep(i) <= max_cost; ++i) max_cost -= CostOfStep(i);
    const double margin = scene_.surface.tolerance() * steps_[i].rate;
    CutAt(i, steps_[i].hop == kNone ? (max_cost - margin) / CostOfStep(i) : 0);
  }

  uint32_t GoalReached() const { return goal_; }

  void Write(Path& path) const {
    path.cost = Cost();
    if (query_.shape == Shape::kCostOnly) return;
    for (const Step& step : steps_) {
      if (step.hop != kNone) {
        path.links.push_back({static_cast<uint32_t>(path.points.size() - 1),
                              scene_.surface.hops()[step.hop].link->id});
      }
      path.points.push_back(frame_.Out(step.at));
    }
  }

 private:
  void KeepTo(auto polygon_of) {
    std::vector<uint32_t>& polygons = scene_.scratch.numbers;
    polygons.clear();
    for (const MeshNode& node : scene_.nodes) polygons.push_back(polygon_of(node));
    std::ranges::sort(polygons);
    searched_ = true;
  }

  double CostOfStep(size_t i) const {
    if (steps_[i].hop != kNone) return scene_.mover.CostOf(scene_.surface.hops()[steps_[i].hop]);
    return Distance(frame_.Out(steps_[i - 1].at), frame_.Out(steps_[i].at)) * steps_[i].rate;
  }

  // Ends the path a fraction `t` of the way to step i.
  void CutAt(size_t i, double t) {
    if (t < 1) steps_[i].at = Lerp(steps_[i - 1].at, steps_[i].at, static_cast<float>(t));
    steps_.resize(t > 0 ? i + 1 : i);
  }

  // Ends the path where it first comes in range of a goal, if it does, and notes of which.
  bool CutAtRange() {
    // Inside by a margin, so that the end is still in range when it is rounded.
    const double radius = std::max(Amount(query_.range->max) - scene_.surface.tolerance(), 0.0F);
    for (size_t i = 0; i < steps_.size(); ++i) {
      const bool walked = i > 0 && steps_[i].hop == kNone;
      double first = kInfinity;
      for (uint32_t g = 0; g <= query_.other_goals.size(); ++g) {
        const double t = EntryIntoSphere(steps_[walked ? i - 1 : i].at, steps_[i].at,
                                         frame_.In(GoalOf(query_, g)), radius);
        if (t < first && IsOnMap(GoalOf(query_, g))) {
          first = t;
          goal_ = g;
        }
      }
      if (first <= 1) {
        CutAt(i, walked ? first : 1);
        return true;
      }
    }
    return false;
  }

  Scene& scene_;
  const Regions& regions_;
  const PathQuery& query_;
  const Frame& frame_;
  std::vector<Target>& targets_;
  std::vector<Step>& steps_;
  Spot start_;
  Spot nearest_;
  uint32_t goal_ = 0;
  bool ranged_ = false;
  bool searched_ = false;  // Then scratch.numbers holds the polygons that can be reached, sorted.
};

}  // namespace

absl::Status FindMeshPath(Scene& scene, const Regions& regions, const PathQuery& query,
                          Path& path) {
  MeshGround ground(scene, regions, query);
  return PathFinder(ground, query, scene.workspace, path).Run();
}

}  // namespace jerboa::navmesh
