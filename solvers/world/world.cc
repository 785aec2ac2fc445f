#include "solvers/world.h"

#include <array>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/random.h"
#include "base/serial.h"
#include "base/status_macros.h"
#include "base/vector.h"
#include "maps/warp.h"
#include "solvers/world/planner.h"
#include "solvers/world/query_checks.h"
#include "solvers/world/route/legs.h"
#include "solvers/world/route/route_memo.h"

namespace jerboa {
namespace {

constexpr size_t kMaxPatchIdBytes = 256;

absl::Status CheckPatchForm(const Patch& patch) {
  if (patch.id.empty() || patch.id.size() > kMaxPatchIdBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("its id must have 1 to ", kMaxPatchIdBytes, " bytes"));
  }
  JERBOA_RETURN_IF_ERROR(CheckAmount(patch.cost, "cost"));
  if (patch.min) JERBOA_RETURN_IF_ERROR(CheckPoint(*patch.min, "min"));
  if (patch.max) JERBOA_RETURN_IF_ERROR(CheckPoint(*patch.max, "max"));
  return absl::OkStatus();
}

struct ReusedReach final : Workspace::Part {
  size_t Bytes() const override {
    return result.costs.capacity() * (sizeof(Point) + sizeof(double));
  }

  ReachResult result;
};

}  // namespace

World::World(PatchSet patches) : patches_(std::move(patches)), serial_(NextSerial()) {}

World::~World() { delete route_memo_; }

std::shared_ptr<const MapExits> WorldInfo::NoExits() {
  static const auto none = std::make_shared<const MapExits>();
  return none;
}

RouteMemo& World::route_memo() const {
  if (RouteMemo* none = nullptr; route_memo_ == nullptr) {
    auto made = std::make_unique<RouteMemo>();
    if (route_memo_.compare_exchange_strong(none, made.get())) return *made.release();
  }
  return *route_memo_;
}

absl::Status World::FindPath(const PathQuery& query, Workspace& workspace, Path& path) const {
  path.Clear();
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  return Answer(query, workspace, path);
}

absl::Status World::PlanPath(const PathQuery& query, PathPlan& plan) const {
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  JERBOA_RETURN_IF_ERROR(Answer(query, plan));
  // A request only names its crowd.
  plan.cacheable = plan.cacheable && query.crowd == nullptr;
  return absl::OkStatus();
}

absl::StatusOr<RayResult> World::Raycast(const RayQuery& query, Workspace& workspace) const {
  JERBOA_RETURN_IF_ERROR(CheckEnds(query.start, query.goal));
  return Answer(query, workspace);
}

absl::StatusOr<PointResult> World::NearestWalkable(const NearestQuery& query,
                                                   Workspace& workspace) const {
  JERBOA_RETURN_IF_ERROR(CheckPoint(query.point, "point"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.radius, "radius"));
  return Answer(query, workspace);
}

absl::StatusOr<PointResult> World::RandomPoint(const RandomPointQuery& query,
                                               Workspace& workspace) const {
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  return query.max_cost > 0 ? DrawFromReach(query, workspace) : Answer(query, workspace);
}

absl::StatusOr<PointResult> World::DrawFromReach(const RandomPointQuery& query,
                                                 Workspace& workspace) const {
  if (info().kind == MapKind::kVenue) return NotOffered("RandomPoint's max_cost");
  ReachResult& reach = workspace.Get<ReusedReach>().result;
  JERBOA_RETURN_IF_ERROR(Reach(
      {query.center, query.max_cost, query.profile, query.avoid, query.crowd}, workspace, reach));
  if (reach.outcome != Outcome::kFound) return PointResult{reach.outcome};
  if (query.radius > 0) {
    std::erase_if(reach.points, [&, center = AsMeasured(query.center)](const Point& point) {
      return Distance(AsMeasured(point), center) > query.radius * (1 + 1e-7);
    });
  }
  if (reach.points.empty()) return PointResult{};
  uint64_t random = query.seed;
  return PointResult{Outcome::kFound, reach.points[SplitMix(random) % reach.points.size()]};
}

absl::Status World::Reach(const ReachQuery& query, Workspace& workspace,
                          ReachResult& result) const {
  result.outcome = Outcome::kFound;
  result.points.clear();
  result.costs.clear();
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  return Answer(query, workspace, result);
}

absl::Status World::Flee(const FleeQuery& query, Workspace& workspace, Path& path) const {
  path.Clear();
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  return Answer(query, workspace, path);
}

absl::Status World::Surround(const SurroundQuery& query, Workspace& workspace,
                             std::vector<Path>& paths) const {
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  paths.resize(query.movers.size());
  for (Path& path : paths) path.Clear();
  return Answer(query, workspace, paths);
}

absl::Status World::GetCosts(const CostsQuery& query, Workspace& workspace,
                             std::vector<double>& costs) const {
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  costs.assign(query.sources.size() * query.targets.size(), -1);
  return Answer(query, workspace, costs);
}

absl::StatusOr<CheckPathResult> World::CheckPath(const CheckPathQuery& query,
                                                 Workspace& workspace) const {
  if (query.points.empty()) return absl::InvalidArgumentError("the path has no points");
  JERBOA_RETURN_IF_ERROR(CheckPoints(query.points, "the path"));
  JERBOA_RETURN_IF_ERROR(CheckCount(query.has.size(), 0, kMaxWords, "words in has"));
  for (const LinkUse& link : query.links) {
    if (link.segment >= query.points.size() - 1) {
      return absl::InvalidArgumentError(
          absl::StrCat("links names segment ", link.segment, ", which the path does not have"));
    }
  }
  return Answer(query, workspace);
}

