// GetCosts and Reach on a mesh.

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/queries/board.h"
#include "solvers/queries/find_path.h"
#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/shortest_search.h"
#include "solvers/world/mesh/mesh_answers.h"

namespace jerboa::navmesh {
namespace {

constexpr double kCostPending = -1;

// Settles what one search finds soon. A way that meets dearer ground or a hazard is left pending.
absl::Status SpreadCosts(const Stage& stage, Spot start, double max_cost, size_t enough,
                         std::span<double> costs) {
  Scene& scene = stage.scene;
  std::vector<Target>& targets = scene.scratch.targets;
  // About what a path to each would take instead. A bound on the cost bounds the search too.
  const uint64_t budget = max_cost != kNowhere
                              ? SearchLimits().max_expansions
                              : (stage.aids.traits().indexed ? 128 : 2048) * targets.size();
  std::vector<uint32_t>& unsettled = scene.scratch.numbers;
  unsettled.clear();
  size_t left = targets.size();
  const auto take = [&](const Target& target) {
    if (KeepsToCheapest(scene) && !stage.NoteHazards()) {
      costs[target.goal] = CostOfSteps(scene);
      --enough;
    } else {
      unsettled.push_back(target.goal);
    }
    return --left > 0 && enough > 0;
  };
  const SearchEnd end =
      SearchShortest(scene, stage.aids.corners, start, {budget, max_cost}, take).result.end;
  if (end == SearchEnd::kStopped) return StoppedError();
  if (end == SearchEnd::kLimit) return absl::OkStatus();
  std::ranges::replace(costs, kCostPending, kNowhere);
  for (const uint32_t number : unsettled) costs[number] = kCostPending;
  return absl::OkStatus();
}

// The discs that hold all that is within `max_cost`: round the start, and round where links land.
std::vector<std::pair<Vec, float>> DiscsInReach(const Scene& scene, Vec start, double max_cost) {
  const float rate = scene.mover.lowest_rate;
  std::vector<std::pair<Vec, float>> discs;
  std::map<uint32_t, double> left;  // By hop.
  std::multimap<double, Vec, std::greater<>> waiting = {{max_cost, start}};
  while (!waiting.empty()) {
    Checkpoint();
    const auto [budget, center] = *waiting.begin();
    waiting.erase(waiting.begin());
    const auto radius = static_cast<float>(std::min(budget / rate, 1e9));
    discs.emplace_back(center, radius);
    if (scene.mover.cheap_hops.empty()) break;
    scene.ground.ForEachNear(
        Bounds{center, center}.Grown(Vec{1, 1, 1} * radius), [&](uint32_t polygon) {
          scene.ForEachHopFrom(polygon, [&](uint32_t h, const Hop& hop) {
            const double rest =
                budget - PlanDistance(center, hop.from.at) * rate - scene.mover.CostOf(hop);
            if (rest < 0 || (left.contains(h) && left[h] >= rest)) return;
            left[h] = rest;
            waiting.emplace(rest, hop.to.at);
          });
        });
  }
  return discs;
}

// The points of a square lattice through the start that may be in reach, or nothing if too many
// are.
std::optional<std::vector<Point>> LatticeInReach(const Stage& stage, Spot start, double max_cost) {
  const Scene& scene = stage.scene;
  const Body& body = scene.surface.body();
  const double spacing = std::max(2 * body.radius, body.height / 8);
  Reachable& reachable = scene.scratch.reachable;
  reachable.Reset(stage.aids.regions.crossings(),
                  stage.aids.regions.Of(scene.ground.WholeOf(start.polygon)));
  absl::flat_hash_set<std::tuple<uint32_t, int32_t, int32_t>> met;
  std::vector<Point> points = {scene.mesh.frame.Out(start.at)};
  for (const auto& disc : DiscsInReach(scene, start.at, max_cost)) {
    const Bounds near = Bounds{disc.first, disc.first}.Grown(Vec{1, 1, 1} * disc.second);
    scene.ground.ForEachNear(near, [&](uint32_t polygon) {
      if (!scene.IsOpen(polygon) ||
          !reachable.Contains(stage.aids.regions.Of(scene.ground.WholeOf(polygon))))
        return;
      Bounds box;
      for (const Vec corner : scene.ground.corners(polygon)) box.Add(near.Clamp(corner));
      const auto cell_at = [&](Vec at, double shift) {
        return Cell{static_cast<int32_t>(std::floor((at.x - start.at.x) / spacing + shift)),
                    static_cast<int32_t>(std::floor((at.z - start.at.z) / spacing + shift))};
      };
      const Box cells{cell_at(box.min, 0), cell_at(box.max, 1e-3)};
      for (int32_t z = cells.min.y; z <= cells.max.y && points.size() <= kMaxReachedPlaces; ++z) {
        if (z % 64 == 0) Checkpoint();
        for (int32_t x = cells.min.x; x <= cells.max.x && points.size() <= kMaxReachedPlaces; ++x) {
          Vec at{static_cast<float>(start.at.x + x * spacing), 0,
                 static_cast<float>(start.at.z + z * spacing)};
          if (!scene.locator.Holds(polygon, at)) continue;
          at.y = scene.ground.Height(polygon, at);
          const bool is_start = x == 0 && z == 0 && std::abs(at.y - start.at.y) <= body.climb;
          if (!is_start && Distance(at, disc.first) <= disc.second &&
              met.emplace(polygon, x, z).second)
            points.push_back(scene.mesh.frame.Out(at));
        }
      }
    });
  }
  return points.size() <= kMaxReachedPlaces ? std::optional(std::move(points)) : std::nullopt;
}

}  // namespace

absl::Status FindMeshCosts(const Stage& stage, const Point& start, std::span<const Point> ends,
                           double max_cost, size_t enough, std::span<double> costs) {
  Scene& scene = stage.scene;
  std::ranges::fill(costs, kNowhere);
  const Spot from = stage.Stand(start);
  if (!from) return absl::OkStatus();
  const auto region_of = [&](Spot spot) {
    return stage.aids.regions.Of(scene.ground.WholeOf(spot.polygon));
  };
  scene.scratch.reachable.Reset(stage.aids.regions.crossings(), region_of(from));
  std::vector<Target>& targets = scene.scratch.targets;
  targets.clear();
  for (uint32_t i = 0; i < ends.size(); ++i) {
    if (i % 1024 == 1023 && scene.workspace.ShouldStop()) return StoppedError();
    const Spot spot = stage.Stand(ends[i]);
    if (!spot || !scene.scratch.reachable.Contains(region_of(spot))) continue;
    targets.push_back({spot, i});
    costs[i] = kCostPending;
  }
  if (targets.size() > 2) JERBOA_RETURN_IF_ERROR(SpreadCosts(stage, from, max_cost, enough, costs));
  stage.CutHazards();
  PathQuery pair{
      .start = start, .shape = Shape::kCostOnly, .max_cost = max_cost == kNowhere ? 0 : max_cost};
  Path path;
  for (size_t i = 0; i < ends.size(); ++i) {
    if (costs[i] == kCostPending) {
      if (scene.workspace.ShouldStop()) return StoppedError();
      pair.goal = ends[i];
      JERBOA_RETURN_IF_ERROR(AnswerOnMesh(stage, pair, path));
      if (path.outcome == Outcome::kLimitReached && max_cost == kNowhere) return TooMuchMemory();
      costs[i] = path.outcome == Outcome::kFound ? path.cost : kNowhere;
    }
    if (costs[i] > AllowingRounding(max_cost)) costs[i] = kNowhere;
  }
  return absl::OkStatus();
}

absl::Status AnswerOnMesh(const Stage& stage, const CostsQuery& query, std::span<double> costs) {
  const size_t columns = query.targets.size();
  for (size_t row = 0; row < query.sources.size(); ++row) {
    if (row > 0 && stage.scene.workspace.ShouldStop()) return StoppedError();
    JERBOA_RETURN_IF_ERROR(FindMeshCosts(stage, query.sources[row], query.targets,
                                         OrNoLimit(query.max_cost), columns,
                                         costs.subspan(row * columns, columns)));
  }
  std::ranges::replace(costs, kNowhere, -1);
  return absl::OkStatus();
}

absl::Status AnswerOnMesh(const Stage& stage, const ReachQuery& query, ReachResult& result) {
  if (stage.hazards != nullptr)
    stage.hazards->NoteNear(query.start, query.max_cost / stage.scene.mover.lowest_rate);
  stage.CutHazards();
  const Spot start = stage.Stand(query.start);
  if (!start) {
    result.outcome =
        stage.scene.Refusal(stage.scene.mesh.frame.In(query.start), Outcome::kStartBlocked);
    return absl::OkStatus();
  }
  const std::optional<std::vector<Point>> points = LatticeInReach(stage, start, query.max_cost);
  if (!points)
    return absl::ResourceExhaustedError(
        absl::StrCat("more than ", kMaxReachedPlaces, " places may be within max_cost"));
  std::vector<double> costs(points->size());
  JERBOA_RETURN_IF_ERROR(
      FindMeshCosts(stage, query.start, *points, query.max_cost, costs.size(), costs));
  costs[0] = 0;
  std::vector<uint32_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return costs[i]; });
  for (const uint32_t i : order) {
    if (costs[i] == kNowhere) break;
    result.points.push_back((*points)[i]);
    result.costs.push_back(costs[i]);
  }
  return absl::OkStatus();
}

}  // namespace jerboa::navmesh
