#include "solvers/index/index_search.h"

#include "base/cpu.h"
#include "solvers/index/ramps.h"
#include "solvers/jps/jump_rule.h"

// One JPS+ expansion from each end gives its *ramps*, the first jump point in each direction: every
// shortest path but a direct one has an equal that passes one, and they are far fewer than the
// corners in sight. A path with one bend may pass no ramp of the goal, so each ramp of the start is
// tried for a direct way. Then the start's labels go into a hash table, the goal's are looked up in
// it, and the least sum names the hub.

namespace jerboa {
namespace {

class IndexQuery {
 public:
  IndexQuery(const GridSearch& search, const JumpIndex& index)
      : search_(search), index_(index), scratch_(search.workspace.Get<IndexScratch>()) {}

  SearchEnd Run() {
    const JumpTable::View table = index_.tables.jumps.view();
    table.PrefetchAround(search_.start);
    table.PrefetchAround(search_.goals.goals()[0].cell);
    scratch_.origin.Reset(Heading::kOut);
    scratch_.origin.Add(index_, search_.start);
    const std::span<const Goal> goals = search_.goals.goals();
    // The goal that looks nearest comes first, as it may rule the others out.
    const Goal* const first = &*std::ranges::min_element(
        goals, {}, [&](const Goal& goal) { return index_.gait.Across(search_.start, goal.cell); });
    Try(*first);
    for (const Goal& goal : goals) {
      if (&goal == first || index_.LowerBound(search_.start, search_.goals, goal) >= price_)
        continue;
      if (search_.workspace.ShouldStop()) return SearchEnd::kStopped;
      Try(goal);
    }
    if (price_ >= kNoPrice) return SearchEnd::kExhausted;
    Write();
    return SearchEnd::kGoal;
  }

  SearchEnd RunEach(absl::FunctionRef<void(const Goal&)> take) {
    const JumpTable::View table = index_.tables.jumps.view();
    const Cell start = search_.start;
    scratch_.origin.Reset(Heading::kOut);
    scratch_.origin.Add(index_, start);
    LeadMemo& memo = search_.workspace.Get<LeadMemo>();
    memo.Forget();
    const std::span<const Goal> goals = search_.goals.goals();
    for (size_t i = 0; i < goals.size(); ++i) {
      if (i % 64 == 63 && search_.workspace.ShouldStop()) return SearchEnd::kStopped;
      if (i + 2 < goals.size()) table.PrefetchAround(goals[i + 2].cell);
      search_.way.clear();
      if (!TakeStraightWay(goals[i].cell)) TryWith(memo, goals[i].cell);
      if (price_ < kNoPrice) Write();
      take(goals[i]);
    }
    return SearchEnd::kGoal;
  }

  uint64_t price() const { return price_; }

 private:
  void Try(const Goal& goal) {
    const Cell start = search_.start;
    const auto swept = [&](Cell end, const Reaches& reaches) {
      const uint32_t across = index_.gait.Across(start, end);
      if (across >= price_ || (end != start && !IsDirect(index_.locator, end, reaches, start)))
        return;
      price_ = across;
      exit_ = {start, end};
    };
    Exits& exits = scratch_.exits;
    exits.Clear();
    if (search_.goals.range()) {
      RangeArea& area = search_.workspace.Get<RangeArea>();
      area.Fill(search_.layer, search_.goals, goal);
      if (area.Contains(start)) return swept(start, {});
      exits.AddArea(index_, area, swept);
    } else {
      swept(goal.cell, index_.ForEachRamp(goal.cell, Heading::kIn,
                                          [&](Cell cell, uint32_t cost, uint32_t arrival) {
                                            exits.ramps.push_back({cell, goal.cell, cost, arrival});
                                          }));
    }
    index_.Fetch(exits.ramps, Heading::kIn);
    for (const Ramp& ramp : exits.ramps) {
      if (uint64_t{ramp.cost} + index_.ground.LowerBound(start, ramp.cell) >= price_) continue;
      const Origin::Lead lead = scratch_.origin.LeadTo(index_, ramp.cell, ramp.label);
      if (lead.price + ramp.cost >= price_) continue;
      price_ = lead.price + ramp.cost;
      lead_ = lead;
      exit_ = ramp;
    }
  }

