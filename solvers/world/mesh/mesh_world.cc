#include <set>

#include "absl/strings/str_cat.h"
#include "base/archive.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/formats/obj/bake.h"
#include "maps/formats/obj/bakery.h"
#include "solvers/queries/board.h"
#include "solvers/queries/find_path.h"
#include "solvers/queries/own_ends.h"
#include "solvers/search/crowd.h"
#include "solvers/surface/mesh/mesh_queries.h"
#include "solvers/world/make_world.h"
#include "solvers/world/mesh/mesh_answers.h"
#include "solvers/world/mesh/mesh_overlay.h"
#include "solvers/world/planner.h"
#include "solvers/world/saved_index.h"

namespace jerboa::navmesh {
namespace {

// What a map shares with its instances.
struct SharedMesh {
  NavMesh mesh;
  std::vector<std::unique_ptr<MeshAids>> aids;
  std::vector<uint32_t> aids_of_mover;
  WorldInfo info;
};

// Whether they have the same corners and shortest ways.
bool GoAlike(const Mover& a, const Mover& b) {
  const auto is_open = [](float rate) { return rate > 0; };
  return a.surface == b.surface && std::ranges::equal(a.rates, b.rates, {}, is_open, is_open) &&
         (a.surface->hops().empty() || (a.rates == b.rates && a.takes_links == b.takes_links));
}

void SpareOwnEnds(const PathQuery& query, Hazards& hazards) {
  hazards.Spare(query.start, true);
  for (size_t g = 0; g <= query.other_goals.size(); ++g)
    hazards.Spare(GoalOf(query, g), !HasRange(query));
}
void SpareOwnEnds(const SurroundQuery& query, Hazards& hazards) {
  hazards.Spare(query.target, false);
  for (const Point& mover : query.movers) hazards.Spare(mover, true);
}
void SpareOwnEnds(const auto& query, Hazards& hazards) {
  for (const PointList ends : OwnEndsOf(query)) {
    for (const Point& end : ends) hazards.Spare(end, true);
  }
}

class MeshWorld final : public World {
 public:
  MeshWorld(std::shared_ptr<const SharedMesh> shared, PatchSet patches, MeshOverlay overlay,
            bool is_instance)
      : World(std::move(patches)),
        shared_(std::move(shared)),
        mesh_(shared_->mesh),
        overlay_(std::move(overlay)),
        is_instance_(is_instance) {}

  absl::StatusOr<MapView> View(const ViewQuery& query) const override {
    if (query.window) return absl::InvalidArgumentError("a navmesh does not take a window");
    JERBOA_ASSIGN_OR_RETURN(const Mover* mover, FindMover(query.profile));
    return ViewMesh({mesh_, *mover, ShutFor(*mover), GroundFor(*mover)}, AidsFor(*mover).regions,
                    ShutFor(*mover));
  }

