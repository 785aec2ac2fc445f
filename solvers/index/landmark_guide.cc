#include "solvers/index/landmark_guide.h"

#include <cmath>

#include "base/cpu.h"
#include "solvers/search/grid/cell_rule.h"

namespace jerboa {
namespace {

Metric OpenGroundFor(const Profile& profile, const PriceScale& scale) {
  const double straight = scale.step;
  return {straight,
          profile.moves == 4 ? straight : scale.PriceOf(profile.diagonal_cost) - straight};
}

// The landmarks' prices. They make for a search with narrow nodes, and one in which the estimate
// is often exact, so that it passes by the many ways that tie.
class LandmarkPrices {
 public:
  using Cost = uint32_t;

  LandmarkPrices(const GridLayer& layer, const PriceScale& scale) : layer_(layer), scale_(scale) {
    const Profile& profile = layer.profile();
    for (size_t symbol = 0; symbol < steps_.size(); ++symbol) {
      const Terrain& terrain = profile.terrain[symbol];
      if (terrain.blocked) continue;
      const double steps = terrain.cost / layer.base().min_cost();
      steps_[symbol] = {Narrow(steps), Narrow(steps * profile.diagonal_cost)};
    }
  }

  double scale() const { return scale_.step / layer_.base().min_cost(); }

  Cost Step(Cell into, uint32_t direction) const {
    return steps_[layer_.TerrainAt(into)][direction & 1];
  }
  Cost Link(const Hop& hop) const { return Narrow(hop.cost / layer_.base().min_cost()); }

 private:
  // A price that does not fit makes the search overflow.
  Cost Narrow(double steps) const {
    return static_cast<Cost>(
        std::min<double>(scale_.PriceOf(steps), std::numeric_limits<Cost>::max()));
  }

  const GridLayer& layer_;
  PriceScale scale_;
  std::array<std::array<Cost, 2>, 256> steps_{};
};

struct NarrowLandmarkRule : CellRule<LandmarkPrices, LandmarkGuide> {
  static constexpr Ties kTies = Ties::kNewer;
  using CellRule::CellRule;
};

}  // namespace

LandmarkGuide::LandmarkGuide(const GridSearch& search, const Landmarks* landmarks)
    : landmarks_(landmarks),
      open_ground_(search.layer, search.goals,
                   OpenGroundFor(search.layer.profile(),
                                 {static_cast<uint32_t>(TerrainPrices::kUnit), true}),
                   TerrainPrices(search.layer).scale()) {
  if (landmarks == nullptr) return;
  // Shaved, as the landmarks' prices may be a little above the true ones.
  unit_ = (1 - 2 * Landmarks::kPriceError) * TerrainPrices(search.layer).scale() *
          search.layer.base().min_cost() / landmarks->scale().step;
  AddGoals(search);
}

LandmarkGuide::LandmarkGuide(const GridSearch& search, const Landmarks& landmarks)
    : landmarks_(&landmarks),
      open_ground_(search.layer, search.goals,
                   OpenGroundFor(search.layer.profile(), landmarks.scale()),
                   landmarks.scale().step / search.layer.base().min_cost()) {
  AddGoals(search);
}

void LandmarkGuide::AddGoals(const GridSearch& search) {
  // Reading the heights of more cells in range than this could take longer than the search.
  constexpr int64_t kMostGoalCells = 1 << 14;
  int64_t cells = 0;
  for (const Goal& goal : search.goals.goals()) {
    const Box box = search.goals.BoxOf(search.layer, goal);
    cells += int64_t{box.width()} * box.height();
  }
  if (cells > kMostGoalCells) return;
  for (const Goal& goal : search.goals.goals()) AddGoal(search, goal);
}

// A goal gets a target of its own while there is one, and then shares the nearest.
void LandmarkGuide::AddGoal(const GridSearch& search, const Goal& goal) {
  const uint32_t island = landmarks_->IslandOf(search.start);
  const double reach = search.goals.range() ? search.goals.range()->max + kDistanceSlack : 0;
  Target* target = nullptr;
  if (count_ == targets_.size()) {
    target = &*std::ranges::min_element(
        targets_, {}, [&](const Target& other) { return StepsBetween(other.cell, goal.cell); });
  }
  search.goals.BoxOf(search.layer, goal).ForEach([&](Cell cell) {
    if (cell != goal.cell && std::sqrt(SquaredDistance(cell, goal.centre)) > reach) return;
    if (!search.layer.IsFree(cell) || landmarks_->IslandOf(cell) != island) return;
    const Landmarks::Heights* const heights = landmarks_->At(cell);
    if (target == nullptr) {
      target = &targets_[count_++];
      target->cell = cell;
      std::copy_n(heights, landmarks_->groups(), target->heights.begin());
    }
    for (size_t group = 0; group < landmarks_->groups(); ++group) {
      Landmarks::Heights& most = target->heights[group];
      most = heights[group] > most ? heights[group] : most;
    }
  });
}

SearchResult SearchWithLandmarks(const GridSearch& search, const Landmarks& landmarks) {
  if (!landmarks.scale().round_down) {
    const LandmarkPrices prices(search.layer, landmarks.scale());
    const LandmarkGuide guide(search, landmarks);
    NarrowLandmarkRule rule(search, prices, guide);
    const SearchResult result =
        RunTuned([&] { return RunGridSearch(rule, search, prices.scale()); });
    if (result.end != SearchEnd::kOverflow) return result;
  }
  const TerrainPrices prices(search.layer);
  const LandmarkGuide guide(search, &landmarks);
  CellRule<TerrainPrices, LandmarkGuide> rule(search, prices, guide);
  return RunGridSearch(rule, search, prices.scale());
}

}  // namespace jerboa
