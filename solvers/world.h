#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/map_source.h"
#include "maps/patch_set.h"
#include "solvers/flow_query.h"
#include "solvers/map_view.h"
#include "solvers/path_query.h"
#include "solvers/route_query.h"
#include "solvers/small_queries.h"
#include "solvers/workspace.h"

namespace jerboa {

struct MapExits;
struct PathPlan;
class RouteMemo;

struct WorldInfo {
  // Whether the z of its points means anything.
  bool has_z() const { return kind != MapKind::kGrid || shape.has_floors; }

  MapKind kind = MapKind::kGrid;
  int32_t width = 0;  // In cells; grids only.
  int32_t height = 0;
  std::vector<std::string> profiles;  // The named ones.
  // Those, with "" for the default mover, for which Solver::kAuto is slow enough to be cached.
  std::vector<std::string> slow_profiles;
  MapReport report;
  GridShape shape;  // Grids only.
  // The server's own: MapExits is not installed. Never null.
  std::shared_ptr<const MapExits> exits = NoExits();

  static std::shared_ptr<const MapExits> NoExits();
};

// One version of a map, or one revision of an instance of it, with the solvers that suit it.
//
// A world's answers never change, and any number of threads may call it at once, each with its own
// Workspace. It must be owned by a shared_ptr.
//
// "No path" is an answer, not an error. The errors are INVALID_ARGUMENT (a number that is not
// finite, or a query, option or solver that this map cannot honour), NOT_FOUND (profile, place or
// floor), FAILED_PRECONDITION (Solver::kIndex before BuildIndex), RESOURCE_EXHAUSTED (an answer
// that cannot fit the workspace's cap) and CANCELLED (by Workspace::set_should_stop).
class World : public std::enable_shared_from_this<World> {
 public:
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  virtual ~World();

  // Each checks what holds for every kind of map, and then makes one virtual call.
  absl::Status FindPath(const PathQuery& query, Workspace& workspace, Path& path) const;
  absl::StatusOr<RayResult> Raycast(const RayQuery& query, Workspace& workspace) const;
  absl::StatusOr<PointResult> NearestWalkable(const NearestQuery& query,
                                              Workspace& workspace) const;
  absl::StatusOr<PointResult> RandomPoint(const RandomPointQuery& query,
                                          Workspace& workspace) const;
  absl::StatusOr<CheckPathResult> CheckPath(const CheckPathQuery& query,
                                            Workspace& workspace) const;
  absl::StatusOr<SlideResult> Slide(const SlideQuery& query, Workspace& workspace) const;
  absl::StatusOr<FlowField> GetFlowField(const FlowQuery& query, Workspace& workspace) const;
  absl::StatusOr<Route> FindRoute(const RouteQuery& query, Workspace& workspace) const;
  absl::Status Reach(const ReachQuery& query, Workspace& workspace, ReachResult& result) const;
  absl::Status Flee(const FleeQuery& query, Workspace& workspace, Path& path) const;
  // One path for each mover, in their order.
  absl::Status Surround(const SurroundQuery& query, Workspace& workspace,
                        std::vector<Path>& paths) const;
  // A row for each source, with -1 where there is no way.
  absl::Status GetCosts(const CostsQuery& query, Workspace& workspace,
                        std::vector<double>& costs) const;

  // How FindPath would answer, or why it would not. The server's own: PathPlan is not installed.
  absl::Status PlanPath(const PathQuery& query, PathPlan& plan) const;

  virtual absl::StatusOr<MapView> View(const ViewQuery& query) const = 0;

  // An instance: this world without the patches in `remove`, which need not exist, and with `add`
  // on top. One bad patch fails the whole change. The result shares all that did not change.
  absl::StatusOr<std::shared_ptr<const World>> Change(std::span<const std::string> remove,
                                                      std::vector<Patch> add) const;

  // This world's map under the patches of an instance of another version of it, in time by how they
  // differ from its own. What no longer fits the map is kept, and has no effect; a terrain that is
  // gone is wall.
  std::shared_ptr<const World> Under(const PatchSet& patches) const;

