#pragma once

#include "absl/status/status.h"
#include "base/published.h"
#include "solvers/map_view.h"
#include "solvers/path_query.h"
#include "solvers/queries/own_ends.h"
#include "solvers/surface/mesh/corridor_search.h"
#include "solvers/surface/mesh/mesh_index.h"
#include "solvers/surface/mesh/scene.h"
#include "solvers/world.h"
#include "solvers/world/mesh/hazards.h"
#include "solvers/world/planner.h"

// A mesh world's longer answers.

namespace jerboa::navmesh {

// What is worked out on the bare map for the movers that it leads the same ways.
struct MeshAids {
  explicit MeshAids(const MeshTopology& bare);

  // Long labels, which open ground has, take longer to read than a short search.
  MeshTraits traits() const {
    constexpr size_t kLongLabel = 128;
    const MeshIndex* const built = index.get();
    return {built != nullptr, built != nullptr && built->mean_label() > kLongLabel ? near : 0};
  }

  const Regions regions;  // With every door open.
  const MeshCorners corners;
  float near = 0;  // MeshTraits::near.
  Published<MeshIndex> index;
};

// What stops sight: the level, and an instance's boxes and shut doors.
struct Sight {
  // As SightLine::Hit. There must be a level.
  float FirstHit(Vec from, Vec to) const;
  // Whether a point is in range of a target. If that needs sight, it is from `lift` above the
  // point.
  bool IsInRange(Vec point, float lift, Vec target, const GoalRange& range) const;

  const NavMesh& mesh;
  std::span<const Bounds> screens;
};

// What one query is answered from.
struct Stage {
  Spot Stand(const Point& point) const { return scene.Stand(scene.mesh.frame.In(point)); }
  // How far a point that a mover was given at is above its ground.
  float LiftOf(const Point& point, Spot ground) const {
    return std::clamp(scene.mesh.frame.In(point).y - ground.at.y, 0.0F,
                      scene.surface.body().height);
  }
  // Whether scratch.steps meet an area or a body that is not yet cut into the ground.
  bool NoteHazards() const { return hazards != nullptr && hazards->NoteOnWay(); }
  // Cuts those. If there were any, spots are void, and the search must be made again.
  bool CutHazards() const {
    return hazards != nullptr && hazards->CutDue() && !hazards->out_of_memory();
  }

  Scene& scene;
  const MeshAids& aids;
  Sight sight;
  Hazards* hazards = nullptr;
};

struct MeshWay : Corridor {
  bool found = false;  // Whether scratch.steps hold a way.
  Solver solver = Solver::kAnyAngle;
  const char* note = "";
};

// The cheapest way to one of scratch.targets, as the plan has it. After kExhausted, the scene's
// nodes are all the polygons that can be reached.
MeshWay FindMeshWay(const Stage& stage, std::span<const Attempt> attempts, Spot start,
                    const SearchLimits& limits, std::vector<Point>* trace);

// What step i of scratch.steps costs, and all of them, by their lengths in the map.
double CostOfStep(const Scene& scene, size_t i);
double CostOfSteps(const Scene& scene);
void WriteSteps(const Scene& scene, Shape shape, Path& path);

// World's calls of these names. Results are as World::Answer gets them.
absl::Status AnswerOnMesh(const Stage& stage, const PathQuery& query, Path& path);
absl::Status AnswerOnMesh(const Stage& stage, const CostsQuery& query, std::span<double> costs);
absl::Status AnswerOnMesh(const Stage& stage, const ReachQuery& query, ReachResult& result);
absl::Status AnswerOnMesh(const Stage& stage, const FleeQuery& query, Path& path);
absl::Status AnswerOnMesh(const Stage& stage, const SurroundQuery& query, std::span<Path> paths);

// The cost from `start` to each of `ends`; infinite where there is no way within `max_cost`. Those
// that are dearer than the cheapest `enough` may be infinite too.
absl::Status FindMeshCosts(const Stage& stage, const Point& start, std::span<const Point> ends,
                           double max_cost, size_t enough, std::span<double> costs);

// The mover's polygons from the lowest up, each named for its terrain, then the doors and links.
MapView ViewMesh(const MeshTopology& map, const Regions& regions, const ShutSet& shut);

}  // namespace jerboa::navmesh
