#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/serial.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/formats/obj/bake.h"
#include "solvers/queries/board.h"
#include "solvers/queries/own_ends.h"
#include "solvers/surface/mesh/mesh_queries.h"
#include "solvers/world/make_world.h"
#include "solvers/world/mesh/mesh_answers.h"
#include "solvers/world/planner.h"

namespace jerboa::navmesh {
namespace {

// What a map shares with its instances.
struct SharedMesh {
  NavMesh mesh;
  std::vector<Regions> regions;   // For each mover, with every door open.
  std::vector<uint64_t> serials;  // For each surface.
  WorldInfo info;
};

class MeshWorld final : public World {
 public:
  MeshWorld(std::shared_ptr<const SharedMesh> shared, PatchSet patches, std::vector<ShutSet> shut,
            bool is_instance)
      : World(std::move(patches)),
        shared_(std::move(shared)),
        mesh_(shared_->mesh),
        shut_(std::move(shut)),
        is_instance_(is_instance) {}

  absl::StatusOr<MapView> View(const ViewQuery& query) const override {
    if (query.window) return absl::InvalidArgumentError("a navmesh does not take a window");
    JERBOA_ASSIGN_OR_RETURN(const Mover* mover, FindMover(query.profile));
    return ViewMesh(mesh_, *mover, RegionsFor(*mover), ShutFor(*mover));
  }

  size_t Bytes() const override {
    size_t bytes = sizeof(*this) + (is_instance_ ? patches().Bytes() : mesh_.Bytes());
    for (const ShutSet& shut : shut_) bytes += shut.Bytes();
    for (size_t i = 0; !is_instance_ && i < mesh_.movers.size(); ++i)
      bytes += shared_->regions[i].Bytes();
    return bytes;
  }

  const WorldInfo& info() const override { return shared_->info; }

 private:
  using World::Answer;

  absl::StatusOr<const Mover*> FindMover(const std::string& profile) const {
    const auto found = std::ranges::find(mesh_.movers, profile, &Mover::name);
    if (found != mesh_.movers.end()) return &*found;
    return absl::NotFoundError(absl::StrCat("no profile named ", Excerpt(profile)));
  }

  const ShutSet& ShutFor(const Mover& mover) const {
    return shut_[mover.surface - mesh_.surfaces.data()];
  }

  const Regions& RegionsFor(const Mover& mover) const {
    return shared_->regions[&mover - mesh_.movers.data()];
  }

  template <class Result, class Query>
  absl::StatusOr<Result> Solve(Result (*solve)(Scene&, const Query&), const Query& query,
                               Workspace& workspace) const {
    JERBOA_ASSIGN_OR_RETURN(const Mover* mover, FindMover(query.profile));
    Scene scene(mesh_, *mover, ShutFor(*mover), workspace);
    const Result result = solve(scene, query);
    if (!scene.halt) return result;
    if (scene.halt == SearchEnd::kStopped) return StoppedError();
    return absl::ResourceExhaustedError("the query needs more memory than a workspace may hold");
  }

  absl::Status Answer(const PathQuery& query, PathPlan& plan) const override {
    JERBOA_RETURN_IF_ERROR(PlanOnMesh(query, plan));
    return FindMover(query.profile).status();
  }

  absl::Status Answer(const PathQuery& query, Workspace& workspace, Path& path) const override {
    PathPlan plan;
    JERBOA_RETURN_IF_ERROR(PlanOnMesh(query, plan));
    path.solver = plan.solver;
    JERBOA_ASSIGN_OR_RETURN(const Mover* mover, FindMover(query.profile));
    Scene scene(mesh_, *mover, ShutFor(*mover), workspace);
    Hinder(query, scene);
    return FindMeshPath(scene, RegionsFor(*mover), query, path);
  }

