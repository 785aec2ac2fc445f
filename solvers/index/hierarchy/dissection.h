#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/lists.h"
#include "base/vector.h"

namespace jerboa {

using RoughPosition = Vector<float, 3>;

// A nested dissection: a few nodes, a *cut*, part a network in two; the halves are parted in turn,
// and so on down to a handful. No arc joins two cuts unless one lies above the other.
struct Dissection {
  static constexpr uint32_t kTop = ~0U;

  struct Cut {
    uint32_t first;   // Its nodes' ranks run from here to the next cut's first.
    uint32_t parent;  // Or kTop.
  };

  std::vector<uint32_t> nodes;  // By rank.
  // Each comes straight after all that lie under it. The last is only there to end the list.
  std::vector<Cut> cuts;
};

// `neighbours` lists each arc at both its ends. Positions only suggest where to cut.
Dissection Dissect(const Lists<uint32_t>& neighbours, std::span<const RoughPosition> positions);

}  // namespace jerboa
