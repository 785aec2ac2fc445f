#include "solvers/world/grid/grid_world.h"

#include <utility>

#include "base/serial.h"
#include "base/status_macros.h"
#include "maps/grid/grid_map.h"
#include "maps/grid/grid_patch.h"
#include "solvers/index/openings.h"
#include "solvers/queries/grid/grid_queries.h"
#include "solvers/queries/grid/window.h"
#include "solvers/queries/own_ends.h"
#include "solvers/world/grid/grid_aids.h"
#include "solvers/world/grid/grid_board.h"
#include "solvers/world/grid/hindered_path.h"
#include "solvers/world/planner.h"

namespace jerboa {
namespace {

// `previous` is null for a map without patches.
RegionsByProfile RegionsOf(const GridMap& map, const RegionsByProfile* previous) {
  RegionsByProfile regions(map.profiles().size());
  for (size_t i = 0; i < regions.size(); ++i) {
    size_t twin = previous != nullptr ? i : 0;
    while (twin < i && !GridRegions::HaveSameSteps(map.layer(twin), map.layer(i))) ++twin;
    if (twin < i) {
      regions[i].emplace(map.layer(i), *regions[twin]);
    } else {
      regions[i].emplace(map.layer(i), previous != nullptr ? &*(*previous)[i] : nullptr);
    }
  }
  return regions;
}

// One version of a map: all that its instances share.
struct GridVersion {
  explicit GridVersion(GridData data)
      : info{.report = std::move(data.report)},
        exits(std::move(data.exits)),
        most_labelled_corners(data.most_labelled_corners),
        map(std::move(data)),
        regions(RegionsOf(map, nullptr)),
        aids(regions, most_labelled_corners) {
    info.shape = ShapeOf(map.layer(0));
    info.width = info.shape.extent.width();
    info.height = info.shape.extent.height();
    exits.first_cell = map.units().PointOfNumber({}, 0);
    exits.spacing = map.units().cell_size();
    exits.inner_needs.assign(map.all_links().words().begin(), map.all_links().words().end());
    for (size_t i = 0; i < map.profiles().size(); ++i) {
      const std::string& name = map.profiles()[i].name;
      if (i > 0) info.profiles.push_back(name);
      if (!map.profiles()[i].takes_links) exits.grounded.push_back(name);
      if (WhatBarsJumps(map.layer(i)) != nullptr) info.slow_profiles.push_back(name);
      for (const Terrain& terrain : map.profiles()[i].terrain) {
        has_smoke = has_smoke || (terrain.opaque && !terrain.blocked);
      }
    }
    info.exits = std::make_shared<MapExits>(std::move(exits));
  }

  WorldInfo info;
  MapExits exits;  // Until `info` has them.
  uint32_t most_labelled_corners;
  GridMap map;
  RegionsByProfile regions;
  GridAids aids;
  bool has_smoke = false;
  const uint64_t serial = NextSerial();
};

class GridWorld final : public World {
 public:
  explicit GridWorld(std::shared_ptr<GridVersion> version)
      : version_(std::move(version)), map_(version_->map) {}

  std::shared_ptr<const World> Twin() const { return std::make_shared<GridWorld>(version_); }

  GridWorld(const GridWorld& previous, PatchSet changed, std::span<const PatchSet::Entry> touched)
      : World(std::move(changed)),
        version_(previous.version_),
        patched_(std::make_unique<GridMap>(previous.map_, patches(), touched)),
        map_(*patched_),
        own_regions_(RegionsOf(map_, &previous.regions())) {
    for (size_t i = 0; i < map_.profiles().size(); ++i) {
      const GridLayer& layer = map_.layer(i);
      if (layer.only_harder_than_base()) continue;
      openings_.resize(map_.profiles().size());
      const Openings* const known =
          previous.OpeningsOf(i) != nullptr ? previous.openings_[i]->get() : nullptr;
      const bool hold = known != nullptr &&
                        layer.eased().data() == previous.map_.layer(i).eased().data() &&
                        std::ranges::all_of(touched, [&](const PatchSet::Entry& patch) {
                          return patch->feature.empty() && map_.units().layout() == nullptr &&
                                 known->AreClearOf(layer, ExtentOf(*patch));
                        });
      openings_[i] = hold ? previous.openings_[i] : std::make_shared<Published<Openings>>();
    }
  }

