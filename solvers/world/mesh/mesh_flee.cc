// Flee on a mesh.

#include <algorithm>
#include <cmath>

#include "base/status_macros.h"
#include "solvers/queries/board.h"
#include "solvers/queries/find_path.h"
#include "solvers/surface/mesh/rings.h"
#include "solvers/world/mesh/mesh_answers.h"

namespace jerboa::navmesh {
namespace {

class MeshFleer {
 public:
  MeshFleer(const Stage& stage, const FleeQuery& query, Path& path)
      : stage_(stage),
        scene_(stage.scene),
        query_(query),
        path_(path),
        distance_(static_cast<float>(std::min(query.distance, 1e9))) {
    for (const Point& threat : query.threats) threats_.push_back(scene_.mesh.frame.In(threat));
  }

  absl::Status Run() {
    path_.solver = Solver::kAnyAngle;
    stage_.hazards->NoteNear(query_.start, 0);
    stage_.CutHazards();
    if (const Spot start = stage_.Stand(query_.start)) KeepClear(start.at);
    MeshWay way;
    do {
      start_ = stage_.Stand(query_.start);
      if (!start_) {
        path_.outcome = scene_.Refusal(scene_.mesh.frame.In(query_.start), Outcome::kStartBlocked);
        return absl::OkStatus();
      }
      way = FindSafety();
      if (way.result.end == SearchEnd::kStopped) return StoppedError();
    } while (way.found && stage_.NoteHazards() && stage_.CutHazards());
    path_.expanded = way.result.expanded;
    if (!way.found || CostOfSteps(scene_) > AllowingRounding(OrNoLimit(query_.max_cost)))
      return GoFarthest();
    path_.outcome = Outcome::kFound;
    WriteSteps(scene_, query_.shape, path_);
    return absl::OkStatus();
  }

 private:
  static constexpr int kDirections = 48;

  float NearestThreat(Vec point) const {
    float least = kInfinity;
    for (const Vec threat : threats_) least = std::min(least, Dot(point - threat, point - threat));
    return std::sqrt(least);
  }
  bool IsSafe(Vec point) const { return NearestThreat(point) >= distance_; }

  // Walls off each threat's clearance, with a side square to the start, which may be on it.
  void KeepClear(Vec start) {
    const float tolerance = scene_.surface.tolerance();
    for (const Vec threat : threats_) {
      const float radius = std::min(static_cast<float>(std::min(query_.clearance, 1e9)),
                                    PlanDistance(threat, start) - 4 * tolerance);
      if (radius <= 16 * tolerance) continue;
      stage_.hazards->Cut(Blot::OfDisc(threat, radius, radius, 16, scene_.surface,
                                       std::atan2(start.z - threat.z, start.x - threat.x)));
    }
  }

  MeshWay FindSafety() {
    const Regions& regions = stage_.aids.regions;
    scene_.scratch.reachable.Reset(regions.crossings(),
                                   regions.Of(scene_.ground.WholeOf(start_.polygon)));
    std::vector<Target>& targets = scene_.scratch.targets;
    targets.clear();
    const auto add = [&](Spot spot) {
      if (IsSafe(spot.at) &&
          scene_.scratch.reachable.Contains(regions.Of(scene_.ground.WholeOf(spot.polygon))))
        targets.push_back({spot});
    };
    add(start_);
    const float margin = distance_ / 128;
    if (targets.empty()) {
      for (const Vec threat : threats_) {
        Checkpoint();
        ForEachOnRing(scene_, {threat, distance_ + margin}, start_.at, kDirections, true, add);
      }
      scene_.ForEachLanding(add);
    }
    if (targets.empty()) return {};
    const double most = OrNoLimit(query_.max_cost) + 2 * margin * scene_.mover.lowest_rate;
    const MeshWay way = FindMeshWay(stage_, std::array{Attempt{Solver::kAnyAngle}}, start_,
                                    {.max_cost = most}, nullptr);
    const Bounds anywhere{Bounds::Everywhere(-1), Bounds::Everywhere(1)};
    if (way.found)
      CutStepsWhere(scene_, anywhere, distance_ / 16, [&](Vec point) { return IsSafe(point); });
    return way;
  }

  // Among rings round the start, the corners of polygons, and the landings of links.
  absl::Status GoFarthest() {
    constexpr int kRings = 12;
    const Bounds& all = scene_.surface.bounds();
    float farthest = 0;
    for (const Vec threat : threats_) farthest = std::max(farthest, Distance(threat, start_.at));
    const auto reach = static_cast<float>(
        std::min<double>({OrNoLimit(query_.max_cost) / scene_.mover.lowest_rate * 0.999,
                          farthest + distance_, Distance(all.min, all.max)}));
    const float here = NearestThreat(start_.at);
    std::vector<Point> points = {scene_.mesh.frame.Out(start_.at)};
    const auto add = [&](Spot spot) {
      if (NearestThreat(spot.at) > here)
        points.push_back(scene_.mesh.frame.Out(scene_.Settle(spot).at));
    };
    for (int i = 1; i <= kRings; ++i)
      ForEachOnRing(scene_, {start_.at, reach * static_cast<float>(i) / kRings},
                    start_.at * 2 - threats_[0], 4 * i + 4, true, add);
    size_t visited = 0;
    scene_.ground.ForEachNear(Bounds{start_.at, start_.at}.Grown(Vec{1, 1, 1} * reach),
                              [&](uint32_t polygon) {
                                if (++visited % 256 == 0) CheckpointIfFull(points, 4096);
                                for (const Vec corner : scene_.ground.corners(polygon)) {
                                  if (scene_.IsOpen(polygon))
                                    add({polygon, scene_.ground.Closest(polygon, corner)});
                                }
                              });
    scene_.ForEachLanding(add);

    std::vector<double> costs(points.size());
    JERBOA_RETURN_IF_ERROR(FindMeshCosts(stage_, query_.start, points, OrNoLimit(query_.max_cost),
                                         points.size(), costs));
    const auto gap_at = [&](size_t i) {
      return std::min(NearestThreat(scene_.mesh.frame.In(points[i])), distance_);
    };
    size_t best = 0;
    for (size_t i = 1; i < points.size(); ++i) {
      if (costs[i] != kNowhere &&
          std::pair(gap_at(i), -costs[i]) > std::pair(gap_at(best), -costs[best]))
        best = i;
    }
    JERBOA_RETURN_IF_ERROR(AnswerOnMesh(
        stage_, {.start = query_.start, .goal = points[best], .shape = query_.shape}, path_));
    if (path_.outcome == Outcome::kFound && gap_at(best) < distance_)
      path_.outcome = Outcome::kPartial;
    return absl::OkStatus();
  }

  const Stage& stage_;
  Scene& scene_;
  const FleeQuery& query_;
  Path& path_;
  const float distance_;
  absl::InlinedVector<Vec, 8> threats_;
  Spot start_;
};

}  // namespace

absl::Status AnswerOnMesh(const Stage& stage, const FleeQuery& query, Path& path) {
  return MeshFleer(stage, query, path).Run();
}

}  // namespace jerboa::navmesh
