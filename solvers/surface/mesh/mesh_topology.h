#pragma once

#include <cstdint>
#include <optional>

#include "maps/navmesh/locator.h"
#include "maps/navmesh/nav_mesh.h"
#include "maps/navmesh/shut_set.h"
#include "solvers/search/topology.h"

namespace jerboa::navmesh {

// Set in an arc's `via` if that numbers one of the surface's hops rather than one of
// the polygon's arcs.
inline constexpr uint32_t kViaHop = uint32_t{1} << 31;

// The polygons that are open to a mover, each standing for its middle.
class MeshTopology {
 public:
  using Cost = float;

  // All must outlive this. `on` is of the mover's surface.
  MeshTopology(const NavMesh& of, const Mover& as, const ShutSet& shut, const CutSurface& on)
      : mesh(of), mover(as), surface(*as.surface), ground(on), locator(on), shut_(shut) {}

  // Whether some way may be shut, or dearer, that is not on the bare map with every word held.
  bool is_changed() const { return is_reshaped() || mover.has_locked_links; }
  bool is_reshaped() const { return !shut_.empty() || ground.is_cut(); }
  // False only if all that touches the polygon is as on the bare map.
  bool IsNearChange(uint32_t polygon) const {
    return ground.MayDiffer(polygon) || (!shut_.empty() && shut_.MayBeBeside(polygon));
  }

  bool IsOpen(uint32_t polygon) const {
    const uint32_t whole = ground.WholeOf(polygon);
    return mover.RateOn(whole) > 0 && !shut_.Contains(whole) && ground.TollOn(polygon) != kInfinity;
  }
  // The cost of a unit of distance on an open polygon.
  float RateOn(uint32_t polygon) const {
    return mover.RateOn(ground.WholeOf(polygon)) * ground.TollOn(polygon);
  }

  bool IsOpen(const Hop& hop) const {
    const auto is_held = [&](const std::string& word) {
      return has == nullptr || std::ranges::count(*has, word) > 0;
    };
    return mover.CanTake(hop) && !shut_.Contains(surface.polygon_count() + mesh.NumberOf(hop)) &&
           IsOpen(ground.Locate(hop.from).polygon) && IsOpen(ground.Locate(hop.to).polygon) &&
           std::ranges::all_of(hop.link->needs, is_held);
  }

  // Calls visit(number, Hop) for each open one, with its ends on their pieces.
  void ForEachHopFrom(uint32_t polygon, auto visit) const {
    if (surface.hops().empty()) return;
    for (const uint32_t h : surface.HopsFrom(ground.WholeOf(polygon))) {
      if (const Hop hop = HopAt(h); hop.from.polygon == polygon && IsOpen(surface.hops()[h]))
        visit(h, hop);
    }
  }
  // Calls visit(Spot) for where each open hop leads.
  void ForEachLanding(auto visit) const {
    for (const Hop& hop : surface.hops()) {
      if (IsOpen(hop)) visit(ground.Locate(hop.to));
    }
  }
  Hop HopAt(uint32_t number) const {
    const Hop& hop = surface.hops()[number];
    return {ground.Locate(hop.from), ground.Locate(hop.to), hop.cost, hop.link};
  }

  // The open ground that a mover at `point` stands on, if any. As at a wall, one that touches what
  // a blot stands for, but is not inside it, stands on the blot's rim.
  Spot Stand(Vec point) const {
    const auto is_open = [&](uint32_t polygon) { return IsOpen(polygon); };
    const Spot spot = locator.Under(point, is_open);
    if (!spot || IsOpen(spot.polygon)) return spot;
    const float reach = surface.body().radius - 2 * surface.tolerance();
    return ground.TollOn(spot.polygon) == kInfinity && reach > 0
               ? locator.Nearest(spot.at, reach, is_open)
               : Spot{};
  }

  Vec MiddleOf(uint32_t polygon) const {
    const std::span<const Vec> corners = ground.corners(polygon);
    Vec middle;
    for (const Vec corner : corners)
      middle = middle + corner * (1.0F / static_cast<float>(corners.size()));
    return middle;
  }

  Numbered extent() const { return {ground.polygon_count()}; }

  void ForEachNode(auto visit) const {
    for (Place polygon = 0; polygon < ground.polygon_count(); ++polygon) {
      if (IsOpen(polygon)) visit(polygon);
    }
  }

  void ForEachArcFrom(Place polygon, auto visit) const {
    ForEachNeighbour(polygon, visit);
    ForEachHopFrom(polygon, [&](uint32_t h, const Hop& hop) {
      visit(hop.to.polygon, CostBetweenMiddles(hop), h | kViaHop);
    });
  }

  void ForEachArcInto(Place polygon, auto visit) const {
    ForEachNeighbour(polygon, visit);
    for (const uint32_t h : surface.HopsInto(ground.WholeOf(polygon))) {
      const Hop hop = HopAt(h);
      if (hop.to.polygon == polygon && IsOpen(surface.hops()[h]))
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
    return mesh.frame.Out(ground.Closest(polygon, MiddleOf(polygon)));
  }

  std::optional<Place> NodeAt(const Point& point) const {
    const Spot spot = Stand(mesh.frame.In(point));
    return spot ? std::optional(spot.polygon) : std::nullopt;
  }

  const NavMesh& mesh;
  const Mover& mover;
  const Surface& surface;
  const CutSurface& ground;
  const Locator locator;
  const std::vector<std::string>* has = nullptr;  // The words held; null for all.

 private:
  float CostFromMiddle(Spot to) const {
    return Distance(MiddleOf(to.polygon), to.at) * RateOn(to.polygon);
  }
  float CostBetweenMiddles(const Hop& hop) const {
    return CostFromMiddle(hop.from) + mover.CostOf(hop) + CostFromMiddle(hop.to);
  }

  void ForEachNeighbour(Place polygon, auto& visit) const {
    const std::span<const Arc> arcs = ground.ArcsFrom(polygon);
    for (uint32_t a = 0; a < arcs.size(); ++a) {
      const Arc& arc = arcs[a];
      if (!IsOpen(arc.polygon)) continue;
      visit(arc.polygon,
            CostFromMiddle({polygon, arc.middle}) + CostFromMiddle({arc.polygon, arc.middle}), a);
    }
  }

  const ShutSet& shut_;
};

static_assert(Topology<MeshTopology>);

}  // namespace jerboa::navmesh