  // A path for each pair, as a mesh's costs come from pulling each corridor tight.
  absl::Status Answer(const CostsQuery& query, Workspace& workspace,
                      std::span<double> costs) const override {
    JERBOA_ASSIGN_OR_RETURN(const Mover* mover, FindMover(query.profile));
    Scene scene(mesh_, *mover, ShutFor(*mover), workspace);
    Hinder(query, scene);
    PathQuery pair{.shape = Shape::kCostOnly, .max_cost = query.max_cost};
    Path path;
    for (size_t i = 0; i < costs.size(); ++i) {
      if (workspace.ShouldStop()) return StoppedError();
      pair.start = query.sources[i / query.targets.size()];
      pair.goal = query.targets[i % query.targets.size()];
      path.Clear();
      JERBOA_RETURN_IF_ERROR(FindMeshPath(scene, RegionsFor(*mover), pair, path));
      if (path.outcome == Outcome::kLimitReached && query.max_cost == 0) return TooMuchMemory();
      if (path.outcome == Outcome::kFound) costs[i] = path.cost;
    }
    return absl::OkStatus();
  }

  template <class Query>
  void Hinder(const Query& query, Scene& scene) const {
    if (IsHindered(query))
      HinderScene(query.avoid, query.crowd,
                  shared_->serials[&scene.surface - mesh_.surfaces.data()], OwnEndsOf(query),
                  scene);
  }

  absl::StatusOr<RayResult> Answer(const RayQuery& query, Workspace& workspace) const override {
    if (query.mode == RayMode::kSight) {
      return absl::InvalidArgumentError(
          "a navmesh does not take the ray mode sight, as it holds only the ground");
    }
    return Solve(CastRay, query, workspace);
  }

  absl::StatusOr<PointResult> Answer(const NearestQuery& query,
                                     Workspace& workspace) const override {
    return Solve(NearestGround, query, workspace);
  }

  absl::StatusOr<PointResult> Answer(const RandomPointQuery& query,
                                     Workspace& workspace) const override {
    return Solve(RandomGround, query, workspace);
  }

  absl::StatusOr<CheckPathResult> Answer(const CheckPathQuery& query,
                                         Workspace& workspace) const override {
    return Solve(WalkPath, query, workspace);
  }

  absl::StatusOr<SlideResult> Answer(const SlideQuery& query, Workspace& workspace) const override {
    return Solve(SlideAlong, query, workspace);
  }

  absl::Status CheckPatch(const Patch& patch) const override {
    if (!patch.rows.empty()) return absl::InvalidArgumentError("a navmesh does not take rows");
    if (!patch.terrain.empty()) {
      return absl::InvalidArgumentError("a navmesh does not take terrain; give a cost, or neither");
    }
    if (patch.cost != 0 && (!patch.min || patch.cost < 1 || patch.cost > kMaxAvoidedCost)) {
      return absl::InvalidArgumentError("on a navmesh, a cost is for a box, and from 1 to 1e+06");
    }
    if (patch.feature.empty() ? !patch.min : patch.min || patch.max) {
      return absl::InvalidArgumentError("give either a box, by min and max, or a feature");
    }
    if (!patch.feature.empty()) {
      if (mesh_.doors.contains(patch.feature) || mesh_.links_by_id.contains(patch.feature)) {
        return absl::OkStatus();
      }
      return absl::InvalidArgumentError(
          absl::StrCat("no door or link is named ", Excerpt(patch.feature)));
    }
    const Point& min = *patch.min;
    const Point max = patch.max.value_or(min);
    if (min.x > max.x || min.y > max.y || min.z > max.z) {
      return absl::InvalidArgumentError("min is above max on some axis");
    }
    return absl::OkStatus();
  }

  // Visits what a patch shuts on the locator's surface, the same way every time.
  void ForEachShutBy(const Patch& patch, const Surface& surface, const Locator& locator,
                     Locator::Visitor visit) const {
    if (patch.min && patch.rows.empty()) {
      locator.ForEachIn(mesh_.frame.In(*patch.min, patch.max.value_or(*patch.min)), visit);
    }
    if (const auto door = mesh_.doors.find(patch.feature); door != mesh_.doors.end()) {
      locator.ForEachInDoor(door->second, visit);
    }
    for (auto [link, end] = mesh_.links_by_id.equal_range(patch.feature); link != end; ++link) {
      visit(surface.polygon_count() + link->second);
    }
  }

