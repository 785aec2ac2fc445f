#include <array>
#include <limits>

#include "base/cpu.h"
#include "solvers/index/index_search.h"
#include "solvers/index/obstacles.h"
#include "solvers/index/openings.h"
#include "solvers/jps/jump_rule.h"

// A query pays only for the changes on its way. It is answered on the map with just the sites that
// it has met, at first none; if that way touches others, or an opening might beat it, it is
// answered again with those as well.
//
// Each answer is jump point search from the goals back to the start. The index's distance from the
// start is an all but perfect estimate, and the search ends at the first corner whose stored way no
// site spoils (Bono, Gerevini, Harabor and Stuckey, "Path Planning with CPD Heuristics", 2019).

namespace jerboa {
namespace {

constexpr int kMostRounds = 8;
constexpr size_t kMostPosts = 384;

struct InstanceScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + obstacles.Bytes() + successors.capacity() * sizeof(Successor) +
           touched.capacity() * sizeof(Cell) +
           (stored.capacity() + trial.capacity()) * sizeof(Waypoint) +
           (prices.capacity() + met.capacity()) * sizeof(uint64_t);
  }

  struct Known {
    Place place;
    uint32_t hub;
    uint64_t price;
  };

  struct Successor {
    Cell cell;
    double price;
    uint32_t arrival;
  };

  Obstacles obstacles;
  std::vector<Successor> successors;
  std::vector<Cell> touched;
  Way stored;
  Way trial;
  std::vector<uint64_t> prices;  // From the start to each opening.
  std::vector<size_t> met;       // The openings that are among the obstacles.
  std::array<Known, 256> estimates;
};

class InstanceQuery {
 public:
  using Cost = double;
  static constexpr Ties kTies = Ties::kLargerG;

  InstanceQuery(const GridSearch& search, const JumpIndex& index, const Openings* openings)
      : search_(search),
        layer_(search.layer),
        index_(index),
        even_(index.ground.CostOn(layer_.base())),
        openings_(openings),
        origin_(search.workspace.Get<IndexScratch>().origin),
        scratch_(search.workspace.Get<InstanceScratch>()),
        obstacles_(scratch_.obstacles) {}

  SearchResult Run() {
    obstacles_.Reset(layer_, index_.gait);
    scratch_.met.clear();
    if (IsStraightWayClear()) return {SearchEnd::kGoal};
    RunTuned([&] { origin_.Reset(index_, search_.start); });
    ForgetEstimates();
    if (openings_ != nullptr) {
      openings_->PricesFrom(index_, origin_, scratch_.prices);
      MeetOpenings([&](size_t i) { return IsAtAnEnd(opening(i).site.Grown(1)); });
    }
    uint64_t expanded = 0;
    for (int round = 0; round < kMostRounds && obstacles_.posts().size() <= kMostPosts; ++round) {
      const SearchResult result = Search(search_.limits.max_expansions - expanded);
      expanded += result.expanded;
      if (result.end != SearchEnd::kGoal && result.end != SearchEnd::kExhausted)
        return {result.end, 0, expanded};
      const size_t before = obstacles_.size();
      MeetOpenings([&](size_t i) {
        return scratch_.prices[i] + LowerBoundFrom(opening(i).site.Grown(1)) < price_;
      });
      if (!MeetSitesOnWay()) break;
      if (obstacles_.size() == before) return {result.end, 0, before > 0 ? expanded : 0};
    }
    search_.way.clear();
    return {SearchEnd::kLimit, 0, expanded};
  }

  // As a rule of the best-first loop. A node's tag is its direction of arrival.
  Plane extent() const { return ExtentOf(layer_); }
  bool IsGoal(Place place) const { return place == PlaceOf(search_.start); }
  Cost Estimate(const Node<Cost>& node) {
    return node.is_start() ? 0 : LeadTo(CellOf(node.place)).price;
  }

  template <class Emit>
  void Expand(const Node<Cost>& node, Emit emit) {
    const bool is_post = obstacles_.IsPost(CellOf(node.place));
    if (!node.is_start() && Finishes(node, is_post))
      return emit(PlaceOf(search_.start), finish_.price, 0);
    scratch_.successors.clear();
    RunTuned([&] { ListSuccessors(node, is_post); });
    for (const auto& [to, price, arrival] : scratch_.successors) {
      if (LeadTo(to).price < kNoPrice) emit(PlaceOf(to), price, arrival);
    }
  }

