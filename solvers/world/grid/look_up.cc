#include "solvers/world/grid/look_up.h"

#include "solvers/index/hierarchy/cell_hierarchy.h"
#include "solvers/index/index_search.h"
#include "solvers/index/ramps.h"
#include "solvers/queries/find_path.h"

namespace jerboa {
namespace {

struct OtherEnd final : Workspace::Part {
  size_t Bytes() const override { return sizeof(*this) + goal.Bytes(); }
  GoalSet goal;
};

}  // namespace

SearchResult LookUpWay(const GridSearch& search, const LayerAids& aids, Way& spare) {
  const CellHierarchy* const hierarchy = aids.hierarchy.get();
  const JumpTables* const tables = hierarchy != nullptr ? hierarchy->tables : aids.tables.get();
  const SearchResult result = hierarchy != nullptr
                                  ? SearchHierarchy(search, *hierarchy)
                                  : SearchIndex(search, *tables, *aids.index.get());
  if (tables != nullptr && aids.gait.staircase)
    Straighten(search.layer, tables->ground.CostOn(search.layer), search.way, spare);
  return result;
}

SearchEnd LookUpCosts(const GridSearch& search, const LayerAids& aids, Heading heading,
                      std::span<const Cell> others, std::span<double> costs) {
  if (aids.hierarchy.get() != nullptr)
    return SweepHierarchy(search, *aids.hierarchy.get(), heading, others, costs);
  const JumpTables& tables = *aids.tables.get();
  const double per_price = tables.ground.CostOn(search.layer) / tables.ground.gait().straight;
  const bool out = heading == Heading::kOut;
  GoalSet& other = search.workspace.Get<OtherEnd>().goal;
  for (size_t i = 0; i < others.size(); ++i) {
    if (i % 16 == 15 && search.workspace.ShouldStop()) return SearchEnd::kStopped;
    other.Reset();
    other.Add({others[i]});
    search.way.clear();
    uint64_t price = kNoPrice;
    const GridSearch pair{search.layer,
                          search.regions,
                          out ? search.start : others[i],
                          out ? other : search.goals,
                          search.workspace,
                          search.way};
    const SearchEnd end = SearchIndex(pair, tables, *aids.index.get(), &price).end;
    if (end == SearchEnd::kStopped) return end;
    costs[i] = end == SearchEnd::kGoal ? price * per_price : kNowhere;
  }
  return SearchEnd::kGoal;
}

}  // namespace jerboa