  // Builds whatever makes this map faster at the price of time and memory, and starts using it
  // here and in every instance. Queries may run meanwhile; another BuildIndex may not. Gives
  // UNIMPLEMENTED if there is nothing to build, RESOURCE_EXHAUSTED or CANCELLED by the budget.
  // Parts that were finished by then are kept and used.
  virtual absl::Status BuildIndex(const IndexBudget& budget) const;

  // The bytes of what BuildIndex built, or UNIMPLEMENTED if this map has no index to save.
  virtual absl::StatusOr<std::string> SaveIndex() const;

  // In place of BuildIndex, takes up what SaveIndex gave. The caller vouches that the bytes are
  // undamaged and of the same version of the map. Gives DATA_LOSS if they are not of this release's
  // layout or do not fit the map, RESOURCE_EXHAUSTED by the budget, or UNIMPLEMENTED.
  virtual absl::Status RestoreIndex(std::string_view saved, const IndexBudget& budget) const;

  // Memory held by the index; 0 until there is one.
  virtual size_t IndexBytes() const { return 0; }

  // Memory held by a map, less its index; or by an instance, less all that it shares with its map.
  virtual size_t Bytes() const = 0;

  virtual const WorldInfo& info() const = 0;
  // What routes across maps have worked out on this world. The server's own, and not installed.
  RouteMemo& route_memo() const;
  bool has_route_memo() const { return route_memo_ != nullptr; }

  const PatchSet& patches() const { return patches_; }

  // No other world of this process has had it or will, so it can key a cache.
  uint64_t serial() const { return serial_; }

 protected:
  explicit World(PatchSet patches = {});

  // The defaults refuse the query by name, but a route's is made of a path. Paths and places arrive
  // cleared, and costs as -1.
  virtual absl::Status Answer(const PathQuery& query, Workspace& workspace, Path& path) const;
  virtual absl::StatusOr<RayResult> Answer(const RayQuery& query, Workspace& workspace) const;
  virtual absl::StatusOr<PointResult> Answer(const NearestQuery& query, Workspace& workspace) const;
  virtual absl::StatusOr<PointResult> Answer(const RandomPointQuery& query,
                                             Workspace& workspace) const;
  virtual absl::StatusOr<CheckPathResult> Answer(const CheckPathQuery& query,
                                                 Workspace& workspace) const;
  virtual absl::StatusOr<SlideResult> Answer(const SlideQuery& query, Workspace& workspace) const;
  virtual absl::StatusOr<FlowField> Answer(const FlowQuery& query, Workspace& workspace) const;
  virtual absl::StatusOr<Route> Answer(const RouteQuery& query, Workspace& workspace) const;
  virtual absl::Status Answer(const ReachQuery& query, Workspace& workspace,
                              ReachResult& result) const;
  virtual absl::Status Answer(const FleeQuery& query, Workspace& workspace, Path& path) const;
  virtual absl::Status Answer(const SurroundQuery& query, Workspace& workspace,
                              std::span<Path> paths) const;
  virtual absl::Status Answer(const CostsQuery& query, Workspace& workspace,
                              std::span<double> costs) const;
  virtual absl::Status Answer(const PathQuery& query, PathPlan& plan) const;

  // A query's point, as distances are measured from it.
  virtual Point AsMeasured(const Point& point) const { return point; }

  // Whether this map can take a patch whose id and numbers are sound. The caller adds the id to
  // the message.
  virtual absl::Status CheckPatch(const Patch& patch) const = 0;

  // This world's map under `patches`, which differ from its own by those in `touched`. They may
  // have been checked against another version of the map.
  virtual std::shared_ptr<const World> Overlay(PatchSet patches,
                                               std::span<const PatchSet::Entry> touched) const = 0;

 private:
  absl::Status NotOffered(const char* call) const;
  absl::StatusOr<PointResult> DrawFromReach(const RandomPointQuery& query,
                                            Workspace& workspace) const;

  PatchSet patches_;
  uint64_t serial_;
  mutable std::atomic<RouteMemo*> route_memo_ = nullptr;  // Owned.
};

// "grid", "navmesh", "graph" or "venue".
const char* NameOf(MapKind kind);

// The name on the command line: "auto", "astar", "jps-bit-prune-pre" and so on.
const char* NameOf(Solver solver);

}  // namespace jerboa
