#include "solvers/world/grid/locked_links.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "base/status_macros.h"
#include "solvers/index/hierarchy/cell_hierarchy.h"
#include "solvers/queries/find_path.h"
#include "solvers/world/grid/look_up.h"
#include "solvers/world/saved_index.h"

namespace jerboa {

namespace {

constexpr size_t kLanes = 16;
size_t InLanes(size_t count) { return (count + kLanes - 1) / kLanes * kLanes; }

}  // namespace

struct KeyScratch final : Workspace::Part {
  // The entrances, or the exits, of the links that a query may take.
  struct Side {
    void Reset(size_t all) {
      own_numbers.assign(all, kNoArc);
      numbers.clear();
      cells.clear();
    }
    uint32_t Add(uint32_t number, Cell cell) {
      if (own_numbers[number] == kNoArc) {
        own_numbers[number] = numbers.size();
        numbers.push_back(number);
        cells.push_back(cell);
      }
      return own_numbers[number];
    }
    size_t Bytes() const { return own_numbers.capacity() * 24; }

    std::vector<uint32_t> own_numbers;
    std::vector<uint32_t> numbers;
    std::vector<Cell> cells;
    std::vector<double> costs;  // From the start, or to the goals.
  };
  struct Pass {
    uint32_t entrance;
    uint32_t exit;
    double cost;
    const Hop* hop;
  };

  size_t Bytes() const override {
    return sizeof(*this) + entrances.Bytes() + exits.Bytes() + passes.capacity() * sizeof(Pass) +
           leg.capacity() * sizeof(Waypoint);
  }

  Side entrances;
  Side exits;
  std::vector<Pass> passes;  // Sorted by entrance.
  std::vector<const Hop*> taken;
  std::vector<float> read;
  std::vector<float> known;  // For every entrance; -1 for one that may not be taken.
  GoalSet next;
  Way leg;
};

// As a rule of the best-first loop, its places are the entrances, then the exits, then the goal.
class LockedLinks::Query {
 public:
  using Cost = double;
  static constexpr Ties kTies = Ties::kLargerG;

  Query(const LockedLinks& links, const GridSearch& search, const LayerAids& aids, Way& spare)
      : links_(links),
        search_(search),
        aids_(aids),
        spare_(spare),
        scratch_(search.workspace.Get<KeyScratch>()),
        entrances_(scratch_.entrances),
        exits_(scratch_.exits) {}

  SearchResult Run(const GridLayer& keyed) {
    entrances_.Reset(links_.entrances_.size());
    exits_.Reset(links_.exits_.size());
    scratch_.passes.clear();
    for (const auto& [hop, entrance, exit, cost] : links_.passes_) {
      if (!keyed.Unlocks(*hop) || !keyed.links().IsOpen(*hop)) continue;
      scratch_.passes.push_back(
          {entrances_.Add(entrance, hop->from), exits_.Add(exit, hop->to), cost, hop});
    }
    first_exit_ = entrances_.cells.size();
    goal_ = first_exit_ + exits_.cells.size();
    if (const SearchEnd end = links_.buckets_ ? ReadBuckets() : LookUpEnds();
        end != SearchEnd::kGoal)
      return {end};
    least_rest_ = std::ranges::min(exits_.costs);

    BestFirst loop(*this, search_.workspace, {.expansions_per_poll = 64});
    if (best_ != kNowhere) loop.AddStart(goal_, best_);
    scratch_.known.assign(InLanes(links_.entrances_.size()), -1);
    for (Place place = 0; place < first_exit_; ++place) {
      scratch_.known[entrances_.numbers[place]] = static_cast<float>(entrances_.costs[place]);
      if (entrances_.costs[place] + least_rest_ < best_)
        loop.AddStart(place, entrances_.costs[place]);
    }
    const SearchResult result = loop.Run();
    if (result.end != SearchEnd::kGoal) return {result.end};
    scratch_.taken.clear();
    for (auto node = loop.nodes()[result.goal]; !node.is_start();
         node = loop.nodes()[node.parent()]) {
      const Place before = loop.nodes()[node.parent()].place;
      if (before < first_exit_)
        scratch_.taken.push_back(CheapestPass(before, node.place - first_exit_));
    }
    return {has_plain_way_ && scratch_.taken.empty() ? SearchEnd::kGoal : JoinLegs()};
  }

