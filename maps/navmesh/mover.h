#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "maps/navmesh/surface.h"

namespace jerboa::navmesh {

// A surface as one profile meets it: what its terrains cost.
struct Mover {
  // `on` must outlive the mover.
  Mover(const ProfileSettings& profile, const Surface& on);

  // The cost of a unit of distance; 0 where the mover cannot go.
  float RateOn(uint32_t polygon) const { return rates[surface->polygon(polygon).terrain]; }
  float CostOf(const Hop& hop) const {
    return static_cast<float>(hop.cost) * rates[hop.link->terrain];
  }
  bool CanTake(const Hop& hop) const {
    return takes_links && rates[hop.link->terrain] > 0 && RateOn(hop.from.polygon) > 0 &&
           RateOn(hop.to.polygon) > 0;
  }

  std::string name;
  const Surface* surface;
  std::array<float, kMaxTerrains + 1> rates{};
  bool takes_links;
  bool has_locked_links = false;  // Whether any that it can take needs words.
  float lowest_rate = kInfinity;  // Of its polygons.
  bool is_even = true;            // Whether all that are open have that rate.
  // The hops that cost less than their length at that rate, which an estimate must allow for.
  std::vector<uint32_t> cheap_hops;
};

}  // namespace jerboa::navmesh
