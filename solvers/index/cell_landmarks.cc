#include "solvers/index/cell_landmarks.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "solvers/search/grid/cell_flood.h"

namespace jerboa {
namespace {

// The finest scale at which twice `longest` steps stay under the top height and every price is all
// but whole. Costs written with a digit or two have one; for others, prices are rounded down.
PriceScale ChooseScale(const GridLayer& layer, double longest) {
  const Profile& profile = layer.profile();
  std::vector<double> costs;
  for (const Terrain& terrain : profile.terrain) {
    if (terrain.blocked) continue;
    costs.push_back(terrain.cost);
    if (profile.moves == 8) costs.push_back(terrain.cost * profile.diagonal_cost);
  }
  for (const Hop& hop : layer.links().hops()) costs.push_back(hop.cost);
  std::ranges::sort(costs);
  costs.erase(std::ranges::unique(costs).begin(), costs.end());

  const double finest =
      std::floor(std::clamp(Landmarks<false>::kTop / (2 * longest + 3), 64.0, 0x1p19));
  for (PriceScale scale{finest, layer.min_cost()}; scale.step > 0; --scale.step) {
    const auto is_whole = [&](double cost) {
      const double price = cost / layer.min_cost() * scale.step;
      return std::abs(scale.PriceOf(cost) - price) <= CellLandmarks::kPriceError * price;
    };
    if (std::ranges::all_of(costs, is_whole)) return scale;
  }
  return {finest, layer.min_cost(), true};
}

}  // namespace

// False if the budget stopped it.
bool CellLandmarks::Survey(const IndexBudget& budget) {
  // Cells come row by row, and a run of them is on one island.
  Place last = kNoArc - 1;
  uint32_t island = 0;
  const auto island_of = [&](Place place) {
    if (std::exchange(last, place) + 1 != place || layer_.has_walls())
      island = IslandOf(CellOf(place));
    return island;
  };
  Surveyor<CellMarks, decltype(island_of)> surveyor(numbers_.count(), island_of_region_.size(),
                                                    island_of, budget.should_stop);
  // A first flood, from anywhere, also finds the size of the largest island.
  const GridTopology<> rough(layer_, {kFloodStep, layer_.min_cost()});
  rough.ForEachNode([&](Place place) {
    const Cell cell = CellOf(place);
    if (layer_.has_walls() || !layer_.rows().Get({cell.x - 1, cell.y}))
      surveyor.sites[island_of(place)] = {place, 0};
  });
  if (!surveyor.FindEdges(rough, kFloodStep)) return false;
  float longest = 0;
  for (const auto& site : surveyor.sites) longest = std::max(longest, site.distance);
  scale_ = ChooseScale(layer_, longest / kFloodStep);
  const GridTopology<> cells(layer_, scale_);
  for (size_t lane = 0; lane < heights_.lanes(); ++lane) {
    if (!surveyor.Measure(cells, scale_.step, lane, heights_)) return false;
  }
  return true;
}

CellLandmarks::CellLandmarks(const GridRegions& regions)
    : regions_(regions),
      layer_(regions.layer()),
      numbers_(layer_.rows()),
      island_of_region_(regions.crossings().Islands(regions.count())) {}

absl::StatusOr<std::unique_ptr<const CellLandmarks>> CellLandmarks::Build(
    const GridRegions& regions, const IndexBudget& budget) {
  // Beyond this, one map would take too large a share of a server's budget.
  constexpr size_t kAmpleBytes = size_t{256} << 20;
  std::unique_ptr<CellLandmarks> landmarks(new CellLandmarks(regions));
  const size_t cells = landmarks->numbers_.count();
  size_t groups = Landmarks<false>::kMaxGroups;
  const auto bytes = [&] {
    return landmarks->Bytes() + cells * groups * sizeof(Landmarks<false>::Heights);
  };
  while (groups > 1 && bytes() > std::min(budget.max_bytes, kAmpleBytes)) groups /= 2;
  if (bytes() > budget.max_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "landmarks need ", bytes(), " bytes, and the budget leaves ", budget.max_bytes));
  }
  landmarks->heights_ = Landmarks<false>(cells, groups);
  if (!landmarks->Survey(budget)) return absl::CancelledError("the build was stopped");
  return landmarks;
}

size_t CellLandmarks::Bytes() const {
  return sizeof(*this) + heights_.Bytes() + numbers_.Bytes() +
         island_of_region_.size() * sizeof(uint32_t);
}

}  // namespace jerboa