  Numbered extent() const { return {goal_ + 1}; }
  bool IsGoal(Place place) const { return place == goal_; }
  Cost Estimate(const Node<Cost>& node) const { return node.place == goal_ ? 0 : least_rest_; }
  void Expand(const Node<Cost>& node, auto emit) {
    if (node.place < first_exit_) {
      for (const KeyScratch::Pass& pass : PassesFrom(node.place))
        emit(first_exit_ + pass.exit, pass.cost, 0);
      return;
    }
    const uint32_t exit = node.place - first_exit_;
    if (node.g + exits_.costs[exit] < best_) {
      best_ = node.g + exits_.costs[exit];
      emit(goal_, exits_.costs[exit], 0);
    }
    // Most arcs are passed over several at a time, by the cost so far of each entrance.
    const size_t count = scratch_.known.size();
    const float* const row = &links_.between_[exits_.numbers[exit] * count];
    float* const known = scratch_.known.data();
    const auto here = static_cast<float>(node.g);
    const auto most = static_cast<float>(best_ - least_rest_);
    for (size_t first = 0; first < count; first += kLanes) {
      int gains = 0;
      for (size_t i = first; i < first + kLanes; ++i) gains |= int{here + row[i] < known[i]};
      for (size_t i = first; gains != 0 && i < first + kLanes; ++i) {
        if (here + row[i] >= known[i]) continue;
        known[i] = here + row[i];
        if (known[i] < most) emit(entrances_.own_numbers[i], double{row[i]}, 0);
      }
    }
  }

 private:
  // Each of these two sets the costs of both sides, and `best_` to that of the way with no key,
  // which the exits' costs also end with.
  SearchEnd LookUpEnds() {
    exits_.cells.push_back(search_.start);
    for (const auto& [side, heading] :
         {std::pair(&entrances_, Heading::kOut), std::pair(&exits_, Heading::kIn)}) {
      side->costs.resize(side->cells.size());
      const SearchEnd end = LookUpCosts(search_, aids_, heading, side->cells, side->costs);
      if (end != SearchEnd::kGoal) return end;
    }
    best_ = exits_.costs.back();
    return SearchEnd::kGoal;
  }

  // The look-up of that way has climbed as far as any better one can.
  SearchEnd ReadBuckets() {
    const SearchEnd end = LookUpWay(search_, aids_, spare_).end;
    if (end != SearchEnd::kGoal && end != SearchEnd::kExhausted) return end;
    if (end == SearchEnd::kGoal) {
      scratch_.leg = search_.way;
      SpellOutLandings(scratch_.leg);
      best_ = CostOf(search_.layer, scratch_.leg);
      has_plain_way_ = true;
    }
    const Climb& climb = search_.workspace.Get<Climb>();
    for (const auto& [side, heading] :
         {std::pair(&entrances_, Heading::kOut), std::pair(&exits_, Heading::kIn)}) {
      scratch_.read.resize(side->own_numbers.size());
      (*links_.buckets_)[heading == Heading::kIn].Read(climb.reached(heading), scratch_.read);
      side->costs.clear();
      for (const uint32_t number : side->numbers) side->costs.push_back(scratch_.read[number]);
    }
    exits_.costs.push_back(best_);
    return SearchEnd::kGoal;
  }

  std::span<const KeyScratch::Pass> PassesFrom(uint32_t entrance) const {
    return std::ranges::equal_range(scratch_.passes, entrance, {}, &KeyScratch::Pass::entrance);
  }
  const Hop* CheapestPass(uint32_t entrance, uint32_t exit) const {
    return std::ranges::min(PassesFrom(entrance), {},
                            [&](const KeyScratch::Pass& pass) {
                              return pass.exit == exit ? pass.cost : kNowhere;
                            })
        .hop;
  }

  SearchEnd JoinLegs() {
    Way& way = search_.way;
    way.assign(1, {search_.start});
    const auto walk_to = [&](const GoalSet& goals) {
      scratch_.leg.clear();
      const GridSearch leg{search_.layer, search_.regions,   way.back().cell,
                           goals,         search_.workspace, scratch_.leg};
      const SearchEnd end = LookUpWay(leg, aids_, spare_).end;
      for (size_t i = 1; i < scratch_.leg.size(); ++i) way.push_back(scratch_.leg[i]);
      return end;
    };
    for (const Hop* hop : scratch_.taken | std::views::reverse) {
      scratch_.next.Reset();
      scratch_.next.Add({hop->from});
      if (const SearchEnd end = walk_to(scratch_.next); end != SearchEnd::kGoal) return end;
      way.push_back({hop->to, hop});
    }
    return walk_to(search_.goals);
  }