absl::StatusOr<SlideResult> World::Slide(const SlideQuery& query, Workspace& workspace) const {
  JERBOA_RETURN_IF_ERROR(CheckEnds(query.start, query.goal));
  return Answer(query, workspace);
}

absl::StatusOr<FlowField> World::GetFlowField(const FlowQuery& query, Workspace& workspace) const {
  JERBOA_RETURN_IF_ERROR(CheckList(query.goals, 1, kMaxGoals, "goals"));
  return Answer(query, workspace);
}

absl::StatusOr<Route> World::FindRoute(const RouteQuery& query, Workspace& workspace) const {
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  if (!query.start.map.empty() || !query.goal.map.empty())
    return absl::InvalidArgumentError("an end names a map, but a World knows of no other");
  return Answer(query, workspace);
}

absl::StatusOr<std::shared_ptr<const World>> World::Change(std::span<const std::string> remove,
                                                           std::vector<Patch> add) const {
  absl::flat_hash_set<std::string_view, std::hash<std::string_view>, std::equal_to<>> ids;
  for (const Patch& patch : add) {
    Checkpoint();
    absl::Status status = CheckPatchForm(patch);
    const bool shuts_warp = patch == Patch{.id = patch.id, .feature = patch.feature} &&
                            info().exits->HasWarp(patch.feature);
    if (status.ok() && !shuts_warp) status = CheckPatch(patch);
    if (status.ok() && !ids.insert(patch.id).second) {
      status = absl::InvalidArgumentError("its id is used twice in one change");
    }
    if (!status.ok()) {
      return absl::Status(
          status.code(),
          absl::StrCat("patch \"", patch.id.substr(0, kMaxPatchIdBytes), "\": ", status.message()));
    }
  }
  std::vector<PatchSet::Entry> touched;
  PatchSet changed = patches_.Change(remove, std::move(add), touched);
  return Overlay(std::move(changed), touched);
}

std::shared_ptr<const World> World::Under(const PatchSet& patches) const {
  return Overlay(patches, patches_.DifferenceFrom(patches));
}

absl::Status World::BuildIndex(const IndexBudget& /*budget*/) const {
  return absl::UnimplementedError(absl::StrCat("a ", NameOf(info().kind), " has no index"));
}

absl::StatusOr<std::string> World::SaveIndex() const {
  return absl::UnimplementedError(absl::StrCat("a ", NameOf(info().kind), " saves no index"));
}

absl::Status World::RestoreIndex(std::string_view /*saved*/, const IndexBudget& /*budget*/) const {
  return absl::UnimplementedError(absl::StrCat("a ", NameOf(info().kind), " restores no index"));
}

absl::Status World::NotOffered(const char* call) const {
  return absl::InvalidArgumentError(
      absl::StrCat(call, " is not offered on a ", NameOf(info().kind), " map"));
}

absl::Status World::Answer(const PathQuery&, Workspace&, Path&) const {
  return NotOffered("FindPath");
}
absl::Status World::Answer(const PathQuery&, PathPlan&) const { return NotOffered("FindPath"); }
absl::StatusOr<RayResult> World::Answer(const RayQuery&, Workspace&) const {
  return NotOffered("Raycast");
}
absl::StatusOr<PointResult> World::Answer(const NearestQuery&, Workspace&) const {
  return NotOffered("NearestWalkable");
}
absl::StatusOr<PointResult> World::Answer(const RandomPointQuery&, Workspace&) const {
  return NotOffered("RandomPoint");
}
absl::StatusOr<CheckPathResult> World::Answer(const CheckPathQuery&, Workspace&) const {
  return NotOffered("CheckPath");
}
absl::StatusOr<SlideResult> World::Answer(const SlideQuery&, Workspace&) const {
  return NotOffered("Slide");
}
absl::StatusOr<FlowField> World::Answer(const FlowQuery&, Workspace&) const {
  return NotOffered("GetFlowField");
}
absl::StatusOr<Route> World::Answer(const RouteQuery& query, Workspace& workspace) const {
  return RouteByPath(*this, query, workspace);
}
absl::Status World::Answer(const ReachQuery&, Workspace&, ReachResult&) const {
  return NotOffered("Reach");
}
absl::Status World::Answer(const FleeQuery&, Workspace&, Path&) const { return NotOffered("Flee"); }
absl::Status World::Answer(const SurroundQuery&, Workspace&, std::span<Path>) const {
  return NotOffered("Surround");
}
absl::Status World::Answer(const CostsQuery&, Workspace&, std::span<double>) const {
  return NotOffered("GetCosts");
}

const char* NameOf(MapKind kind) {
  static constexpr std::array kNames = {"grid", "navmesh", "graph", "venue"};
  return kNames.at(static_cast<size_t>(kind) - 1);
}

const char* NameOf(Solver solver) {
  static constexpr std::array kNames = {
      "auto",  "dijkstra", "bfs",           "greedy",      "astar",
      "jps",   "jps-bit",  "jps-bit-prune", "jps-bit-pre", "jps-bit-prune-pre",
      "index", "hpa",      "any-angle"};
  return kNames.at(static_cast<size_t>(solver));
}

}  // namespace jerboa