  void Reprice(const PatchSet& all, const Surface& surface, const Locator& locator,
               ShutSet& shut) const {
    shut.ClearTolls();
    all.ForEach([&](const PatchSet::Entry& patch) {
      if (patch->cost <= 1) return;
      Checkpoint();
      absl::flat_hash_set<uint32_t> seen;
      ForEachShutBy(*patch, surface, locator, [&](uint32_t polygon) {
        if (seen.insert(polygon).second) shut.AddToll(polygon, static_cast<float>(patch->cost));
      });
    });
  }

  std::shared_ptr<const World> Overlay(PatchSet next,
                                       std::span<const PatchSet::Entry> touched) const override {
    absl::flat_hash_set<const Patch*> gone;
    for (const PatchSet::Entry& patch : touched) gone.insert(patch.get());
    next.ForEach([&](const PatchSet::Entry& patch) { gone.erase(patch.get()); });

    std::vector<ShutSet> shut = shut_;
    size_t visits = 0;
    Locator locator;
    for (size_t i = 0; i < shut.size(); ++i) {
      locator.Bind(mesh_.surfaces[i]);
      for (const PatchSet::Entry& patch : touched) {
        Checkpoint();
        if (patch->cost != 0) continue;
        const bool goes = gone.contains(patch.get());
        ForEachShutBy(*patch, mesh_.surfaces[i], locator, [&](uint32_t item) {
          if (++visits % 4096 == 0) Checkpoint();
          goes ? shut[i].Remove(item) : shut[i].Add(item);
        });
      }
      if (std::ranges::any_of(touched, [](const auto& patch) { return patch->cost != 0; }))
        Reprice(next, mesh_.surfaces[i], locator, shut[i]);
    }
    return std::make_shared<MeshWorld>(shared_, std::move(next), std::move(shut), true);
  }

  const std::shared_ptr<const SharedMesh> shared_;
  const NavMesh& mesh_;
  const std::vector<ShutSet> shut_;  // One for each surface.
  const bool is_instance_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const World>> MakeWorld(MeshData data, const MapSource& source) {
  auto shared = std::make_shared<SharedMesh>();
  auto exits = std::make_shared<MapExits>(MapExits{std::move(data.settings.warps)});
  JERBOA_RETURN_IF_ERROR(About(source.file, Assemble(std::move(data), shared->mesh)));
  const NavMesh& mesh = shared->mesh;
  WorldInfo& info =
      shared->info = {.kind = MapKind::kNavMesh, .report = mesh.report, .exits = std::move(exits)};
  Locator locator;
  const ShutSet all_open;
  for (const Mover& mover : mesh.movers) {
    if (!mover.name.empty()) info.profiles.push_back(mover.name);
    const uint32_t count =
        shared->regions.emplace_back(MeshTopology(mesh, mover, all_open, locator)).count();
    info.report.notes.push_back(
        absl::StrCat("polygons", ForWhom(mover.name), ": ", mover.surface->polygon_count(),
                     ", tiles: ", mover.surface->tile_count(), ", islands: ", count));
    if (count == 0)
      info.report.warnings.push_back("every polygon is blocked" + ForWhom(mover.name));
  }
  info.report.notes.push_back(
      absl::StrCat("links: ", mesh.links.size(), ", doors: ", mesh.doors.size()));
  shared->serials.resize(mesh.surfaces.size());
  std::ranges::generate(shared->serials, NextSerial);
  std::vector<ShutSet> nothing_shut(shared->mesh.surfaces.size());
  return std::make_shared<MeshWorld>(std::move(shared), PatchSet(), std::move(nothing_shut), false);
}

absl::StatusOr<std::string> BakeMeshFile(const MapSource& source, MapReport& report) {
  JERBOA_ASSIGN_OR_RETURN(MeshData data, BakeObj(source));
  std::string bytes = WriteMeshFile(data.baked, source.settings);
  // No file is written that would not load.
  JERBOA_ASSIGN_OR_RETURN(const auto world, MakeWorld(std::move(data), source));
  report = world->info().report;
  return bytes;
}

}  // namespace jerboa::navmesh