 private:
  void ListSuccessors(const Node<Cost>& node, bool is_post) {
    const Cell from = CellOf(node.place);
    const auto offer = [&](Cell to, double price, uint32_t arrival) {
      scratch_.successors.push_back({to, price, arrival});
    };
    const bool is_gate = index_.ground.IsGate(from);
    if (is_post) {
      ForEachPricedArc(layer_, index_.gait, even_, from, 0xFF, Heading::kIn,
                       [&](Cell to, double price) {
                         if (index_.ground.IsGate(to) || obstacles_.IsPost(to)) offer(to, price, 0);
                       });
    } else if (is_gate) {
      index_.ground.ForEachRoughArc(from, Heading::kIn, [&](Cell to, double price) {
        const Hop* const hop = layer_.links().Cheapest(to, from);
        const bool is_link = hop != nullptr && PriceOf(*hop) == price;
        if (is_link ? layer_.IsFree(to) : !obstacles_.Spoil(from, to)) offer(to, price, 0);
      });
    }
    if (!index_.ground.cells().Get(from)) return;
    const DirectionSet moves = index_.locator.Moves(from);
    const Reaches reaches = ForEachJumpPoint<true>(
        index_.locator, from,
        node.is_start() || is_post || is_gate ? moves : index_.gait.Onward(node.tag(), moves),
        [&](Cell to, uint32_t price, Direction arrival) {
          if (!obstacles_.Spoil(from, to)) offer(to, price, arrival);
        });
    const auto walk_to = [&](Cell to) {
      if (to != from && IsDirect(index_.locator, from, reaches, to) && !obstacles_.Spoil(from, to))
        offer(to, index_.gait.Across(from, to), 0);
    };
    for (const Cell post : obstacles_.posts()) walk_to(post);
    walk_to(search_.start);
  }

  const Openings::Opening& opening(size_t i) const { return openings_->all()[i]; }
  double PriceOf(const Hop& hop) const { return index_.gait.PriceOf(hop.cost / even_); }

  // Whether no change can beat open ground.
  bool IsGroundAsFastAsAny() const { return openings_ == nullptr || layer_.min_cost() >= even_; }

  bool IsStraightWayClear() const {
    if (!IsGroundAsFastAsAny() || !layer_.base().IsFree(search_.start) ||
        !WalkStraightThere(search_, index_.tables)) {
      return false;
    }
    obstacles_.FindOthersOn(search_.way, scratch_.touched);
    return scratch_.touched.empty();
  }

  bool IsAtAnEnd(const Box& box) const {
    return box.Contains(search_.start) ||
           std::ranges::any_of(search_.goals.goals(), [&](const Goal& goal) {
             return !box.Intersect(search_.goals.BoxOf(layer_, goal)).empty();
           });
  }

  // Of the way from there to a goal.
  uint64_t LowerBoundFrom(const Box& box) const {
    uint64_t least = kNoPrice;
    for (const Goal& goal : search_.goals.goals()) {
      const Box ends = search_.goals.BoxOf(layer_, goal);
      const Cell end = ends.Clamp(box.min);
      const Cell nearest = box.Clamp(end);
      least = std::min<uint64_t>(least, index_.gait.Across(nearest, ends.Clamp(nearest)));
      if (index_.ground.has_shortcuts())
        least = std::min<uint64_t>(least, ends.min == ends.max ? index_.ground.MarginOf(end) : 0);
    }
    return IsGroundAsFastAsAny() ? least : least * (layer_.min_cost() / even_);
  }

  // Adds the openings for which matters(number) holds.
  template <class Matters>
  void MeetOpenings(Matters matters) {
    const size_t count = openings_ != nullptr ? openings_->all().size() : 0;
    for (size_t i = 0; i < count; ++i) {
      if (std::ranges::find(scratch_.met, i) != scratch_.met.end() || !matters(i)) continue;
      scratch_.met.push_back(i);
      obstacles_.Add(opening(i).site, opening(i).cells);
      if (scratch_.prices[i] < kNoPrice) origin_.Hubs().Add(opening(i).out, scratch_.prices[i]);
      ForgetEstimates();
    }
  }

  // False if one is too large.
  bool MeetSitesOnWay() {
    obstacles_.FindOthersOn(search_.way, scratch_.touched);
    for (const Cell cell : scratch_.touched) {
      if (obstacles_.Holds(cell)) continue;
      const std::optional<Box> site = SiteAround(layer_, cell);
      if (!site || obstacles_.posts().size() > kMostPosts) return false;
      MeetOpenings([&](size_t i) { return !opening(i).site.Intersect(*site).empty(); });
      if (!obstacles_.Holds(cell)) obstacles_.Add(*site);
    }
    return true;
  }

  void ForgetEstimates() { scratch_.estimates.fill({kNoArc}); }

  // The cheapest way from the start to a corner or a post, on the map with the openings met.
  [[gnu::noinline]] Origin::Lead LeadTo(Cell cell) {
    const Place place = PlaceOf(cell);
    InstanceScratch::Known& known = scratch_.estimates[place * 0x9E3779B1U >> 24];
    if (known.place != place) {
      const Origin::Lead lead = RunTuned([&] { return FindLead(cell); });
      known = {place, lead.hub, lead.price};
    }
    return {known.price, known.hub};
  }

  static constexpr uint32_t kNoHub = Origin::kDirect - 1;  // Of a lead that is not stored.

