#include "solvers/search/grid/goal_set.h"

#include <bitset>

namespace jerboa {

void GoalSet::ReplaceRangeByRim(const GridLayer& layer,
                                absl::FunctionRef<bool(Cell)> is_reachable) {
  const Goal goal = goals_[0];
  const Box box = BoxOf(layer, goal);
  constexpr int32_t kSide = 2 * kLongestRim + 3;  // The widest box, and a border.
  const auto index_of = [&](Cell cell) {
    return (cell.y - box.min.y + 1) * kSide + cell.x - box.min.x + 1;
  };
  std::bitset<kSide * kSide> in_range;
  box.ForEach([&](Cell cell) {
    in_range[index_of(cell)] = layer.IsFree(cell) && InRange(layer, cell, goal);
  });
  Reset();
  box.ForEach([&](Cell cell) {
    if (!in_range[index_of(cell)]) return;
    bool on_rim = false;
    for (DirectionSet rest = layer.MovesFrom(cell); rest != 0; rest &= rest - 1) {
      on_rim |= !in_range[index_of(Step(cell, std::countr_zero(rest)))];
    }
    if (on_rim && is_reachable(cell)) Add({cell, goal.index, goal.centre});
  });
  Seal();
}

}  // namespace jerboa
