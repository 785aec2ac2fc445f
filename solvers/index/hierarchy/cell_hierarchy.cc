#include "solvers/index/hierarchy/cell_hierarchy.h"

#include "base/status_macros.h"
#include "solvers/index/hierarchy/climb.h"
#include "solvers/index/hierarchy/potentials.h"
#include "solvers/index/hierarchy/sweep.h"
#include "solvers/index/ramps.h"
#include "solvers/index/sites.h"
#include "solvers/jps/corner_graph.h"
#include "solvers/search/grid/range_area.h"

namespace jerboa {
namespace {

constexpr double kNoWay = std::numeric_limits<double>::infinity();

// A cell at which ways begin or end, at a cost, and how far its ramps were looked for.
struct End {
  Cell cell;
  Reaches reaches;
  double cost = 0;
};

// How a free cell joins a hierarchy's nodes.
class Access {
 public:
  explicit Access(const CellHierarchy& cells) : cells_(cells), tables_(cells.tables) {}

  // Calls visit(node, cost) for each, and says how far it looked.
  template <class Visit>
  Reaches ForEachNode(Cell cell, Heading heading, Visit visit) const {
    if (cells_.numbers) {
      visit(cells_.numbers->Of(cell), 0);
      return {};
    }
    return ForEachRamp(*tables_, tables_->locator(), cell, heading,
                       [&](Cell corner, uint32_t price, uint32_t /*arrival*/) {
                         visit(tables_->corners.IdOf(corner), CostOf(price));
                       });
  }
  // A way need not use the ramps of both its ends: it may go straight from one end to the other, or
  // to a ramp of the other. This is the cost of such a walk, if there is one under `limit`.
  double Direct(const End& from, Cell to, double limit) const {
    const double cost = from.cost + CostOf(tables_->ground.gait().Across(from.cell, to));
    return cost < limit &&
                   (from.cell == to || IsDirect(tables_->locator(), from.cell, from.reaches, to))
               ? cost
               : kNoWay;
  }
  // As ForEachNode, but gives the cost of the best such way between the cell and any of `ends`.
  template <class Visit>
  double Join(Cell cell, Heading heading, std::span<const End> ends, Visit visit) const {
    if (tables_ == nullptr) ends = {};
    double least = kNoWay;
    const Reaches reaches = ForEachNode(cell, heading, [&](uint32_t node, double ramp) {
      visit(node, ramp);
      for (const End& end : ends)
        least = std::min(least, ramp + Direct(end, cells_.corners[node], least - ramp));
    });
    for (const End& end : ends)
      least = std::min(least, Direct({cell, reaches, end.cost}, end.cell, least));
    return least;
  }
  double CostOf(double price) const { return price / tables_->ground.gait().straight * even(); }
  // What a way of this cost in the hierarchy costs at least.
  double AtLeast(double cost) const {
    if (tables_ == nullptr) return cost;
    const Gait& gait = tables_->ground.gait();
    return gait.StepsAt(cost / even() * gait.straight) * even();
  }

 private:
  double even() const { return tables_->ground.CostOn(tables_->ground.layer()); }

