#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "solvers/queries/find_path.h"
#include "solvers/search/best_first.h"

// Reach, Flee, Surround and GetCosts are written once, against a Board: a map of places that are
// points, as one query's mover meets it among that query's avoided areas and bodies. It speaks in
// the map's units, but for the prices of its arcs.
//
//   using Cost;
//   double per_cost();  // The price of a cost of 1.
//   extent();
//   // As a rule's. With `freely`, the caller takes every arc, so some may be left out.
//   void Expand(Node<Cost>, bool freely, auto emit);
//   double rate();           // No walk costs less for each unit of straight distance,
//   double LeewayOf(Place);  // and none that is within this of the place can take a link.
//
//   bool IsOnMap(Point);
//   std::optional<Place> NodeAt(Point);
//   Point PointOf(Place);     // As an answer gives it,
//   Point PositionOf(Place);  // and as distances are measured from it.
//   Point AsMeasured(Point);  // A query's point, as distances are measured from it.
//   double slack();           // Distances that differ by less are equal.
//   double SquaredLengthOf(Point way, RangeMetric);
//   bool TakesAway(Place);  // Whether whoever steps there is taken by a link, and cannot stay.
//   bool takes_links();
//   static constexpr bool kFlat;
//   bool IsInRange(Place, Point target, GoalRange);
//   // The places to stay on that are within a radius on each axis, and perhaps others. False, with
//   // any list, if that would be thousands.
//   bool ListNear(Point, double radius, std::vector<Place>&);
//
//   bool MayReach(Place from, Place to);  // False only if there is no way.
//   // Sets those costs that an index knows; infinity for no way. False if it was stopped.
//   bool LookUp(Place from, std::span<const Place> to, std::span<double> costs);
//   uint64_t ExpansionsForAPath();  // That take as long as a FindPath; 0 if that is this search.
//   absl::Status FindPath(Place from, Place to, Shape, Path&);
//   void Write(std::span<const Place> way, double cost, Shape, Path&);

namespace jerboa {

// A search of a board, which an Aim steers. That has
//
//   bool IsGoal(Place);
//   void Visit(Place, double cost);  // Each place that is expanded, at its least cost.
//   double Distance(Place);          // A straight one that is yet to go. Consistent.
//   bool refuses();                  // Whether there is a place that the next refuses.
//   bool Admits(Place);
template <class Board, class Aim>
class BoardSearch {
 public:
  using Cost = typename Board::Cost;
  static constexpr Ties kTies = std::is_integral_v<Cost> ? Ties::kInLanes : Ties::kLargerG;

  // It enters no place that costs over `max_cost`.
  BoardSearch(Board& board, Aim& aim, Workspace& workspace, Place start, double max_cost)
      : board_(board),
        aim_(aim),
        workspace_(workspace),
        start_(start),
        origin_(board.PositionOf(start)),
        per_price_(1 / board.per_cost()),
        most_(max_cost * board.per_cost() * (1 + (std::is_integral_v<Cost> ? 5e-8 : 1e-9))),
        rate_(board.rate() * board.per_cost() * (1 - 1e-6)),
        leeway_(board.LeewayOf(start)) {}

  SearchResult Run(uint64_t max_expansions = SearchLimits().max_expansions) {
    BestFirst loop(*this, workspace_, {.limits = {max_expansions}, .expansions_per_poll = 256});
    loop.AddStart(start_);
    return loop.Run();
  }

  // These two until the workspace's next search.
  const Pool<Node<Cost>>& nodes() const { return workspace_.Get<SearchSpace>().nodes<Cost>(); }
  void WriteWayTo(uint32_t index, Shape shape, std::vector<Place>& way, Path& path) const {
    way.clear();
    for (uint32_t i = index; i != Node<Cost>::kNoParent; i = nodes()[i].parent())
      way.push_back(nodes()[i].place);
    std::ranges::reverse(way);
    board_.Write(way, nodes()[index].g / board_.per_cost(), shape, path);
  }

  // As a rule of the best-first loop.
  auto extent() const { return board_.extent(); }
  bool IsGoal(Place place) const { return aim_.IsGoal(place); }
  Cost Estimate(const Node<Cost>& node) const {
    double distance = aim_.Distance(node.place);
    if (distance > 0 && leeway_ != kNowhere)
      distance = std::min(distance, leeway_ - Distance(origin_, board_.PositionOf(node.place)));
    return static_cast<Cost>(
        std::clamp<double>(distance * rate_, 0, std::numeric_limits<Cost>::max() * 0.5));
  }
  void Expand(const Node<Cost>& node, auto emit) {
    aim_.Visit(node.place,
               std::is_integral_v<Cost> ? node.g * per_price_ : node.g / board_.per_cost());
    const double left = most_ - node.g;
    board_.Expand(node, !aim_.refuses(), [&](Place to, Cost step, uint32_t tag, auto... by) {
      if (step <= left && aim_.Admits(to) && (aim_.Admits(by) && ...)) emit(to, step, tag);
    });
  }

 private:
  Board& board_;
  Aim& aim_;
  Workspace& workspace_;
  const Place start_;
  const Point origin_;
  const double per_price_;
  const double most_;
  const double rate_;
  const double leeway_;
};

// What most aims leave as it is.
struct PlainAim {
  static void Visit(Place /*place*/, double /*cost*/) {}
  static double Distance(Place /*place*/) { return 0; }
  static bool refuses() { return false; }
  static bool Admits(Place /*place*/) { return true; }
};

inline double OrNoLimit(double max_cost) { return max_cost > 0 ? max_cost : kNowhere; }

template <class Board>
Outcome RefusalOfStart(const Board& board, const Point& start) {
  return board.IsOnMap(start) ? Outcome::kStartBlocked : Outcome::kOutOfBounds;
}

inline absl::Status TooMuchMemory() {
  return absl::ResourceExhaustedError("the query needs more memory than a workspace may hold");
}

// Of a search that has no limit on its expansions.
inline absl::Status StatusOf(SearchEnd end) {
  if (end == SearchEnd::kGoal || end == SearchEnd::kExhausted) return absl::OkStatus();
  return end == SearchEnd::kStopped ? StoppedError() : TooMuchMemory();
}

}  // namespace jerboa
