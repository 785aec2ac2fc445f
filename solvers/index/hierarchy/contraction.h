#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/lists.h"
#include "solvers/index/hierarchy/dissection.h"

namespace jerboa {

// A network by the ranks of a dissection. Each arc is listed at its lower end.
struct RankedArc {
  uint32_t higher;
  uint32_t via;  // As the network knows it.
  double price;  // A whole number from 1 up, so that sums are exact.
};
using RankedArcs = std::array<Lists<RankedArc>, 2>;  // Out of that end, and into it.

// The arcs of the contraction hierarchy in that order: one for each pair of nodes between which all
// shortest ways keep below both. Every shortest way has an equal that climbs by such arcs and then
// descends. Each list is sorted by `higher`, and has no `via`.
//
// This is the perfect customization of Dibbelt, Strasser and Wagner, "Customizable Contraction
// Hierarchies", 2016, done a cut at a time on dense matrices, as a multifrontal solver would.
//
// It keeps `effort` up to date, for a supervisor to read at its checkpoints.
struct Effort {
  size_t bytes = 0;  // Held now.
  double sums = 0;   // Done, or about to be.
};
RankedArcs Contract(const std::vector<Dissection::Cut>& cuts, const RankedArcs& arcs,
                    Effort& effort);

}  // namespace jerboa
