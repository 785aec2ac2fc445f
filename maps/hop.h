#pragma once

namespace jerboa {

// One way of one link, between two spots of a map.
template <class Spot, class Link>
struct HopOf {
  Spot from;
  Spot to;
  double cost = 0;
  const Link* link = nullptr;
};

}  // namespace jerboa
