#include "solvers/index/hierarchy/cell_hierarchy.h"

#include "base/status_macros.h"
#include "solvers/index/hierarchy/climb.h"
#include "solvers/index/hierarchy/potentials.h"
#include "solvers/index/sites.h"
#include "solvers/search/grid/range_area.h"

namespace jerboa {
namespace {

// Calls visit(Cell) for every free cell at which a shortest way to the goals may end.
template <class Visit>
void ForEachEnd(const GridSearch& search, Visit visit) {
  const GridLayer& layer = search.layer;
  for (const Goal& goal : search.goals.goals()) {
    if (!search.goals.range()) {
      visit(goal.cell);
      continue;
    }
    RangeArea& area = search.workspace.Get<RangeArea>();
    area.Fill(layer, search.goals, goal);
    area.ForEachOnRim<false>([&](Cell cell, DirectionSet) { visit(cell); });
    if (area.Contains(search.start)) visit(search.start);
    for (const Hop& hop : layer.links().hops()) {
      if (area.Contains(hop.to)) visit(hop.to);
    }
  }
}

// The cost to the goals on the map with each eased site for a point.
class CellPotentials {
 public:
  CellPotentials(const GridSearch& search, const CellHierarchy& cells, std::span<const Box> sites)
      : search_(search), cells_(cells), potentials_(search.workspace.Get<Potentials>()) {
    for (const Box& box : sites) {
      Site& site = sites_.emplace_back(Site{box.Grown(1)});
      ForEachOnSite(search.layer, box, [&](Cell cell) { site.cells.push_back(cell); });
    }
    ForEachEnd(search, [&](Cell cell) {
      if (IsOnMap(cell)) ends_.push_back(cell);
      for (Site& site : sites_) site.rest = site.Holds(cell) ? 0 : site.rest;
    });
  }

  // Each round lets ways pass one more site.
  SearchEnd Aim() {
    for (Climb& climb = search_.workspace.Get<Climb>();;) {
      climb.Reset(cells_.hierarchy);
      const auto add = [&](Cell cell, double cost) {
        if (IsOnMap(cell) && cost < kNoWay)
          climb.AddEnd(Heading::kIn, cells_.numbers.Of(cell), cost, 0);
      };
      for (const Cell cell : ends_) add(cell, 0);
      for (const Site& site : sites_) {
        for (const Cell cell : site.cells) add(cell, site.rest);
      }
      if (const SearchEnd end = climb.Run(search_.workspace); end != SearchEnd::kExhausted)
        return end;
      potentials_.Reset(cells_.hierarchy, climb);
      bool lowered = false;
      for (Site& site : sites_) {
        if (search_.workspace.ShouldStop()) return SearchEnd::kStopped;
        for (const Cell cell : site.cells) {
          const double rest = Of(cell);
          lowered = lowered || rest < site.rest * (1 - 1e-8);
          site.rest = std::min(site.rest, rest);
        }
      }
      if (!lowered) return SearchEnd::kGoal;
    }
  }

  double Of(Cell cell) const {
    if (IsOnMap(cell)) return potentials_.Of(cells_.numbers.Of(cell));
    double least = kNoWay;
    for (const Site& site : sites_) least = site.Holds(cell) ? std::min(least, site.rest) : least;
    return least;
  }

 private:
  static constexpr double kNoWay = std::numeric_limits<double>::infinity();

  struct Site {
    bool Holds(Cell cell) const {
      return box.Contains(cell) && std::ranges::count(cells, cell) > 0;
    }

    Box box;
    std::vector<Cell> cells;
    double rest = kNoWay;
  };

  bool IsOnMap(Cell cell) const { return search_.layer.base().rows().Get(cell); }

  const GridSearch& search_;
  const CellHierarchy& cells_;
  Potentials& potentials_;
  std::vector<Site> sites_;
  std::vector<Cell> ends_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<CellHierarchy>> CellHierarchy::Build(const GridLayer& layer,
                                                                    const IndexBudget& budget) {
  auto made = std::make_unique<CellHierarchy>(layer);
  constexpr size_t kLeastBytesPerCell = 512;
  if (made->numbers.count() * kLeastBytesPerCell > budget.max_bytes)
    return absl::ResourceExhaustedError("the index needs more memory than is left for it");
  const PriceScale scale = FineScaleOf(layer);
  const GridTopology<> cells(layer, scale);
  PlainNetwork network;
  layer.rows().ForEachSet([&](Cell cell) {
    cells.ForEachArcFrom(PlaceOf(cell), [&](Place to, double price, uint32_t via) {
      network.arcs.Add({made->numbers.Of(CellOf(to)), via, price / scale.per_cost()});
    });
    network.arcs.EndList();
    network.positions.push_back({static_cast<float>(cell.x), static_cast<float>(cell.y), 0});
  });
  JERBOA_ASSIGN_OR_RETURN(made->hierarchy, Hierarchy::Build(std::move(network), budget));
  return made;
}

SearchResult SearchHierarchy(const GridSearch& search, const CellHierarchy& cells) {
  Climb& climb = search.workspace.Get<Climb>();
  climb.Reset(cells.hierarchy);
  climb.AddEnd(Heading::kOut, cells.numbers.Of(search.start), 0, 0);
  ForEachEnd(search, [&](Cell cell) { climb.AddEnd(Heading::kIn, cells.numbers.Of(cell), 0, 0); });
  const SearchEnd end = climb.Run(search.workspace);
  if (end != SearchEnd::kGoal) return {end};
  // Every step is written, over the last if it only carries the line on.
  Way& way = search.way;
  way.resize(climb.vias.size() + 1, {search.start});
  Waypoint* last = way.data();
  Cell cell = search.start;
  uint32_t course = kNoArc;
  for (const uint32_t via : climb.vias) {
    if (via >= GridTopology<>::kFirstHop) [[unlikely]] {
      const Hop& hop = search.layer.links().hops()[via - GridTopology<>::kFirstHop];
      *++last = {cell = hop.to, &hop};
    } else {
      last += via != course;
      last->cell = cell = Step(cell, via);
    }
    course = via;
  }
  way.resize(last - way.data() + 1);
  return {end};
}

SearchResult SearchByPotentials(const GridSearch& search, const CellHierarchy& cells) {
  if (const std::optional<std::vector<Box>> sites = EasedSites(search.layer)) {
    CellPotentials potentials(search, cells, *sites);
    const SearchEnd end = potentials.Aim();
    if (end == SearchEnd::kStopped) return {end};
    const PriceScale scale = FineScaleOf(search.layer);
    // Far beyond any way, for the cells that have none.
    constexpr double kDearest = 1e25;
    const auto estimate = [&](Place place) {
      if (search.goals.range() && search.goals.ReachedAt(search.layer, CellOf(place)) != nullptr)
        return 0.0;
      return std::min(kDearest, potentials.Of(CellOf(place)) * scale.per_cost());
    };
    if (end == SearchEnd::kGoal) {
      return RunCellSearch(GridTopology<>(search.layer, scale), estimate, search,
                           {.scale = scale.per_cost(), .expansions_per_poll = 32});
    }
  }
  return SearchCells(search, Solver::kAStar, Heuristic::kAuto);
}

}  // namespace jerboa