  const LockedLinks& links_;
  const GridSearch& search_;
  const LayerAids& aids_;
  Way& spare_;
  KeyScratch& scratch_;
  KeyScratch::Side& entrances_;
  KeyScratch::Side& exits_;
  Place first_exit_ = 0;
  Place goal_ = 0;
  double best_ = kNowhere;  // Of the ways to the goals so far.
  double least_rest_ = 0;
  bool has_plain_way_ = false;  // Whether the search has the way that takes no key.
};

absl::StatusOr<std::unique_ptr<LockedLinks>> LockedLinks::Build(const GridRegions& regions,
                                                                const LayerAids& aids,
                                                                const IndexBudget& budget) {
  const GridLayer& layer = regions.layer();
  auto made = std::make_unique<LockedLinks>();
  absl::flat_hash_map<Place, uint32_t> exit_numbers;
  for (const Hop& hop : layer.links().hops()) {
    if (hop.lock == 0 || !layer.IsFree(hop.from) || !layer.IsFree(hop.to) ||
        (hop.walks_off() && !layer.CanWalkOff(hop)))
      continue;
    if (made->entrances_.empty() || made->entrances_.back() != hop.from)
      made->entrances_.push_back(hop.from);
    const auto [exit, fresh] = exit_numbers.try_emplace(PlaceOf(hop.to), made->exits_.size());
    if (fresh) made->exits_.push_back(hop.to);
    made->passes_.push_back({&hop, static_cast<uint32_t>(made->entrances_.size() - 1), exit->second,
                             layer.CostOf(hop)});
  }
  constexpr size_t kMostBytes = size_t{64} << 20;
  const size_t pairs = made->exits_.size() * InLanes(made->entrances_.size());
  if (pairs * sizeof(float) > std::min(kMostBytes, budget.max_bytes)) return NoRoomForIndex();
  Checkpoint(pairs * sizeof(float));
  made->between_.reserve(pairs);

  if (aids.hierarchy.get() != nullptr)
    JERBOA_RETURN_IF_ERROR(made->AddBuckets(*aids.hierarchy.get(), budget));

  Workspace workspace;
  workspace.set_should_stop(budget.should_stop);
  const GoalSet none;
  Way way;
  std::vector<double> row(made->entrances_.size());
  for (const Cell exit : made->exits_) {
    const SearchEnd end = LookUpCosts({layer, regions, exit, none, workspace, way}, aids,
                                      Heading::kOut, made->entrances_, row);
    if (end == SearchEnd::kStopped || budget.should_stop())
      return absl::CancelledError("the index build was abandoned");
    if (end != SearchEnd::kGoal) return NoRoomForIndex();
    made->between_.insert(made->between_.end(), row.begin(), row.end());
    made->between_.resize(InLanes(made->between_.size()));
  }
  return made;
}

// The ends of every link are gates, and so nodes of either kind of hierarchy.
absl::Status LockedLinks::AddBuckets(const CellHierarchy& cells, const IndexBudget& budget) {
  if (std::max(entrances_.size(), exits_.size()) > Buckets::kMostTargets) return absl::OkStatus();
  std::array<Buckets, 2> both;
  for (const Heading heading : {Heading::kOut, Heading::kIn}) {
    std::vector<uint32_t> nodes;
    for (const Cell cell : heading == Heading::kOut ? entrances_ : exits_)
      nodes.push_back(cells.numbers ? cells.numbers->Of(cell) : cells.tables->corners.IdOf(cell));
    JERBOA_ASSIGN_OR_RETURN(both[heading == Heading::kIn],
                            Buckets::Build(cells.hierarchy, heading, nodes, budget));
  }
  buckets_ = std::move(both);
  return absl::OkStatus();
}

SearchResult LockedLinks::Search(const GridSearch& search, const LayerAids& aids,
                                 const GridLayer& keyed, Way& spare) const {
  const SearchResult result = Query(*this, search, aids, spare).Run(keyed);
  if (result.end != SearchEnd::kGoal) search.way.clear();
  return result;
}

}  // namespace jerboa
