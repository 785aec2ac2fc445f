#pragma once

#include <cstdint>
#include <optional>

#include "maps/navmesh/locator.h"
#include "maps/navmesh/nav_mesh.h"
#include "maps/navmesh/shut_set.h"
#include "solvers/search/place_tolls.h"
#include "solvers/search/topology.h"

namespace jerboa::navmesh {

// Set in an arc's `via` if that numbers one of the surface's hops rather than one of its arcs.
inline constexpr uint32_t kViaHop = uint32_t{1} << 31;

// The polygons that are open to a mover, each standing for its middle.
class MeshTopology {
 public:
  using Cost = float;

  // All must outlive this. It binds `with` to the mover's surface.
  MeshTopology(const NavMesh& of, const Mover& as, const ShutSet& shut, Locator& with)
      : mesh(of), mover(as), surface(*as.surface), locator(with), shut_(shut) {
    with.Bind(surface);
  }

  bool has_doors_shut() const { return !shut_.empty() || tolls != nullptr; }
  bool IsOpen(uint32_t polygon) const {
    return mover.RateOn(polygon) > 0 && !shut_.Contains(polygon) &&
           (tolls == nullptr || tolls->At(polygon) != kWallFactor);
  }
  // The cost of a unit of distance on an open polygon.
  float RateOn(uint32_t polygon) const {
    const float rate = mover.RateOn(polygon) * (shut_.has_tolls() ? shut_.TollOn(polygon) : 1);
    return tolls != nullptr ? rate * static_cast<float>(tolls->At(polygon)) : rate;
  }
  bool IsOpen(const Hop& hop) const {
    return mover.CanTake(hop) && !shut_.Contains(surface.polygon_count() + mesh.NumberOf(hop)) &&
           IsOpen(hop.to.polygon);
  }

  // The open ground that a mover at `point` stands on, if any.
  Spot Stand(Vec point) const {
    const Spot spot = locator.Under(point, [&](uint32_t polygon) { return IsOpen(polygon); });
    return spot && IsOpen(spot.polygon) ? spot : Spot{};
  }

  Vec MiddleOf(uint32_t polygon) const {
    const std::span<const Vec> corners = surface.corners(polygon);
    Vec middle;
    for (const Vec corner : corners)
      middle = middle + corner * (1.0F / static_cast<float>(corners.size()));
    return middle;
  }

  Numbered extent() const { return {surface.polygon_count()}; }

  void ForEachNode(auto visit) const {
    for (Place polygon = 0; polygon < surface.polygon_count(); ++polygon) {
      if (IsOpen(polygon)) visit(polygon);
    }
  }

  void ForEachArcFrom(Place polygon, auto visit) const {
    ForEachNeighbour(polygon, visit);
    for (const uint32_t h : surface.HopsFrom(polygon)) {
      const Hop& hop = surface.hops()[h];
      if (IsOpen(hop)) visit(hop.to.polygon, CostBetweenMiddles(hop), h | kViaHop);
    }
  }

  void ForEachArcInto(Place polygon, auto visit) const {
    ForEachNeighbour(polygon, visit);
    for (const uint32_t h : surface.HopsInto(polygon)) {
      const Hop& hop = surface.hops()[h];
      if (IsOpen(hop) && IsOpen(hop.from.polygon))
        visit(hop.from.polygon, CostBetweenMiddles(hop), h | kViaHop);
    }
  }

  bool Joins(Place /*polygon*/, uint32_t via) const {
    return (via & kViaHop) == 0 || surface.hops()[via & ~kViaHop].link->two_way;
  }

  Cost LowerBound(Place from, Place to) const {
    return mover.cheap_hops.empty() ? mover.lowest_rate * Distance(MiddleOf(from), MiddleOf(to))
                                    : 0;
  }

  Point PositionOf(Place polygon) const {
    return mesh.frame.Out(surface.Closest(polygon, MiddleOf(polygon)));
  }

  std::optional<Place> NodeAt(const Point& point) const {
    const Spot spot = Stand(mesh.frame.In(point));
    return spot ? std::optional(spot.polygon) : std::nullopt;
  }

  const NavMesh& mesh;
  const Mover& mover;
  const Surface& surface;
  const Locator& locator;
  const PlaceTolls* tolls = nullptr;  // One query's.

 private:
  float CostFromMiddle(Spot to) const {
    return Distance(MiddleOf(to.polygon), to.at) * RateOn(to.polygon);
  }
  float CostBetweenMiddles(const Hop& hop) const {
    return CostFromMiddle(hop.from) + mover.CostOf(hop) + CostFromMiddle(hop.to);
  }

  void ForEachNeighbour(Place polygon, auto& visit) const {
    for (const uint32_t a : surface.ArcsFrom(polygon)) {
      const Surface::Arc& arc = surface.arc(a);
      if (!IsOpen(arc.polygon)) continue;
      visit(arc.polygon,
            CostFromMiddle({polygon, arc.middle}) + CostFromMiddle({arc.polygon, arc.middle}), a);
    }
  }

  const ShutSet& shut_;
};

static_assert(Topology<MeshTopology>);

}  // namespace jerboa::navmesh