  const CellHierarchy& cells_;
  const JumpTables* tables_;
};

struct HierarchyScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + ends.capacity() * sizeof(End) +
           (costs.capacity() + nodes.capacity()) * sizeof(double) +
           (starts.capacity() + targets.capacity()) * sizeof(SweepStart);
  }
  std::vector<End> ends;
  std::vector<SweepStart> starts;
  std::vector<SweepStart> targets;  // Here `node` is the number of a cell that was asked about.
  std::vector<uint32_t> nodes;      // For each of those,
  std::vector<double> costs;        // as are these.
};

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
      : search_(search),
        cells_(cells),
        access_(cells),
        potentials_(search.workspace.Get<Potentials>()) {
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
      aims_.clear();
      const auto add = [&](Cell cell, double cost) {
        if (!IsOnMap(cell) || cost == kNoWay) return;
        const auto join = [&](uint32_t node, double ramp) {
          climb.AddEnd(Heading::kIn, node, cost + ramp, 0);
        };
        aims_.push_back({cell, access_.ForEachNode(cell, Heading::kIn, join), cost});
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
    double least = kNoWay;
    if (IsOnMap(cell)) {
      const double direct =
          access_.Join(cell, Heading::kOut, aims_, [&](uint32_t node, double ramp) {
            least = std::min(least, ramp + potentials_.Of(node));
          });
      return access_.AtLeast(std::min(least, direct));
    }
    for (const Site& site : sites_) least = site.Holds(cell) ? std::min(least, site.rest) : least;
    return least;
  }

 private:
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
  const Access access_;
  Potentials& potentials_;
  std::vector<Site> sites_;
  std::vector<Cell> ends_;
  std::vector<End> aims_;  // Those, and the cells of the sites.
};

PlainNetwork NetworkOfCells(const GridLayer& layer, const CellNumbers& numbers) {
  const PriceScale scale = FineScaleOf(layer);
  const GridTopology<> cells(layer, scale);
  PlainNetwork network;
  layer.rows().ForEachSet([&](Cell cell) {
    cells.ForEachArcFrom(PlaceOf(cell), [&](Place to, double price, uint32_t via) {
      network.arcs.Add({numbers.Of(CellOf(to)), via, price / scale.per_cost()});
    });
    network.arcs.EndList();
    network.positions.push_back({static_cast<float>(cell.x), static_cast<float>(cell.y), 0});
  });
  return network;
}

absl::StatusOr<PlainNetwork> NetworkOfCorners(const CellHierarchy& cells,
                                              const IndexBudget& budget) {
  JERBOA_ASSIGN_OR_RETURN(const CornerGraph graph,
                          CornerGraph::Build(cells.tables->ground, cells.tables->corners, budget));
  PlainNetwork network;
  for (uint32_t corner = 0; corner < graph.size(); ++corner) {
    for (const auto [to, price] : graph.EdgesOf(corner, Heading::kOut))
      network.arcs.Add({to, to, Access(cells).CostOf(price)});
    network.arcs.EndList();
    const Cell cell = graph.cell(corner);
    network.positions.push_back({static_cast<float>(cell.x), static_cast<float>(cell.y), 0});
  }
  return network;
}

SearchResult SearchCorners(const GridSearch& search, const CellHierarchy& cells) {
  const Access access(cells);
  Climb& climb = search.workspace.Get<Climb>();
  std::vector<End>& ends = search.workspace.Get<HierarchyScratch>().ends;
  ends.clear();
  const auto begin_at = [&](uint32_t node, double cost) {
    climb.AddEnd(Heading::kOut, node, cost, node);
  };
  const End start{search.start, access.ForEachNode(search.start, Heading::kOut, begin_at)};
  double direct = kNoWay;
  Cell in_sight;
  ForEachEnd(search, [&](Cell cell) {
    const Reaches reaches = access.ForEachNode(cell, Heading::kIn, [&](uint32_t node, double cost) {
      climb.AddEnd(Heading::kIn, node, cost, ends.size());
      if (const double walk = access.Direct(start, cells.corners[node], kNoWay); walk != kNoWay)
        begin_at(node, walk);
    });
    const double cost = access.Direct(ends.emplace_back(End{cell, reaches}), search.start, direct);
    if (cost < direct) std::tie(direct, in_sight) = std::pair(cost, cell);
  });
  const SearchEnd end = climb.Run(search.workspace);
  if (end != SearchEnd::kGoal && (end != SearchEnd::kExhausted || direct == kNoWay)) return {end};
  Way& way = search.way;
  way.push_back({search.start});
  if (direct <= climb.cost() * (1 + 2e-7)) {
    AppendReversed(in_sight, way);
    return {SearchEnd::kGoal};
  }
  if (cells.corners[climb.start] != search.start) way.push_back({cells.corners[climb.start]});
  for (const uint32_t corner : climb.vias) way.push_back({cells.corners[corner]});
  AppendReversed(ends[climb.goal].cell, way);
  NameLinks(*cells.tables, way);
  return {SearchEnd::kGoal};
}

}  // namespace

