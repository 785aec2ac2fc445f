#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>

#include "base/published.h"
#include "base/vector.h"
#include "solvers/avoid.h"

namespace jerboa {

inline constexpr double kWallFactor = std::numeric_limits<double>::infinity();

// Of the `cost` of an area or a crowd.
inline double FactorOf(double cost) { return cost == 0 ? kWallFactor : cost; }

template <class Query>
bool IsHindered(const Query& query) {
  return !query.avoid.empty() || query.crowd != nullptr;
}

// A crowd's bodies, sorted into the places of one map.
struct CrowdLayout {
  uint64_t map = 0;  // A serial that only maps with the same places have.
};

struct Crowd::Layouts {
  // The layout for `map`. If there is none yet, lay(Layout&) makes it: for all later queries if it
  // is `worth_keeping` and few others are kept, or else in `spare`.
  template <class Layout, class Lay>
  const Layout& For(uint64_t map, bool worth_keeping, Layout& spare, Lay lay) {
    for (Published<CrowdLayout>& slot : slots) {
      const CrowdLayout* known = slot.get();
      if (known == nullptr) {
        if (!worth_keeping) break;
        auto made = std::make_shared<Layout>();
        made->map = map;
        lay(*made);
        known = &slot.Set(std::move(made));
      }
      if (known->map == map) return static_cast<const Layout&>(*known);
    }
    lay(spare);
    return spare;
  }

  BoundsOf<Point> extent;  // Of the bodies.
  std::array<Published<CrowdLayout>, 4> slots;
};

}  // namespace jerboa
