#include "maps/navmesh/mover.h"

namespace jerboa::navmesh {

Mover::Mover(const ProfileSettings& profile, const Surface& on)
    : name(profile.name), surface(&on), takes_links(profile.takes_links) {
  std::ranges::copy(profile.rates, rates.begin());
  for (uint32_t p = 0; p < on.polygon_count(); ++p) {
    if (RateOn(p) > 0) lowest_rate = std::min(lowest_rate, RateOn(p));
  }
  for (uint32_t p = 0; p < on.polygon_count(); ++p) is_even &= RateOn(p) <= lowest_rate;
  for (uint32_t h = 0; h < on.hops().size(); ++h) {
    const Hop& hop = on.hops()[h];
    has_locked_links |= CanTake(hop) && !hop.link->needs.empty();
    if (CanTake(hop) && CostOf(hop) < lowest_rate * Distance(hop.from.at, hop.to.at)) {
      cheap_hops.push_back(h);
    }
  }
}

}  // namespace jerboa::navmesh