  absl::Status BuildIndex(const IndexBudget& budget) const override {
    Workspace workspace;
    const MeshOverlay bare(mesh_);
    for (const Mover& mover : mesh_.movers) {
      MeshAids& aids = AidsFor(mover);
      if (aids.index.get() != nullptr) continue;
      Scene scene(mesh_, mover, bare.shut[0], bare.ground[SurfaceOf(mover)], workspace);
      const IndexBudget rest{budget.max_bytes - std::min(budget.max_bytes, IndexBytes()),
                             budget.should_stop};
      JERBOA_ASSIGN_OR_RETURN(MeshIndex index, MeshIndex::Build(scene, aids.corners, rest));
      aids.index.Set(std::make_shared<MeshIndex>(std::move(index)));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> SaveIndex() const override {
    ArchiveWriter archive;
    archive(kIndexLayout);
    for (const auto& aids : shared_->aids) {
      if (aids->index.get() == nullptr) return World::SaveIndex();
      archive(*aids->index.get());
    }
    return std::move(archive.bytes);
  }

  absl::Status RestoreIndex(std::string_view saved, const IndexBudget& budget) const override {
    if (saved.size() > budget.max_bytes) return NoRoomForIndex();
    ArchiveReader archive(saved);
    uint64_t layout = 0;
    archive(layout);
    if (layout != kIndexLayout) return ForeignIndex();
    std::vector<std::shared_ptr<MeshIndex>> read;
    for (const Mover& mover : mesh_.movers) {
      if (shared_->aids_of_mover[&mover - mesh_.movers.data()] < read.size()) continue;
      archive(*read.emplace_back(std::make_shared<MeshIndex>()));
      if (read.back()->polygon_count() != mover.surface->polygon_count()) return ForeignIndex();
    }
    if (!archive.finished()) return ForeignIndex();
    for (size_t i = 0; i < read.size(); ++i) shared_->aids[i]->index.Set(std::move(read[i]));
    return absl::OkStatus();
  }

  size_t IndexBytes() const override {
    size_t bytes = 0;
    for (const auto& aids : shared_->aids)
      bytes += aids->index.get() != nullptr ? aids->index.get()->Bytes() : 0;
    return bytes;
  }

  size_t Bytes() const override {
    size_t bytes = sizeof(*this) + overlay_.Bytes();
    if (is_instance_) return bytes + patches().Bytes();
    for (const auto& aids : shared_->aids) bytes += aids->regions.Bytes() + aids->corners.Bytes();
    return bytes + mesh_.Bytes();
  }

  const WorldInfo& info() const override { return shared_->info; }

 private:
  using World::Answer;

  absl::StatusOr<const Mover*> FindMover(const std::string& profile) const {
    const auto found = std::ranges::find(mesh_.movers, profile, &Mover::name);
    if (found != mesh_.movers.end()) return &*found;
    return absl::NotFoundError(absl::StrCat("no profile named ", Excerpt(profile)));
  }

  size_t SurfaceOf(const Mover& mover) const { return mover.surface - mesh_.surfaces.data(); }
  const ShutSet& ShutFor(const Mover& mover) const { return overlay_.shut[SurfaceOf(mover)]; }
  const CutSurface& GroundFor(const Mover& mover) const {
    return overlay_.ground[SurfaceOf(mover)];
  }
  MeshAids& AidsFor(const Mover& mover) const {
    return *shared_->aids[shared_->aids_of_mover[&mover - mesh_.movers.data()]];
  }

  template <class Query>
  const std::vector<std::string>* WordsOf(const Query& query) const {
    if constexpr (requires { query.has; }) return &query.has;
    return &no_words_;
  }

  // `what` is the option that asks for it.
  absl::Status CheckSight(const char* what) const {
    if (mesh_.occluders) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("this navmesh does not take ", what, ", as its file holds only the ground; ",
                     mesh_.baker == Baker::kJerboa
                         ? "bake it again, with `jerboa maps bake`"
                         : "serve the level's .obj, or bake that with `jerboa maps bake`"));
  }
  absl::Status CheckRange(const std::optional<GoalRange>& range) const {
    return range && range->max > 0 && range->needs_sight ? CheckSight("range.needs_sight")
                                                         : absl::OkStatus();
  }

  template <class Result, class Query>
  absl::StatusOr<Result> Solve(Result (*solve)(Scene&, const Query&), const Query& query,
                               Workspace& workspace) const {
    JERBOA_ASSIGN_OR_RETURN(const Mover* mover, FindMover(query.profile));
    Scene scene(mesh_, *mover, ShutFor(*mover), GroundFor(*mover), workspace);
    scene.has = WordsOf(query);
    const Result result = solve(scene, query);
    if (!scene.halt) return result;
    return scene.halt == SearchEnd::kStopped ? StoppedError() : TooMuchMemory();
  }

  // For the queries that take areas and a crowd. With `cuts` it gets hazards even without those.
  template <class Query, class Result>
  absl::Status Search(const Query& query, Workspace& workspace, Result& result,
                      bool cuts = false) const {
    JERBOA_ASSIGN_OR_RETURN(const Mover* mover, FindMover(query.profile));
    CutSurface* const own =
        cuts || IsHindered(query) ? &workspace.Get<HazardScratch>().cuts : nullptr;
    if (own != nullptr) own->LayOver(GroundFor(*mover));
    Scene scene(mesh_, *mover, ShutFor(*mover), own != nullptr ? *own : GroundFor(*mover),
                workspace);
    scene.has = WordsOf(query);
    Stage stage{scene, AidsFor(*mover), {mesh_, overlay_.screens}};
    if (own == nullptr) return AnswerOnMesh(stage, query, result);
    Hazards hazards(scene, query.avoid, query.crowd);
    SpareOwnEnds(query, hazards);
    stage.hazards = &hazards;
    JERBOA_RETURN_IF_ERROR(AnswerOnMesh(stage, query, result));
    return hazards.out_of_memory() ? TooMuchMemory() : absl::OkStatus();
  }

  absl::Status Answer(const PathQuery& query, PathPlan& plan) const override {
    JERBOA_RETURN_IF_ERROR(CheckRange(query.range));
    JERBOA_ASSIGN_OR_RETURN(const Mover* mover, FindMover(query.profile));
    return PlanOnMesh(query, AidsFor(*mover).traits(), plan);
  }

  absl::Status Answer(const PathQuery& query, Workspace& workspace, Path& path) const override {
    JERBOA_RETURN_IF_ERROR(CheckRange(query.range));
    return Search(query, workspace, path);
  }

  absl::Status Answer(const CostsQuery& query, Workspace& workspace,
                      std::span<double> costs) const override {
    return Search(query, workspace, costs);
  }

  absl::Status Answer(const ReachQuery& query, Workspace& workspace,
                      ReachResult& result) const override {
    return Search(query, workspace, result);
  }

  absl::Status Answer(const FleeQuery& query, Workspace& workspace, Path& path) const override {
    return Search(query, workspace, path, true);
  }

  absl::Status Answer(const SurroundQuery& query, Workspace& workspace,
                      std::span<Path> paths) const override {
    JERBOA_RETURN_IF_ERROR(CheckRange(query.range));
    return Search(query, workspace, paths);
  }

  absl::StatusOr<RayResult> Answer(const RayQuery& query, Workspace& workspace) const override {
    if (query.mode != RayMode::kSight) return Solve(CastRay, query, workspace);
    JERBOA_RETURN_IF_ERROR(CheckSight("the ray mode sight"));
    JERBOA_RETURN_IF_ERROR(FindMover(query.profile).status());
    const Vec from = mesh_.frame.In(query.start);
    const Vec to = mesh_.frame.In(query.goal);
    const float hit = Sight{mesh_, overlay_.screens}.FirstHit(from, to);
    if (hit == kInfinity) return RayResult{true, query.goal};
    const float short_of_it = hit - mesh_.surfaces[0].tolerance() / Distance(from, to);
    return RayResult{false,
                     short_of_it > 0 ? mesh_.frame.Out(Lerp(from, to, short_of_it)) : query.start};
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
    return CheckMeshPatch(mesh_, patch);
  }

  std::shared_ptr<const World> Overlay(PatchSet next,
                                       std::span<const PatchSet::Entry> touched) const override {
    MeshOverlay changed = overlay_.Changed(mesh_, next, touched);
    return std::make_shared<MeshWorld>(shared_, std::move(next), std::move(changed), true);
  }

  const std::shared_ptr<const SharedMesh> shared_;
  const NavMesh& mesh_;
  const MeshOverlay overlay_;
  const bool is_instance_;
  const std::vector<std::string> no_words_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const World>> MakeWorld(MeshData data, const MapSource& source) {
  auto shared = std::make_shared<SharedMesh>();
  auto exits = std::make_shared<MapExits>(MapExits{std::move(data.settings.warps)});
  JERBOA_RETURN_IF_ERROR(About(source.file, Assemble(std::move(data), shared->mesh)));
  const NavMesh& mesh = shared->mesh;
  std::set<std::string> needs;
  for (const LinkSettings& link : mesh.links) needs.insert(link.needs.begin(), link.needs.end());
  exits->inner_needs.assign(needs.begin(), needs.end());
  WorldInfo& info =
      shared->info = {.kind = MapKind::kNavMesh, .report = mesh.report, .exits = std::move(exits)};
  MeshOverlay bare(mesh);
  for (const Mover& mover : mesh.movers) {
    if (!mover.name.empty()) info.profiles.push_back(mover.name);
    const Mover& alike = *std::ranges::find_if(
        mesh.movers, [&](const Mover& other) { return GoAlike(mover, other); });
    if (&alike == &mover) {
      shared->aids_of_mover.push_back(shared->aids.size());
      shared->aids.push_back(std::make_unique<MeshAids>(MeshTopology(
          mesh, mover, bare.shut[0], bare.ground[mover.surface - mesh.surfaces.data()])));
    } else {
      shared->aids_of_mover.push_back(shared->aids_of_mover[&alike - mesh.movers.data()]);
    }
    const uint32_t count = shared->aids[shared->aids_of_mover.back()]->regions.count();
    info.report.notes.push_back(
        absl::StrCat("polygons", ForWhom(mover.name), ": ", mover.surface->polygon_count(),
                     ", tiles: ", mover.surface->tile_count(), ", islands: ", count));
    if (count == 0)
      info.report.warnings.push_back("every polygon is blocked" + ForWhom(mover.name));
  }
  info.report.notes.push_back(
      absl::StrCat("links: ", mesh.links.size(), ", doors: ", mesh.doors.size()));
  return std::make_shared<MeshWorld>(std::move(shared), PatchSet(), std::move(bare), false);
}

absl::StatusOr<std::string> BakeMeshFile(const MapSource& source, MapReport& report,
                                         std::string_view earlier) {
  const absl::StatusOr<MeshFile> old = ReadMeshFile(earlier);
  const KeptTiles kept = old.ok() ? KeepTiles(TilesToKeep(*old)) : KeptTiles();
  JERBOA_ASSIGN_OR_RETURN(MeshData data, BakeObj(source));
  std::string bytes = WriteMeshFile(data.baked, source.settings);
  const size_t tiles = data.baked.kept_tiles.size();
  const size_t baked = tiles - data.baked.reused_tiles;
  // No file is written that would not load.
  JERBOA_ASSIGN_OR_RETURN(const auto world, MakeWorld(std::move(data), source));
  report = world->info().report;
  if (!kept.empty())
    report.notes.push_back(absl::StrCat("tiles baked again: ", baked, " of ", tiles));
  return bytes;
}

}  // namespace jerboa::navmesh
