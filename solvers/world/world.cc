#include "solvers/world.h"

#include <array>
#include <atomic>
#include <cmath>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"

namespace jerboa {
namespace {

constexpr size_t kMaxPatchIdBytes = 256;

[[gnu::noinline]] absl::Status NotFinite(const char* name) {
  return absl::InvalidArgumentError(absl::StrCat(name, " has a coordinate that is not finite"));
}

// Inline, as many queries take only tens of nanoseconds. Zero times a number is zero if it is
// finite.
inline absl::Status CheckPoint(const Point& point, const char* name) {
  return point.x * 0 + point.y * 0 + point.z * 0 == 0 ? absl::OkStatus() : NotFinite(name);
}

absl::Status CheckPoints(std::span<const Point> points, const char* name) {
  for (const Point& point : points) JERBOA_RETURN_IF_ERROR(CheckPoint(point, name));
  return absl::OkStatus();
}

inline absl::Status CheckEnds(const Point& start, const Point& goal) {
  JERBOA_RETURN_IF_ERROR(CheckPoint(start, "start"));
  return CheckPoint(goal, "goal");
}

[[gnu::noinline]] absl::Status BadAmount(double amount, const char* name) {
  return absl::InvalidArgumentError(
      absl::StrCat(name, " must be finite and not negative, but is ", amount));
}

inline absl::Status CheckAmount(double amount, const char* name) {
  return amount >= 0 && std::isfinite(amount) ? absl::OkStatus() : BadAmount(amount, name);
}

absl::Status CheckGoalCount(size_t count) {
  if (count >= 1 && count <= kMaxGoals) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("a query takes 1 to ", kMaxGoals, " goals, not ", count));
}

absl::Status CheckPathNumbers(const PathQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckEnds(query.start, query.goal));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.snap_radius, "snap_radius"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.max_cost, "max_cost"));
  JERBOA_RETURN_IF_ERROR(CheckGoalCount(query.other_goals.size() + 1));
  JERBOA_RETURN_IF_ERROR(CheckPoints(query.other_goals, "other_goals"));
  if (query.range) {
    JERBOA_RETURN_IF_ERROR(CheckAmount(query.range->min, "range.min"));
    JERBOA_RETURN_IF_ERROR(CheckAmount(query.range->max, "range.max"));
    if (query.range->min > query.range->max) {
      return absl::InvalidArgumentError("range.min is above range.max");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckPatchForm(const Patch& patch) {
  if (patch.id.empty() || patch.id.size() > kMaxPatchIdBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("its id must have 1 to ", kMaxPatchIdBytes, " bytes"));
  }
  if (patch.min) JERBOA_RETURN_IF_ERROR(CheckPoint(*patch.min, "min"));
  if (patch.max) JERBOA_RETURN_IF_ERROR(CheckPoint(*patch.max, "max"));
  return absl::OkStatus();
}

uint64_t NextSerial() {
  static std::atomic<uint64_t> next = 1;
  return next.fetch_add(1, std::memory_order_relaxed);
}

}  // namespace

World::World(PatchSet patches) : patches_(std::move(patches)), serial_(NextSerial()) {}

absl::Status World::FindPath(const PathQuery& query, Workspace& workspace, Path& path) const {
  path.Clear();
  JERBOA_RETURN_IF_ERROR(CheckPathNumbers(query));
  return Answer(query, workspace, path);
}

absl::Status World::PlanPath(const PathQuery& query, PathPlan& plan) const {
  JERBOA_RETURN_IF_ERROR(CheckPathNumbers(query));
  return Answer(query, plan);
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
  JERBOA_RETURN_IF_ERROR(CheckPoint(query.center, "center"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.radius, "radius"));
  return Answer(query, workspace);
}

absl::StatusOr<CheckPathResult> World::CheckPath(const CheckPathQuery& query,
                                                 Workspace& workspace) const {
  if (query.points.empty()) return absl::InvalidArgumentError("the path has no points");
  JERBOA_RETURN_IF_ERROR(CheckPoints(query.points, "the path"));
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
  JERBOA_RETURN_IF_ERROR(CheckGoalCount(query.goals.size()));
  JERBOA_RETURN_IF_ERROR(CheckPoints(query.goals, "goals"));
  return Answer(query, workspace);
}

absl::StatusOr<Route> World::FindRoute(const RouteQuery& query, Workspace& workspace) const {
  JERBOA_RETURN_IF_ERROR(CheckEnds({query.start.x, query.start.y}, {query.goal.x, query.goal.y}));
  return Answer(query, workspace);
}

absl::StatusOr<std::shared_ptr<const World>> World::Change(std::span<const std::string> remove,
                                                           std::vector<Patch> add) const {
  absl::flat_hash_set<std::string_view, std::hash<std::string_view>, std::equal_to<>> ids;
  for (const Patch& patch : add) {
    Checkpoint();
    absl::Status status = CheckPatchForm(patch);
    if (status.ok()) status = CheckPatch(patch);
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
absl::StatusOr<Route> World::Answer(const RouteQuery&, Workspace&) const {
  return NotOffered("FindRoute");
}

const char* NameOf(MapKind kind) {
  static constexpr std::array kNames = {"grid", "navmesh", "graph", "venue"};
  return kNames.at(static_cast<size_t>(kind) - 1);
}

const char* NameOf(Solver solver) {
  static constexpr std::array kNames = {
      "auto",  "dijkstra", "bfs",           "greedy",      "astar",
      "jps",   "jps-bit",  "jps-bit-prune", "jps-bit-pre", "jps-bit-prune-pre",
      "index", "hpa"};
  return kNames.at(static_cast<size_t>(solver));
}

}  // namespace jerboa