  absl::StatusOr<MapView> View(const ViewQuery& query) const override {
    JERBOA_ASSIGN_OR_RETURN(const size_t profile, map_.FindProfile(query.profile));
    return ViewGrid(*regions()[profile], query);
  }

  absl::Status BuildIndex(const IndexBudget& budget) const override {
    return version_->aids.BuildIndex(budget);
  }

  absl::StatusOr<std::string> SaveIndex() const override { return version_->aids.SaveIndex(); }

  absl::Status RestoreIndex(std::string_view saved, const IndexBudget& budget) const override {
    return version_->aids.RestoreIndex(saved, budget);
  }

  size_t IndexBytes() const override { return version_->aids.IndexBytes(); }

  size_t Bytes() const override {
    size_t bytes = sizeof(*this) + map_.Bytes();
    for (const auto& each : regions())
      bytes += each->Bytes() + Openings::EstimateBytes(each->layer());
    return bytes + (patched_ != nullptr ? patches().Bytes()
                                        : version_->aids.TableBytes() + info().exits->Bytes());
  }

  const WorldInfo& info() const override { return version_->info; }

 private:
  const RegionsByProfile& regions() const {
    return patched_ != nullptr ? own_regions_ : version_->regions;
  }

  Published<Openings>* OpeningsOf(size_t profile) const {
    return openings_.empty() ? nullptr : openings_[profile].get();
  }

  absl::Status Answer(const PathQuery& query, PathPlan& plan) const override {
    JERBOA_ASSIGN_OR_RETURN(const size_t profile, map_.FindProfile(query.profile));
    return WithKeys(profile, query.has, [&](const AidedLayer& aided) {
      return PlanOnGrid(query, aided.regions.layer(), aided.aids, plan);
    });
  }
  absl::Status Answer(const PathQuery& query, Workspace& workspace, Path& path) const override {
    JERBOA_ASSIGN_OR_RETURN(const size_t profile, map_.FindProfile(query.profile));
    return WithKeys(profile, query.has, [&](const AidedLayer& aided) {
      return FindPathAmong(aided, HindranceOf(query, profile, workspace), query, workspace, path);
    });
  }
  absl::Status Answer(const ReachQuery& query, Workspace& workspace,
                      ReachResult& result) const override {
    return OnBoard(query, workspace, result);
  }
  absl::Status Answer(const FleeQuery& query, Workspace& workspace, Path& path) const override {
    return OnBoard(query, workspace, path);
  }
  absl::Status Answer(const SurroundQuery& query, Workspace& workspace,
                      std::span<Path> paths) const override {
    return OnBoard(query, workspace, paths);
  }
  absl::Status Answer(const CostsQuery& query, Workspace& workspace,
                      std::span<double> costs) const override {
    return OnBoard(query, workspace, costs);
  }

  absl::StatusOr<RayResult> Answer(const RayQuery& query, Workspace& workspace) const override {
    return OnLayer<RayResult>(query, workspace);
  }
  absl::StatusOr<PointResult> Answer(const NearestQuery& query,
                                     Workspace& workspace) const override {
    return OnLayer<PointResult>(query, workspace);
  }
  absl::StatusOr<PointResult> Answer(const RandomPointQuery& query,
                                     Workspace& workspace) const override {
    return OnLayer<PointResult>(query, workspace);
  }
  absl::StatusOr<CheckPathResult> Answer(const CheckPathQuery& query,
                                         Workspace& workspace) const override {
    JERBOA_ASSIGN_OR_RETURN(const size_t profile, map_.FindProfile(query.profile));
    return WithKeys(profile, query.has, [&](const AidedLayer& aided) {
      return AnswerOnGrid({aided.regions.layer(), map_.units(), aided.regions, workspace}, query);
    });
  }
  absl::StatusOr<SlideResult> Answer(const SlideQuery& query, Workspace& workspace) const override {
    return OnLayer<SlideResult>(query, workspace);
  }
  absl::StatusOr<FlowField> Answer(const FlowQuery& query, Workspace& workspace) const override {
    return OnLayer<FlowField>(query, workspace);
  }
  using World::Answer;

