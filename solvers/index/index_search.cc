#include <algorithm>
#include <numbers>
#include <optional>
#include <utility>

#include "base/cpu.h"
#include "solvers/index/hub_table.h"
#include "solvers/index/route_index.h"
#include "solvers/jps/jump_rule.h"

namespace jerboa {
namespace {

// A jump point by which one end of a path can join the corners.
struct Ramp {
  Cell cell;
  uint32_t cost;
  RouteIndex::Label label;
};

struct IndexScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + hubs.Bytes() + (on.capacity() + off.capacity()) * sizeof(Ramp);
  }

  HubTable hubs;
  std::vector<Ramp> on;
  std::vector<Ramp> off;
};

// Splits a fixed-point cost back into its straight and diagonal steps, to give the very number that
// summing the way would. The diagonal step's cost is its own inverse modulo the straight step's.
double LengthOfFixedPoint(uint64_t cost) {
  static_assert(uint64_t{kDiagonalCost} * kDiagonalCost % kStraightCost == 1);
  const uint64_t diagonal = cost * kDiagonalCost % kStraightCost;
  const uint64_t straight = (cost - diagonal * kDiagonalCost) / kStraightCost;
  return static_cast<double>(straight) + static_cast<double>(diagonal) * std::numbers::sqrt2;
}

// The best way found so far. It passes `hub` if it has an off-ramp, and else at most `on`.
struct Best {
  uint64_t cost = uint64_t{1} << 40;
  Cell goal;
  const Ramp* on = nullptr;
  std::optional<Ramp> off;
  uint32_t hub = 0;
};

class IndexQuery {
 public:
  IndexQuery(const GridSearch& search, const JumpTables& tables, const RouteIndex& index)
      : search_(search),
        tables_(tables),
        index_(index),
        locator_(tables.jumps),
        scratch_(search.workspace.Get<IndexScratch>()) {}

  Best FindBest() {
    const Cell start = search_.start;
    const Reaches from_start = FindRamps(start, scratch_.on);
    Best best;
    bool labels_read = false;
    for (const Goal& each : search_.goals.goals()) {
      const Cell goal = each.cell;
      if (OctileCost(start, goal) >= best.cost) continue;
      if (goal == start || IsDirect(locator_, start, from_start, goal)) {
        best = {OctileCost(start, goal), goal};
        continue;
      }
      const Reaches from_goal = FindRamps(goal, scratch_.off);
      // A way with one bend needs no hub; and seen from the goal, the bend may be no jump point.
      for (const Ramp& on : scratch_.on) {
        const uint64_t cost = uint64_t{on.cost} + OctileCost(on.cell, goal);
        if (cost < best.cost && IsDirect(locator_, goal, from_goal, on.cell))
          best = {cost, goal, &on};
      }
      if (best.cost == OctileCost(start, goal)) continue;
      if (!std::exchange(labels_read, true)) {
        scratch_.hubs.Clear();
        for (const Ramp& on : scratch_.on) scratch_.hubs.Add(on.label, on.cost);
      }
      for (const Ramp& off : scratch_.off) {
        if (uint64_t{off.cost} + OctileCost(off.cell, start) >= best.cost) continue;
        const auto [distance, hub] = scratch_.hubs.Meet(off.label);
        if (distance + off.cost < best.cost) best = {distance + off.cost, goal, nullptr, off, hub};
      }
    }
    return best;
  }

  void Unpack(const Best& best, Way& way) const {
    Cell last = search_.start;
    if (best.off) {
      const size_t off_position = PositionOf(best.hub, best.off->label);
      const uint64_t to_hub = best.cost - best.off->cost - best.off->label[off_position].distance;
      way.push_back({index_.CellOfHub(best.hub)});
      for (const Ramp& on : scratch_.on) {
        const size_t position = PositionOf(best.hub, on.label);
        if (on.label[position].hub() == best.hub &&
            on.cost + on.label[position].distance == to_hub) {
          index_.AppendWayFromHub(on.label, position, way);
          break;
        }
      }
      way.push_back({search_.start});
      std::ranges::reverse(way);
      index_.AppendWayFromHub(best.off->label, off_position, way);
      last = best.off->cell;
    } else {
      way.push_back({search_.start});
      if (best.on != nullptr) way.push_back({last = best.on->cell});
    }
    // The last stretch was found from the goal, so its diagonal steps come last.
    if (last != search_.start) way.push_back({BendBetween(best.goal, last)});
    way.push_back({best.goal});
  }

 private:
  // Also starts the labels on their way from memory, as waiting for them is most of a query.
  Reaches FindRamps(Cell from, std::vector<Ramp>& ramps) const {
    ramps.clear();
    const Reaches reaches = ForEachJumpPoint<true>(
        locator_, from, locator_.Moves(from),
        [&](Cell cell, uint32_t cost, Direction) { ramps.push_back({cell, cost}); });
    for (Ramp& ramp : ramps) {
      ramp.label = index_.LabelOf(tables_.corners.IdOf(ramp.cell));
      for (size_t i = 0; i < std::min<size_t>(ramp.label.size(), 32); i += 8)
        __builtin_prefetch(&ramp.label[i]);
    }
    return reaches;
  }

  // Where the hub is in the label; if it is not there, some other valid position.
  static size_t PositionOf(uint32_t hub, RouteIndex::Label label) {
    size_t position = 0;
    for (size_t count = label.size(); count > 1; count -= count / 2) {
      position += label[position + count / 2].hub() <= hub ? count / 2 : 0;
    }
    return position;
  }

  const GridSearch& search_;
  const JumpTables& tables_;
  const RouteIndex& index_;
  const TableLocator locator_;
  IndexScratch& scratch_;
};

}  // namespace

SearchResult SearchIndex(const GridSearch& search, const JumpTables& tables,
                         const RouteIndex& index) {
  if (WalkStraightThere(search, TableLocator(tables.jumps))) return {SearchEnd::kGoal};
  RunTuned([&] {
    IndexQuery query(search, tables, index);
    const Best best = query.FindBest();
    if (search.cost_alone == nullptr) return query.Unpack(best, search.way);
    *search.cost_alone = LengthOfFixedPoint(best.cost) * search.layer.min_cost();
    search.way.push_back({best.goal});
  });
  return {SearchEnd::kGoal};
}

}  // namespace jerboa