CellHierarchy::CellHierarchy(const GridLayer& layer, const JumpTables* of_corners)
    : tables(of_corners) {
  if (tables != nullptr) {
    corners = tables->corners.List();
  } else {
    numbers.emplace(layer.rows());
  }
}

absl::StatusOr<std::unique_ptr<CellHierarchy>> CellHierarchy::Build(const GridLayer& layer,
                                                                    const JumpTables* tables,
                                                                    const IndexBudget& budget) {
  auto made = std::make_unique<CellHierarchy>(layer, tables);
  constexpr size_t kLeastBytesPerNode = 512;
  if (made->nodes() * kLeastBytesPerNode > budget.max_bytes)
    return absl::ResourceExhaustedError("the index needs more memory than is left for it");
  JERBOA_ASSIGN_OR_RETURN(PlainNetwork network, made->numbers
                                                    ? NetworkOfCells(layer, *made->numbers)
                                                    : NetworkOfCorners(*made, budget));
  JERBOA_ASSIGN_OR_RETURN(made->hierarchy, Hierarchy::Build(std::move(network), budget));
  return made;
}

SearchEnd SweepHierarchy(const GridSearch& search, const CellHierarchy& cells, Heading heading,
                         std::span<const Cell> others, std::span<double> costs) {
  const Access access(cells);
  HierarchyScratch& scratch = search.workspace.Get<HierarchyScratch>();
  scratch.ends.clear();
  scratch.starts.clear();
  scratch.targets.clear();
  scratch.nodes.clear();
  const auto begin_at = [&](Cell cell) {
    const auto join = [&](uint32_t node, double cost) { scratch.starts.push_back({node, cost}); };
    scratch.ends.push_back({cell, access.ForEachNode(cell, heading, join)});
  };
  heading == Heading::kOut ? begin_at(search.start) : ForEachEnd(search, begin_at);
  for (uint32_t i = 0; i < others.size(); ++i) {
    costs[i] =
        access.Join(others[i], Opposite(heading), scratch.ends, [&](uint32_t node, double cost) {
          scratch.nodes.push_back(node);
          scratch.targets.push_back({i, cost});
        });
  }
  scratch.costs.resize(scratch.nodes.size());
  const SearchEnd end = SweepCosts(cells.hierarchy, heading, scratch.starts, scratch.nodes,
                                   search.workspace, scratch.costs);
  for (size_t i = 0; i < scratch.targets.size(); ++i) {
    const auto [other, ramp] = scratch.targets[i];
    costs[other] = std::min(costs[other], ramp + scratch.costs[i]);
  }
  return end;
}

SearchResult SearchHierarchy(const GridSearch& search, const CellHierarchy& cells) {
  Climb& climb = search.workspace.Get<Climb>();
  climb.Reset(cells.hierarchy);
  if (!cells.numbers) return SearchCorners(search, cells);
  const CellNumbers& numbers = *cells.numbers;
  climb.AddEnd(Heading::kOut, numbers.Of(search.start), 0, 0);
  ForEachEnd(search, [&](Cell cell) { climb.AddEnd(Heading::kIn, numbers.Of(cell), 0, 0); });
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
      // Between corners a link's price is rounded up, so the estimate may be a hair too high.
      GridSearch lenient = search;
      if (cells.tables != nullptr && !search.limits.keep_best)
        lenient.limits.max_cost += 0.01 * search.layer.min_cost();
      return RunCellSearch(GridTopology<>(search.layer, scale), estimate, lenient,
                           {.scale = scale.per_cost(), .expansions_per_poll = 32});
    }
  }
  return SearchCells(search, Solver::kAStar, Heuristic::kAuto);
}

}  // namespace jerboa