  bool TakeStraightWay(Cell goal) {
    const Cell start = search_.start;
    price_ = index_.gait.Across(start, goal);
    exit_ = {start, goal};
    return goal == start ||
           (index_.locator.IsEven(goal) && index_.ground.LowerBound(start, goal) == price_ &&
            IsDirect(index_.locator, goal, kUnknownReaches, start));
  }

  // As Try, for one of many goals, which share most of their ramps.
  void TryWith(LeadMemo& memo, Cell goal) {
    const Cell start = search_.start;
    std::vector<Ramp>& unknown = scratch_.exits.ramps;
    unknown.clear();
    price_ = kNoPrice;
    const auto offer = [&](Cell corner, uint32_t cost, uint32_t arrival, Origin::Lead lead) {
      if (lead.price + cost >= price_) return;
      price_ = lead.price + cost;
      lead_ = lead;
      exit_ = {corner, goal, cost, arrival};
    };
    const auto may_win = [&](Cell corner, uint32_t cost) {
      return uint64_t{cost} + index_.ground.LowerBound(start, corner) < price_;
    };
    const Reaches reaches =
        index_.ForEachRamp(goal, Heading::kIn, [&](Cell corner, uint32_t cost, uint32_t arrival) {
          if (const Origin::Lead* known = memo.Find(PlaceOf(corner), arrival)) {
            offer(corner, cost, arrival, *known);
          } else if (may_win(corner, cost)) {
            Ramp& ramp = unknown.emplace_back();
            ramp.cell = corner;
            ramp.cost = cost;
            ramp.arrival = arrival;
            index_.Fetch({&ramp, 1}, Heading::kIn);
          }
        });
    if (index_.ground.has_shortcuts() && IsDirect(index_.locator, goal, reaches, start))
      offer(start, 0, 0, {index_.gait.Across(start, goal)});
    for (const Ramp& ramp : unknown) {
      if (!may_win(ramp.cell, ramp.cost)) continue;
      offer(ramp.cell, ramp.cost, ramp.arrival,
            memo.Keep(PlaceOf(ramp.cell), ramp.arrival,
                      scratch_.origin.LeadTo(index_, ramp.cell, ramp.label)));
    }
  }

  bool HasOnlyPlainSteps() const {
    return index_.ground.gates() == nullptr || (MayScan(search_.layer) && !index_.gait.staircase);
  }

  void Write() {
    Way& way = search_.way;
    if (search_.cost_alone != nullptr && HasOnlyPlainSteps()) {
      if (const std::optional<double> length = index_.gait.LengthOf(price_)) {
        *search_.cost_alone = *length * index_.ground.CostOn(search_.layer);
        return way.push_back({exit_.end});
      }
    }
    if (exit_.cell == search_.start) {
      way.push_back({search_.start});
    } else {
      if (exit_.label.empty()) index_.Fetch({&exit_, 1}, Heading::kIn);
      scratch_.origin.Unpack(index_, lead_, exit_, way);
    }
    AppendReversed(exit_.end, way);
    NameLinks(index_.tables, way);
  }

  const GridSearch& search_;
  const JumpIndex& index_;
  IndexScratch& scratch_;
  // The best way so far.
  uint64_t price_ = kNoPrice;
  Origin::Lead lead_;
  Ramp exit_{};
};

}  // namespace

SearchResult SearchIndex(const GridSearch& search, const JumpTables& tables,
                         const RouteIndex& index, uint64_t* price) {
  return RunTuned([&]() -> SearchResult {
    if (price == nullptr && WalkStraightThere(search, tables)) return {SearchEnd::kGoal};
    const JumpIndex both{tables, index};
    IndexQuery query(search, both);
    const SearchEnd end = query.Run();
    if (price != nullptr) *price = query.price();
    return {end};
  });
}

SearchEnd SearchIndexForEach(const GridSearch& search, const JumpTables& tables,
                             const RouteIndex& index, absl::FunctionRef<void(const Goal&)> take) {
  return RunTuned([&] {
    const JumpIndex both{tables, index};
    return IndexQuery(search, both).RunEach(take);
  });
}

}  // namespace jerboa
