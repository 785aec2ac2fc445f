// Follows a plan on a mesh.

#include <algorithm>
#include <utility>

#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/mesh_look_up.h"
#include "solvers/surface/mesh/mesh_queries.h"
#include "solvers/surface/mesh/rings.h"
#include "solvers/surface/mesh/shortest_search.h"
#include "solvers/surface/mesh/terrain_search.h"
#include "solvers/world/mesh/mesh_answers.h"

namespace jerboa::navmesh {
namespace {

class WayFinder {
 public:
  WayFinder(const Stage& stage, Spot start, const SearchLimits& limits, std::vector<Point>* trace)
      : stage_(stage), scene_(stage.scene), start_(start), limits_(limits), trace_(trace) {}

  MeshWay Follow(std::span<const Attempt> attempts) && {
    for (const Attempt& attempt : attempts) {
      way_.solver = attempt.solver;
      way_.note = attempt.note;
      if (attempt.solver == Solver::kAStar) {
        TakeCorridor();
        return way_;
      }
      if (attempt.solver == Solver::kIndex) {
        Take(LookUpWay(scene_, *stage_.aids.index.get(), start_));
      } else if (attempt.max_expansions > 0) {
        TakeShortest(attempt.max_expansions);
      } else {
        SearchInFull();
      }
      if (way_.result.end == SearchEnd::kGoal || way_.result.end == SearchEnd::kStopped ||
          too_dear_)
        break;
    }
    if (too_dear_ && limits_.keep_best) TakeCorridor();
    if (way_.found && way_.node != kNone) {
      way_.solver = Solver::kAStar;
      way_.note = "a limit ended the search for the shortest way";
    } else if (way_.found && !KeepsToCheapest(scene_)) {
      BendAtBorders();
    }
    return way_;
  }

 private:
  // `max_expansions` counts polygons, of each of which a search for the shortest meets a few cones.
  static constexpr uint64_t kConesForAPolygon = 16;

  bool is_limited() const { return limits_.max_expansions != SearchLimits().max_expansions; }
  uint64_t most_expansions() const {
    return is_limited() ? kConesForAPolygon * std::min<uint64_t>(limits_.max_expansions, 1ULL << 40)
                        : limits_.max_expansions;
  }

  void Take(const Corridor& found) {
    static_cast<Corridor&>(way_) = found;
    way_.found = found.result.end == SearchEnd::kGoal;
  }

  void TakeCorridor() {
    if (trace_ != nullptr) trace_->clear();
    Take(SearchCorridor(scene_, start_, limits_, trace_));
    way_.found = way_.node != kNone;
    if (way_.found) PullString(scene_, start_, way_.node, way_.end.spot.at);
  }

  // Many near goals are in plain view, and then need no cones.
  bool GoStraight() {
    const std::span<const Target> targets = scene_.scratch.targets;
    if (targets.size() > 1 || !scene_.mover.cheap_hops.empty() ||
        !WalkCorridor(scene_, start_, targets[0].spot.at))
      return false;
    StringPuller puller(scene_, start_.at);
    puller.Follow(start_, scene_.scratch.corridor, targets[0].spot.at);
    puller.Thin();
    Take({{SearchEnd::kGoal}, kNone, targets[0]});
    return true;
  }

  void TakeShortest(uint64_t max_expansions) {
    if (trace_ != nullptr) trace_->clear();
    if (!std::exchange(tried_straight_, true) && GoStraight()) return;
    Target end;
    const auto take = [&](const Target& target) {
      end = target;
      return false;
    };
    auto [result, pruned] = SearchShortest(scene_, stage_.aids.corners, start_,
                                           {max_expansions, limits_.max_cost}, take, trace_);
    too_dear_ = result.end == SearchEnd::kExhausted && pruned;
    if (result.end == SearchEnd::kExhausted) result.end = SearchEnd::kLimit;
    Take({result, kNone, end});
  }