  template <class Result, class Query>
  absl::StatusOr<Result> OnLayer(const Query& query, Workspace& workspace) const {
    JERBOA_ASSIGN_OR_RETURN(const size_t profile, map_.FindProfile(query.profile));
    const GridLayer& layer = map_.layer(profile);
    return AnswerOnGrid({layer, layer.units(), *regions()[profile], workspace, version_->has_smoke},
                        query);
  }

  template <class Query, class Result>
  absl::Status OnBoard(const Query& query, Workspace& workspace, Result& result) const {
    JERBOA_ASSIGN_OR_RETURN(const size_t profile, map_.FindProfile(query.profile));
    return AnswerOnBoard({AidedLayerOf(profile), HindranceOf(query, profile, workspace), workspace},
                         query, result);
  }

  AidedLayer AidedLayerOf(size_t profile) const {
    return {*regions()[profile], version_->aids.Of(profile), OpeningsOf(profile)};
  }

  // Gives answer(AidedLayer), on the layer that a query with these words meets.
  template <class Answerer>
  std::invoke_result_t<Answerer, AidedLayer> WithKeys(size_t profile,
                                                      std::span<const std::string> has,
                                                      Answerer answer) const {
    const AidedLayer aided = AidedLayerOf(profile);
    if (!has.empty()) {
      if (Keys keys; map_.profiles()[profile].takes_links && map_.all_links().Unlock(has, keys)) {
        const GridLayer layer(aided.regions.layer(), keys);
        const GridRegions regions(layer, &aided.regions);
        return answer(AidedLayer{regions, aided.aids, nullptr});
      }
    }
    return answer(aided);
  }

  // Null if the query has none.
  template <class Query>
  const GridHindrance* HindranceOf(const Query& query, size_t profile, Workspace& workspace) const {
    if (!IsHindered(query)) return nullptr;
    GridHindrance& hindrance = workspace.Get<GridHindrance>();
    hindrance.Reset(map_.layer(profile), version_->serial, query.avoid, query.crowd);
    for (const PointList ends : OwnEndsOf(query)) hindrance.Exempt(ends);
    if constexpr (std::is_same_v<Query, PathQuery>) {
      if (query.crowd == nullptr) return &hindrance;
      const Cell start = map_.bounds().Clamp(map_.layer(0).units().CellAt(query.start));
      const Cell goal = map_.bounds().Clamp(map_.layer(0).units().CellAt(query.goal));
      hindrance.Focus(Box{start, start}.Join({goal, goal}));
    }
    return &hindrance;
  }

  Point AsMeasured(const Point& point) const override {
    return map_.layer(0).units().AsMeasured(point);
  }

  absl::Status CheckPatch(const Patch& patch) const override { return CheckGridPatch(patch, map_); }

  std::shared_ptr<const World> Overlay(PatchSet changed,
                                       std::span<const PatchSet::Entry> touched) const override {
    return std::make_shared<GridWorld>(*this, std::move(changed), touched);
  }

  std::shared_ptr<GridVersion> version_;
  std::unique_ptr<const GridMap> patched_;  // Null unless this is an instance.
  const GridMap& map_;
  const RegionsByProfile own_regions_;                          // Empty unless this is an instance.
  std::vector<std::shared_ptr<Published<Openings>>> openings_;  // By profile, if any is eased.
};

}  // namespace

std::shared_ptr<const World> MakeGridWorld(GridData data) {
  return std::make_shared<GridWorld>(std::make_shared<GridVersion>(std::move(data)));
}

std::shared_ptr<const World> TwinOfGrid(const World& grid) {
  return static_cast<const GridWorld&>(grid).Twin();
}

}  // namespace jerboa
