#include "solvers/index/landmark_guide.h"

#include <cmath>

#include "base/cpu.h"

namespace jerboa {

LandmarkGuide::LandmarkGuide(const GridSearch& search, const CellLandmarks* landmarks,
                             const PriceScale& scale)
    : landmarks_(landmarks), open_ground_(search.layer, search.goals, scale) {
  if (landmarks == nullptr) return;
  // Shaved, as the landmarks' prices may be a little above the true ones.
  if (scale != landmarks->scale()) {
    unit_ = (1 - 2 * CellLandmarks::kPriceError) * scale.per_cost() / landmarks->scale().per_cost();
  }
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
  const double reach =
      search.goals.range() ? OuterRadius(*search.goals.range(), true) + kDistanceSlack : 0;
  Target* target = nullptr;
  if (count_ == targets_.size()) {
    target = &*std::ranges::min_element(
        targets_, {}, [&](const Target& other) { return StepsBetween(other.cell, goal.cell); });
  }
  search.goals.BoxOf(search.layer, goal).ForEach([&](Cell cell) {
    if (cell != goal.cell &&
        std::sqrt(SquaredDistanceOn(search.layer.units(), cell, goal.centre)) > reach)
      return;
    if (!search.layer.IsFree(cell) || landmarks_->IslandOf(cell) != island) return;
    if (target == nullptr) {
      target = &targets_[count_++];
      target->cell = cell;
    }
    landmarks_->heights().AddGoal(landmarks_->NumberOf(cell), 0, target->heights);
  });
}

SearchResult SearchWithLandmarks(const GridSearch& search, const CellLandmarks& landmarks) {
  const auto run = [&]<class Cost, Ties kTies>(const PriceScale& scale) {
    const GridTopology<TerrainPrices<Cost>> cells(search.layer, scale);
    const LandmarkGuide guide(search, &landmarks, scale);
    const auto estimate = [&](Place place) { return guide.Estimate(CellOf(place)); };
    return RunCellSearch<kTies>(cells, estimate, search, {.scale = scale.per_cost()});
  };
  // The landmarks' own prices make for a search with narrow nodes, and one in which the estimate
  // is often exact, so that it passes by the many ways that tie.
  if (!landmarks.scale().round_down) {
    const SearchResult result =
        RunTuned([&] { return run.operator()<uint32_t, Ties::kNewer>(landmarks.scale()); });
    if (result.end != SearchEnd::kOverflow) return result;
  }
  return run.operator()<double, Ties::kLargerG>(FineScaleOf(search.layer));
}

}  // namespace jerboa