  Origin::Lead FindLead(Cell cell) {
    if (cell == search_.start) return {0, kNoHub};
    Origin::Lead lead{kNoPrice, kNoHub};
    const auto consider = [&](uint64_t price) {
      if (price < lead.price) lead = {price, kNoHub};
    };
    for (const size_t i : scratch_.met) {
      if (opening(i).site.Grown(1).Contains(cell) &&
          std::ranges::find(opening(i).cells, cell) != opening(i).cells.end()) {
        return {scratch_.prices[i], kNoHub};
      }
    }
    if (index_.tables.corners.Contains(cell)) {
      lead = origin_.LeadTo(index_, cell, index_.LabelOf(cell, Heading::kIn));
      for (const size_t i : scratch_.met)
        consider(scratch_.prices[i] + opening(i).Sees(index_, cell));
      return lead;
    }
    const Reaches reaches =
        index_.ForEachRamp(cell, [&](Cell corner, uint32_t cost, uint32_t /*arrival*/) {
          consider(LeadTo(corner).price + cost);
        });
    const auto walk_from = [&](Cell from, uint64_t price) {
      if (IsDirect(index_.locator, cell, reaches, from))
        consider(price + index_.gait.Across(from, cell));
    };
    walk_from(search_.start, 0);
    for (const size_t i : scratch_.met) {
      for (const auto& lookout : opening(i).lookouts) walk_from(lookout.cell, scratch_.prices[i]);
    }
    return lead;
  }

  // Whether the stored way from the start to the node is clear. One whose estimate is no news
  // mostly has the way of a node that was tried.
  bool Finishes(const Node<Cost>& node, bool is_post) {
    const Cell cell = CellOf(node.place);
    const Origin::Lead lead = LeadTo(cell);
    if (is_post) tried_ = -1;
    if (lead.hub == kNoHub || node.g + lead.price <= tried_) return false;
    tried_ = node.g + lead.price;
    Ramp corner{cell, cell, 0};
    index_.Fetch({&corner, 1}, Heading::kIn);
    if (!origin_.Unpack(index_, lead, corner, scratch_.trial)) return false;
    NameLinks(index_.tables, scratch_.trial);
    if (obstacles_.Spoil(scratch_.trial)) return false;
    scratch_.stored.swap(scratch_.trial);
    finish_ = {node.place, 1.0 * lead.price};
    return true;
  }

  void AddGoals(BestFirst<InstanceQuery>& loop) {
    const GoalSet& goals = search_.goals;
    const auto add = [&](Cell cell) { loop.AddStart(PlaceOf(cell)); };
    for (const Goal& goal : goals.goals()) {
      if (!goals.range()) {
        add(goal.cell);
        continue;
      }
      RangeArea& area = search_.workspace.Get<RangeArea>();
      area.Fill(layer_, goals, goal);
      area.ForEachOnRim([&](Cell cell, DirectionSet) { add(cell); });
      if (index_.ground.gates() != nullptr) area.ForEachAmong(*index_.ground.gates(), add);
      for (const Cell post : obstacles_.posts()) {
        if (area.Contains(post)) add(post);
      }
      if (area.Contains(search_.start)) add(search_.start);
    }
  }

  // Leaves the way, and its price.
  SearchResult Search(uint64_t max_expansions) {
    Way& way = search_.way;
    way.clear();
    price_ = kNoPrice;
    tried_ = -1;
    finish_ = {};
    BestFirst<InstanceQuery> loop(*this, search_.workspace,
                                  {.limits = {max_expansions}, .expansions_per_poll = 64});
    AddGoals(loop);
    const SearchResult result = loop.Run();
    if (result.end != SearchEnd::kGoal) return result;
    const Pool<Node<Cost>>& nodes = loop.nodes();
    Node<Cost> node = nodes[result.goal];
    price_ = node.g;
    way.push_back({search_.start});
    if (!node.is_start() && nodes[node.parent()].place == finish_.place) {
      way = scratch_.stored;
      node = nodes[node.parent()];
    }
    for (; !node.is_start(); node = nodes[node.parent()]) {
      const Node<Cost>& next = nodes[node.parent()];
      const Hop* const hop = layer_.links().Cheapest(CellOf(node.place), CellOf(next.place));
      if (hop != nullptr && next.g + PriceOf(*hop) == node.g) {
        way.push_back({hop->to, hop});
      } else {
        AppendReversed(CellOf(next.place), way);
      }
    }
    return result;
  }

  struct Finish {
    Place place = kNoArc;
    double price = 0;
  };

  const GridSearch& search_;
  const GridLayer& layer_;
  const JumpIndex& index_;
  const double even_;
  const Openings* openings_;
  Origin& origin_;
  InstanceScratch& scratch_;
  Obstacles& obstacles_;
  // Of the last search.
  double price_ = 0;
  double tried_ = 0;
  Finish finish_;
};

}  // namespace

SearchResult SearchInstance(const GridSearch& search, const JumpTables& tables,
                            const RouteIndex& index, const Openings* openings) {
  if (openings != nullptr && !openings->workable()) return {SearchEnd::kLimit};
  return InstanceQuery(search, JumpIndex{tables, index}, openings).Run();
}

}  // namespace jerboa
