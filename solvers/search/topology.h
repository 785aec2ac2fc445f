#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "maps/geometry.h"

// What a kind of map tells the algorithms of this folder: what is joined to what.

namespace jerboa {

// A node. Its meaning is given by the extent of its network, which is one of the next two.
using Place = uint32_t;

// Places lie in a plane, with x in the low half and y in the high, and a search pays in memory for
// the area that it touches. Hexagons fit by column and row, and floors one below the other.
struct Plane {
  size_t size() const { return size_t{width} * height; }
  size_t NumberOf(Place place) const { return size_t{place >> 16} * width + (place & 0xFFFF); }

  uint32_t width = 0;
  uint32_t height = 0;
};

constexpr Place PlaceOf(Cell cell) {
  return static_cast<Place>(cell.x) | static_cast<Place>(cell.y) << 16;
}
constexpr Cell CellOf(Place place) {
  return {static_cast<int32_t>(place & 0xFFFF), static_cast<int32_t>(place >> 16)};
}

// Places are the numbers below `count`.
struct Numbered {
  size_t size() const { return count; }
  static size_t NumberOf(Place place) { return place; }

  uint32_t count = 0;
};

// Turns a map's costs into prices, which are whole numbers, so that sums are exact and equally good
// ways tie. A cost of `cheapest` has the price `step`.
struct PriceScale {
  bool operator==(const PriceScale&) const = default;

  double PriceOf(double cost, double length = 1) const {
    return std::floor(cost / cheapest * length * step + (round_down ? 0 : 0.5));
  }
  double per_cost() const { return step / cheapest; }

  double step = 1;
  double cheapest = 1;
  bool round_down = false;  // Prices then bound costs from below.
};

// Whether a search follows arcs out of its starts, or back from its goals.
enum class Heading { kOut, kIn };

constexpr Heading Opposite(Heading heading) {
  return heading == Heading::kOut ? Heading::kIn : Heading::kOut;
}

// Stands for a function that takes an arc: its other end, its cost, which is not negative, and
// `via`, by which its network knows it.
template <class Cost>
using ArcVisitor = void (*)(Place other, Cost cost, uint32_t via);

inline constexpr uint32_t kNoArc = ~uint32_t{0};

// All that a search needs. A network may be a thin view of another.
template <class T>
concept Network = requires(const T& network, Place place, ArcVisitor<typename T::Cost> visit) {
  network.extent().NumberOf(place);
  network.ForEachArcFrom(place, visit);
};

// A network that can be gone through whole, in either heading.
template <class T>
concept Surveyable = Network<T> && requires(const T& network, Place place, void (*node)(Place),
                                            ArcVisitor<typename T::Cost> visit) {
  network.ForEachNode(node);  // Always in the same order.
  network.ForEachArcInto(place, visit);
  // Whether an arc out of `place` puts its ends in one region. One that can be retraced does.
  { network.Joins(place, kNoArc) } -> std::same_as<bool>;
};

// A map as one mover meets it, in the map's own coordinates.
template <class T>
concept Topology = Surveyable<T> && requires(const T& map, Place place, const Point& point) {
  // No way from the first to the second costs less. It falls along an arc by at most its cost.
  { map.LowerBound(place, place) } -> std::same_as<typename T::Cost>;
  { map.PositionOf(place) } -> std::convertible_to<Point>;
  // Where a mover at the point stands, if it can stand there.
  { map.NodeAt(point) } -> std::same_as<std::optional<Place>>;
};

// The cheapest arc from one node to another, and the first of equals; kNoArc if there is none.
template <Network T>
uint32_t ArcBetween(const T& network, Place from, Place to) {
  uint32_t cheapest = kNoArc;
  typename T::Cost least{};
  network.ForEachArcFrom(from, [&](Place other, typename T::Cost cost, uint32_t via) {
    if (other != to || (cheapest != kNoArc && cost >= least)) return;
    cheapest = via;
    least = cost;
  });
  return cheapest;
}

}  // namespace jerboa
