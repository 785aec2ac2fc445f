#include "base/status_macros.h"
#include "solvers/queries/find_path.h"
#include "solvers/surface/mesh/corridor_search.h"
#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/mesh_queries.h"
#include "solvers/surface/mesh/rings.h"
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

  MeshGround(const Stage& stage, const PathQuery& query, const PathPlan& plan, Path& path)
      : stage_(stage),
        scene_(stage.scene),
        regions_(stage.aids.regions),
        query_(query),
        plan_(plan),
        path_(path),
        frame_(scene_.mesh.frame),
        targets_(scene_.scratch.targets),
        steps_(scene_.scratch.steps) {}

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
    scene_.scratch.reachable.Reset(regions_.crossings(),
                                   regions_.Of(scene_.ground.WholeOf(start.polygon)));
    lift_ = stage_.LiftOf(query_.start, start);
  }

  bool MayReach(Spot spot) const {
    if (searched_) return std::ranges::binary_search(scene_.scratch.numbers, spot.polygon);
    return scene_.scratch.reachable.Contains(regions_.Of(scene_.ground.WholeOf(spot.polygon)));
  }

  void KeepToSearched() {
    KeepTo([](const MeshNode& node) { return node.entrance.area; });
  }

  SearchEnd Explore() {
    if (!scene_.is_changed()) return SearchEnd::kExhausted;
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

  // The path heads for the goal, or as near to it as it can, and is cut where it comes in range. If
  // that is not a plain ball, it may head for any of many points in it.
  void AddRange(const Point& point, uint32_t index) {
    if (!IsPlainBall()) return AddPointsInRange(point, index);
    if (const std::optional<Spot> spot = Stand(point); spot && MayReach(*spot)) {
      AddGoal(*spot, index, point);
    } else if (FindNearest(point, query_.range->max, Among::kReachable) != kNowhere) {
      AddGoal(nearest_, index, point);
    }
  }

  bool has_goals() const { return !targets_.empty(); }

  SearchResult Search(const SearchLimits& limits, std::vector<Point>* trace) {
    // With a range only the first part of the way is paid for, and one cut short may do.
    MeshWay way =
        FindMeshWay(stage_, plan_.attempts(), start_,
                    ranged_ ? SearchLimits{limits.max_expansions, kNowhere, true} : limits, trace);
    path_.solver = way.solver;
    path_.note = way.note;
    if (!way.found) {
      steps_.clear();
      return way.result;
    }
    goal_ = way.end.goal;
    if (ranged_ && (IsPlainBall() ? CutAtBall() : CutAtRange())) {
      // The corridor search only heads for a goal, unless that may have passed over one that is
      // shut in.
      const bool is_thorough =
          way.solver != Solver::kAStar || (scene_.is_changed() && !query_.other_goals.empty());
      if (way.result.end == SearchEnd::kGoal && IsPlainBall() && is_thorough &&
          !TryOtherSides(limits))
        return {SearchEnd::kStopped};
      way.result.end = SearchEnd::kGoal;
    }
    if (way.result.end != SearchEnd::kGoal && !limits.keep_best) steps_.clear();
    stage_.NoteHazards();
    return way.result;
  }

  bool has_way() const { return !steps_.empty(); }

  double Cost() const { return CostOfSteps(scene_); }

  void Truncate(double max_cost) {
    size_t i = 1;
    for (; i + 1 < steps_.size() && CostOfStep(scene_, i) <= max_cost; ++i)
      max_cost -= CostOfStep(scene_, i);
    const double margin = scene_.surface.tolerance() * steps_[i].rate;
    CutSteps(scene_, i, steps_[i].hop == kNone ? (max_cost - margin) / CostOfStep(scene_, i) : 0);
  }

  uint32_t GoalReached() const { return goal_; }

  void Write(Path& path) const { WriteSteps(scene_, query_.shape, path); }

 private:
  void KeepTo(auto polygon_of) {
    std::vector<uint32_t>& polygons = scene_.scratch.numbers;
    polygons.clear();
    for (const MeshNode& node : scene_.nodes) polygons.push_back(polygon_of(node));
    std::ranges::sort(polygons);
    searched_ = true;
  }

  bool IsPlainBall() const {
    return query_.range->min == 0 && !query_.range->needs_sight &&
           query_.range->metric == RangeMetric::kEuclidean;
  }
  bool IsInRange(Vec point, Vec goal) const {
    return stage_.sight.IsInRange(point, lift_, goal, *query_.range);
  }
  // Past the far side of the mesh, a wider range has no more in it.
  float outer_radius() const {
    const Bounds& all = scene_.surface.bounds();
    return std::min(Amount(query_.range->max), 3 * Distance(all.min, all.max) + 2 * kMaxCoordinate);
  }
  int directions() const { return query_.other_goals.size() < 16 ? 48 : 12; }

  void AddPointsInRange(const Point& point, uint32_t index) {
    constexpr int kRings = 8;
    const Vec goal = frame_.In(point);
    const auto add = [&](Spot spot) {
      if (MayReach(spot) && IsInRange(spot.at, goal)) targets_.push_back({spot, index});
    };
    if (IsInRange(start_.at, goal)) return add(start_);
    if (const std::optional<Spot> spot = Stand(point)) add(*spot);
    const float inner = Amount(query_.range->min);
    const float margin = std::min((outer_radius() - inner) / 2, outer_radius() / 128);
    // The way in is by one of its two rims, unless it is out of a shadow or by a link.
    const int gaps = query_.range->needs_sight ? kRings : 1;
    for (int i = 0; i <= gaps; ++i) {
      const float radius = std::lerp(outer_radius() - margin, inner + margin,
                                     static_cast<float>(i) / static_cast<float>(gaps));
      if (i == gaps && inner == 0) break;
      const int count =
          i == gaps
              ? directions()
              : 6 + static_cast<int>(static_cast<float>(directions()) * radius / outer_radius());
      ForEachOnRing(scene_, {goal, radius, query_.range->metric}, start_.at, count, true, add);
    }
    scene_.ForEachLanding(add);
  }

  // A ball may be nearer on a side that the way to its middle does not pass, as over a wall or a
  // chasm. But none of it is from which that middle can be walked to straight. False if stopped.
  bool TryOtherSides(const SearchLimits& limits) {
    const double known = CostInPlan(scene_);
    const bool is_even = KeepsToCheapest(scene_);
    const float slack = 8 * scene_.surface.tolerance() + 1e-4F * static_cast<float>(known);
    const auto may_beat = [&](float distance) {
      return !scene_.mover.cheap_hops.empty()
                 ? known > 0
                 : (distance + slack) * scene_.mover.lowest_rate < known;
    };
    targets_.clear();
    for (uint32_t g = 0; g <= query_.other_goals.size(); ++g) {
      const Vec goal = frame_.In(GoalOf(query_, g));
      if (!IsOnMap(GoalOf(query_, g)) ||
          !may_beat(std::max(PlanDistance(start_.at, goal) - outer_radius(), 0.0F)))
        continue;
      if (scene_.workspace.ShouldStop()) return false;
      const auto add = [&](Spot spot) {
        if (MayReach(spot) && IsInRange(spot.at, goal) &&
            may_beat(PlanDistance(start_.at, spot.at)) &&
            !(is_even && Walk(scene_, spot, goal).arrived)) {
          targets_.push_back({spot, g});
        }
      };
      ForEachOnRing(scene_, {goal, outer_radius() * (1 - 1.0F / 128)}, start_.at, directions(),
                    true, add);
      scene_.ForEachLanding(add);
    }
    if (targets_.empty()) return true;
    const absl::InlinedVector<Step, 32> first(steps_.begin(), steps_.end());
    const uint32_t first_goal = goal_;
    const double bound = known + outer_radius() / 64 * scene_.mover.lowest_rate;
    const MeshWay way =
        FindMeshWay(stage_, plan_.attempts(), start_, {limits.max_expansions, bound}, nullptr);
    if (way.result.end != SearchEnd::kGoal || !CutAtBall() || CostInPlan(scene_) >= known) {
      steps_.assign(first.begin(), first.end());
      goal_ = first_goal;
    }
    return way.result.end != SearchEnd::kStopped;
  }

  // As CutAtBall, for the goal that the path heads for.
  bool CutAtRange() {
    const Vec goal = frame_.In(GoalOf(query_, goal_));
    return CutStepsWhere(scene_, Bounds{goal, goal}.Grown(Vec{1, 1, 1} * outer_radius()),
                         outer_radius() / 16, [&](Vec point) { return IsInRange(point, goal); });
  }

  // Ends the path where it first comes in range of a goal, if it does, and notes of which.
  bool CutAtBall() {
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
        CutSteps(scene_, i, walked ? first : 1);
        return true;
      }
    }
    return false;
  }

  const Stage& stage_;
  Scene& scene_;
  const Regions& regions_;
  const PathQuery& query_;
  const PathPlan& plan_;
  Path& path_;
  const Frame& frame_;
  std::vector<Target>& targets_;
  std::vector<Step>& steps_;
  Spot start_;
  Spot nearest_;
  float lift_ = 0;
  uint32_t goal_ = 0;
  bool ranged_ = false;
  bool searched_ = false;  // Then scratch.numbers holds the polygons that can be reached, sorted.
};

}  // namespace

absl::Status AnswerOnMesh(const Stage& stage, const PathQuery& query, Path& path) {
  PathPlan plan;
  JERBOA_RETURN_IF_ERROR(PlanOnMesh(query, stage.aids.traits(), plan));
  if (stage.hazards != nullptr) {
    // An end inside one is blocked, even if there would be no way without it.
    stage.hazards->NoteNear(query.start, query.snap_radius);
    for (size_t g = 0; g <= query.other_goals.size() && !HasRange(query); ++g)
      stage.hazards->NoteNear(GoalOf(query, g), query.snap_radius);
    stage.CutHazards();
  }
  do {
    path.Clear();
    path.solver = plan.solver;
    MeshGround ground(stage, query, plan, path);
    JERBOA_RETURN_IF_ERROR(PathFinder(ground, query, stage.scene.workspace, path).Run());
  } while (stage.CutHazards());
  return absl::OkStatus();
}

}  // namespace jerboa::navmesh
