#include <array>
#include <limits>
#include <ranges>

#include "base/cpu.h"
#include "solvers/index/index_search.h"
#include "solvers/index/leads.h"
#include "solvers/index/obstacles.h"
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
// Where scans could answer instead, and where only A* could.
constexpr size_t kMostPosts = 384;
constexpr size_t kMostPostsIfRough = 8192;
// Among more sites than this on one way, scans of the instance's own bitmaps are the quicker.
constexpr size_t kFewSites = 6;

struct InstanceScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + obstacles.Bytes() + successors.capacity() * sizeof(Successor) +
           touched.capacity() * sizeof(Cell) +
           (stored.capacity() + trial.capacity()) * sizeof(Waypoint) +
           exits.capacity() * sizeof(Exit) + leads.Bytes() + goals.Bytes();
  }

  struct Successor {
    Cell cell;
    double price;
    uint32_t arrival;
  };

  // A start of the search, and the cell of a range that it was found from.
  struct Exit {
    Cell cell;
    Cell end;
  };

  Obstacles obstacles;
  std::vector<Exit> exits;  // Of several for one cell, the last counts.
  std::vector<Successor> successors;
  std::vector<Cell> touched;
  Way stored;
  Way trial;
  Leads leads;
  Origin goals;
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
        obstacles_(scratch_.obstacles),
        leads_(scratch_.leads) {}

  SearchResult Run() {
    obstacles_.Reset(layer_, index_.gait);
    if (IsStraightWayClear()) return {SearchEnd::kGoal};
    SearchResult result = Begin();
    uint64_t expanded = result.expanded;
    bool sifted = openings_ == nullptr;
    for (int round = 0; result.end == SearchEnd::kGoal || result.end == SearchEnd::kExhausted;
         ++round) {
      const size_t before = obstacles_.size();
      if (round == kMostRounds || !MeetSitesOnWay()) break;
      const bool spoilt = WidensHorizon() || obstacles_.size() > before;
      if (!spoilt && !std::exchange(sifted, true)) MeetPromisingOpenings();
      if (HasTooManyPosts()) break;
      // An opening that is of no use on the bare map may still shorten a detour.
      const bool may_cut_detour = before > 0 && obstacles_.size() > before;
      if (!leads_.Settle() && !spoilt && !may_cut_detour) return {result.end, 0, expanded};
      result = Search(search_.limits.max_expansions - expanded);
      expanded += result.expanded;
    }
    search_.way.clear();
    return {result.end == SearchEnd::kStopped ? result.end : SearchEnd::kLimit, 0, expanded};
  }

  // As a rule of the best-first loop. A node's tag is its direction of arrival.
  Plane extent() const { return ExtentOf(layer_); }
  bool IsGoal(Place place) const { return place == PlaceOf(search_.start); }
  Cost Estimate(const Node<Cost>& node) {
    return node.g == 0 ? 0 : leads_.To(CellOf(node.place)).price;
  }

  template <class Emit>
  void Expand(const Node<Cost>& node, Emit emit) {
    const bool is_post = obstacles_.IsPost(CellOf(node.place));
    if (node.g > 0 && Finishes(node, is_post))
      return emit(PlaceOf(search_.start), finish_.price, 0);
    ListSuccessors(CellOf(node.place), is_post, node.is_start() ? kNoArrival : node.tag(), 0xFF);
    for (const auto& [to, price, arrival] : scratch_.successors) {
      if (leads_.To(to).price < kNoPrice) emit(PlaceOf(to), price, arrival);
    }
  }

 private:
  static constexpr uint32_t kNoArrival = 8;

  // Jumps only in `directions`.
  [[gnu::noinline]] void ListSuccessors(Cell from, bool is_post, uint32_t came,
                                        DirectionSet directions) {
    RunTuned([&] { FindSuccessors(from, is_post, came, directions); });
  }

  void FindSuccessors(Cell from, bool is_post, uint32_t came, DirectionSet directions) {
    scratch_.successors.clear();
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
        const bool is_link = FindHop(to, from, [&](double own) { return own == price; }) != nullptr;
        if (is_link ? layer_.IsFree(to) : !obstacles_.Spoil(from, to)) offer(to, price, 0);
      });
    }
    if (!index_.ground.cells().Get(from)) return;
    const DirectionSet moves = index_.locator.Moves(from);
    const Reaches reaches = ForEachJumpPoint<true>(index_.locator, from,
                                                   came == kNoArrival || is_post || is_gate
                                                       ? moves & directions
                                                       : index_.gait.Onward(came, moves),
                                                   [&](Cell to, uint32_t price, Direction arrival) {
                                                     if (!obstacles_.Spoil(from, to))
                                                       offer(to, price, arrival);
                                                   });
    const auto walk_to = [&](Cell to) {
      if (to != from && IsDirect(index_.locator, from, reaches, to) && !obstacles_.Spoil(from, to))
        offer(to, index_.gait.Across(from, to), 0);
    };
    for (const Cell post : obstacles_.outer_posts()) walk_to(post);
    walk_to(search_.start);
  }

  const Openings::Opening& opening(size_t i) const { return openings_->all()[i]; }
  // An open one whose price fits, on the map or in the instance; null if there is none.
  template <class Fits>
  const Hop* FindHop(Cell from, Cell to, Fits fits) const {
    for (const Hop& hop : layer_.links().From(from)) {
      for (const GridLayer* on : {&layer_, &layer_.base()}) {
        if (hop.to == to && on->Allows(hop) && fits(index_.gait.PriceOf(on->CostOf(hop) / even_)))
          return &hop;
      }
    }
    return nullptr;
  }

  // If this gives up. Otherwise only A* is left.
  bool ScansCanAnswer() const { return ScansSuffice(layer_) && !search_.goals.range(); }

  bool HasTooManyPosts() const {
    return obstacles_.posts().size() > (ScansCanAnswer() ? kMostPosts : kMostPostsIfRough);
  }

  // Each expansion tries every post. In a clutter, or on a long detour, where the estimate is poor,
  // this gives up about when the search that comes after it would have been done.
  uint64_t AffordableExpansions() const {
    const uint64_t cells = ExtentOf(layer_).size();
    const uint64_t tries = ScansCanAnswer() ? 4096 + cells / 16 : 65'536 + 8 * cells;
    const uint64_t by_posts = (tries - std::min(tries, tries_)) / TriesPerExpansion();
    if (!ScansCanAnswer()) return by_posts;
    const uint64_t most = 40 + index_.tables.corners.count() / 64;
    return std::min(by_posts, most - std::min(most, expansions_));
  }
  uint64_t TriesPerExpansion() const { return 1 + obstacles_.outer_posts().size(); }

  // Of the way from the start to it.
  uint64_t LowerBoundTo(const Goal& goal) const {
    return IsGroundAsFastAsAny() ? index_.LowerBound(search_.start, search_.goals, goal) : 0;
  }

  // Whether a goal that was left out, as too far to matter, might beat the way in hand.
  bool WidensHorizon() {
    const uint64_t before = std::exchange(horizon_, std::max(horizon_, price_));
    return std::ranges::any_of(search_.goals.goals(), [&](const Goal& goal) {
      const uint64_t least = LowerBoundTo(goal);
      return least > before && least < price_;
    });
  }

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

  // The first answer.
  SearchResult Begin() {
    leads_.Reset(index_, origin_, search_.start);
    MeetOpenings([&](size_t i) { return IsAtAnEnd(opening(i).site.Grown(1)); });
    if (obstacles_.size() == 0 && !(search_.goals.range() && search_.goals.range()->needs_sight)) {
      search_.way.clear();
      const GridSearch on_map{layer_.base(), search_.regions.base(), search_.start,
                              search_.goals, search_.workspace,      search_.way};
      const SearchResult result = SearchIndex(on_map, index_.tables, index_.labels, &price_);
      horizon_ = price_;
      return result;
    }
    origin_.Reset(Heading::kOut);
    if (layer_.base().IsFree(search_.start)) origin_.Add(index_, search_.start);
    leads_.Settle();
    horizon_ = kNoPrice;
    for (const Goal& goal : search_.goals.goals())
      horizon_ = std::min(horizon_, LowerBoundTo(goal));
    return Search(search_.limits.max_expansions);
  }

  // Meets those by which a way might beat the one in hand.
  void MeetPromisingOpenings() {
    const size_t count = openings_->all().size();
    std::array<uint64_t, kMostEasedSites> from_start;
    std::array<uint64_t, kMostEasedSites> to_goal;
    std::fill_n(from_start.begin(), count, kNoPrice);
    std::fill_n(to_goal.begin(), count, kNoPrice);
    Origin& goals = scratch_.goals;
    goals.Reset(Heading::kIn);
    RunTuned([&] {
      for (size_t first = 0; first < count; ++first) {
        const uint64_t price =
            opening(first).site.Grown(1).Contains(search_.start)
                ? 0
                : openings_->PriceOf(index_, first, origin_, Heading::kOut, price_);
        for (size_t i = 0; i < count && price < price_; ++i)
          from_start[i] = std::min(from_start[i], price + openings_->PriceBetween(first, i));
      }
      for (size_t last = 0; last < count; ++last) {
        const Box around = opening(last).site.Grown(1);
        uint64_t price = LowerBoundFrom(around);
        if (from_start[last] + price >= price_) continue;
        if (!search_.goals.range() && !IsAtAnEnd(around)) {
          if (goals.sources().empty()) AddGoalsTo(goals);
          price = openings_->PriceOf(index_, last, goals, Heading::kIn, price_ - from_start[last]);
        }
        for (size_t i = 0; i < count; ++i)
          to_goal[i] = std::min(to_goal[i], openings_->PriceBetween(i, last) + price);
      }
    });
    MeetOpenings([&](size_t i) { return from_start[i] + to_goal[i] < price_; });
  }

  void AddGoalsTo(Origin& goals) const {
    for (const Goal& goal : search_.goals.goals()) {
      if (layer_.base().IsFree(goal.cell)) goals.Add(index_, goal.cell);
    }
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
      if (leads_.Has(opening(i)) || !matters(i)) continue;
      leads_.Add(opening(i));
      obstacles_.Add(opening(i).site, opening(i).cells);
    }
  }

  // False if one is too large, or they are too many.
  bool MeetSitesOnWay() {
    obstacles_.FindOthersOn(search_.way, scratch_.touched);
    if (scratch_.touched.size() > kFewSites && ScansCanAnswer()) return false;
    for (const Cell cell : scratch_.touched) {
      if (obstacles_.Holds(cell)) continue;
      const std::optional<Box> site = SiteAround(layer_, cell);
      if (!site || HasTooManyPosts()) return false;
      MeetOpenings([&](size_t i) { return !opening(i).site.Intersect(*site).empty(); });
      if (!obstacles_.Holds(cell)) obstacles_.Add(*site);
    }
    return true;
  }

  // Whether the stored way from the start to the node is clear. One whose estimate is no news
  // mostly has the way of a node that was tried.
  bool Finishes(const Node<Cost>& node, bool is_post) {
    const Cell cell = CellOf(node.place);
    const Origin::Lead lead = leads_.To(cell);
    if (is_post) tried_ = -1;
    if (lead.hub == Origin::kNotStored || node.g + lead.price <= tried_) return false;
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

  // False if it was stopped.
  bool AddGoals(BestFirst<InstanceQuery>& loop) {
    scratch_.exits.clear();
    for (const Goal& goal : search_.goals.goals()) {
      if (LowerBoundTo(goal) > horizon_) continue;
      if (!search_.goals.range()) {
        loop.AddStart(PlaceOf(goal.cell));
        continue;
      }
      if (search_.workspace.ShouldStop()) return false;
      AddRange(goal, loop);
    }
    return true;
  }

  // The cells of its rim are many and have few successors between them, so those are the starts.
  void AddRange(const Goal& goal, BestFirst<InstanceQuery>& loop) {
    RangeArea& area = search_.workspace.Get<RangeArea>();
    // On the map's cells, so that a way runs into the sites that it has yet to meet.
    area.Fill(layer_.base(), layer_, search_.goals, goal);
    const auto add = [&](Cell cell) {
      if (layer_.IsFree(cell) || !obstacles_.Holds(cell)) loop.AddStart(PlaceOf(cell));
    };
    if (index_.ground.gates() != nullptr) area.ForEachAmong(*index_.ground.gates(), add);
    for (const Cell post : obstacles_.posts()) {
      if (search_.goals.InRange(layer_, post, goal)) add(post);
    }
    if (area.Contains(search_.start)) add(search_.start);
    area.ForEachOnRim([&](Cell end, DirectionSet from) {
      if (index_.ground.IsGate(end) || obstacles_.IsPost(end)) return;
      ListSuccessors(end, false, kNoArrival, from);
      for (const auto& [to, price, arrival] : scratch_.successors) {
        if (leads_.To(to).price < kNoPrice && loop.AddStart(PlaceOf(to), price))
          scratch_.exits.push_back({to, end});
      }
    });
  }

  // Leaves the way, and its price.
  SearchResult Search(uint64_t max_expansions) {
    Way& way = search_.way;
    way.clear();
    price_ = kNoPrice;
    tried_ = -1;
    finish_ = {};
    max_expansions = std::min(max_expansions, AffordableExpansions());
    BestFirst<InstanceQuery> loop(*this, search_.workspace,
                                  {.limits = {max_expansions}, .expansions_per_poll = 64});
    if (!AddGoals(loop)) return {SearchEnd::kStopped};
    const SearchResult result = loop.Run();
    TraceCells(loop.nodes(), search_);
    tries_ += result.expanded * TriesPerExpansion();
    expansions_ += result.expanded;
    if (result.end != SearchEnd::kGoal) return result;
    const Pool<Node<Cost>>& nodes = loop.nodes();
    Node<Cost> node = nodes[result.goal];
    price_ = std::ceil(node.g);
    way.push_back({search_.start});
    if (!node.is_start() && nodes[node.parent()].place == finish_.place) {
      way = scratch_.stored;
      node = nodes[node.parent()];
    }
    for (; !node.is_start(); node = nodes[node.parent()]) {
      const Node<Cost>& next = nodes[node.parent()];
      const auto fits = [&](double price) { return next.g + price == node.g; };
      if (const Hop* const hop = FindHop(CellOf(node.place), CellOf(next.place), fits)) {
        way.push_back({hop->to, hop});
      } else {
        AppendReversed(CellOf(next.place), way);
      }
    }
    if (node.g > 0) {
      const auto exits = scratch_.exits | std::views::reverse;
      AppendReversed(std::ranges::find(exits, CellOf(node.place), &Exit::cell)->end, way);
    }
    return result;
  }

  using Exit = InstanceScratch::Exit;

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
  Leads& leads_;
  uint64_t expansions_ = 0;  // These two in all its searches.
  uint64_t tries_ = 0;       // Of posts.
  // Of the last search.
  uint64_t price_ = 0;
  uint64_t horizon_ = 0;  // Goals that are certainly further are left out.
  double tried_ = 0;
  Finish finish_;
};

}  // namespace

SearchResult SearchInstance(const GridSearch& search, const JumpTables& tables,
                            const RouteIndex& index, const Openings* openings) {
  if (openings != nullptr && !openings->workable()) return {SearchEnd::kLimit};
  const JumpIndex both{tables, index};
  return InstanceQuery(search, both, openings).Run();
}

}  // namespace jerboa