  // The corridor search is far the quicker to find that there is no way, and the safety net if the
  // cones outgrow the workspace.
  void SearchInFull() {
    constexpr uint64_t kBeforeDoubt = 512;
    if (!is_limited()) {
      TakeShortest(scene_.is_changed() ? kBeforeDoubt : most_expansions());
      if (way_.result.end != SearchEnd::kLimit || too_dear_) return;
    }
    TakeCorridor();
    if (way_.result.end != SearchEnd::kGoal) return;
    const MeshWay corridor = way_;
    if (is_limited() || scene_.is_changed()) {
      std::swap(scene_.scratch.steps, scene_.scratch.spare_steps);
      std::vector<Point>* const trace = std::exchange(trace_, is_limited() ? nullptr : trace_);
      TakeShortest(most_expansions());
      trace_ = trace;
      if (is_limited()) way_.result.expanded = corridor.result.expanded;
      if (way_.result.end != SearchEnd::kLimit || too_dear_) return;
      std::swap(scene_.scratch.steps, scene_.scratch.spare_steps);
    }
    way_ = corridor;
  }

  void BendAtBorders() {
    const double known = CostInPlan(scene_);
    scene_.scratch.spare_steps = scene_.scratch.steps;
    const Corridor bent = SearchTerrain(scene_, start_, known, most_expansions());
    way_.solver = Solver::kAnyAngle;
    way_.note = "terrain on the way";
    if (bent.result.end == SearchEnd::kStopped) return Take(bent);
    if (bent.result.end != SearchEnd::kGoal) return;
    if (CostInPlan(scene_) < known) {
      way_.end = bent.end;
    } else {
      std::swap(scene_.scratch.steps, scene_.scratch.spare_steps);
    }
  }

  const Stage& stage_;
  Scene& scene_;
  const Spot start_;
  const SearchLimits& limits_;
  std::vector<Point>* trace_;
  MeshWay way_;
  bool tried_straight_ = false;
  bool too_dear_ = false;  // No way is within max_cost.
};

}  // namespace

MeshAids::MeshAids(const MeshTopology& bare) : regions(bare), corners(bare) {
  constexpr float kNearPolygons = 8;
  double sum = 0;
  for (uint32_t p = 0; p < bare.surface.polygon_count(); ++p) {
    const Bounds& box = bare.surface.grid().box(p);
    sum += PlanDistance(box.min, box.max);
  }
  near = kNearPolygons * static_cast<float>(sum / bare.surface.polygon_count());
}

float Sight::FirstHit(Vec from, Vec to) const {
  const SightLine line(from, to, mesh.surfaces[0].tolerance());
  float hit = mesh.occluders->FirstHit(line);
  for (const Bounds& screen : screens) hit = std::min(hit, line.Hit(screen));
  return hit;
}

bool Sight::IsInRange(Vec point, float lift, Vec target, const GoalRange& range) const {
  const float distance = Ring{target, 0, range.metric}.DistanceTo(point);
  // A range with no width to speak of is given some.
  const float tolerance = mesh.surfaces[0].tolerance();
  const double slack = std::clamp(2 * tolerance - (range.max - range.min), 0.0, 2.0 * tolerance);
  return distance >= range.min - slack && distance <= range.max + slack &&
         (!range.needs_sight || FirstHit(point + Vec{0, lift, 0}, target) == kInfinity);
}

MeshWay FindMeshWay(const Stage& stage, std::span<const Attempt> attempts, Spot start,
                    const SearchLimits& limits, std::vector<Point>* trace) {
  return WayFinder(stage, start, limits, trace).Follow(attempts);
}

double CostOfStep(const Scene& scene, size_t i) {
  const std::vector<Step>& steps = scene.scratch.steps;
  if (steps[i].hop != kNone) return scene.mover.CostOf(scene.surface.hops()[steps[i].hop]);
  return Distance(scene.mesh.frame.Out(steps[i - 1].at), scene.mesh.frame.Out(steps[i].at)) *
         steps[i].rate;
}

double CostOfSteps(const Scene& scene) {
  double cost = 0;
  for (size_t i = 1; i < scene.scratch.steps.size(); ++i) cost += CostOfStep(scene, i);
  return cost;
}

void WriteSteps(const Scene& scene, Shape shape, Path& path) {
  path.cost = CostOfSteps(scene);
  if (shape == Shape::kCostOnly) return;
  for (const Step& step : scene.scratch.steps) {
    if (step.hop != kNone)
      path.links.push_back(
          {static_cast<uint32_t>(path.points.size() - 1), scene.surface.hops()[step.hop].link->id});
    path.points.push_back(scene.mesh.frame.Out(step.at));
  }
}

}  // namespace jerboa::navmesh
