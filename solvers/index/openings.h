#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/index/ramps.h"

namespace jerboa {

// The sites at which an instance is easier than its map, as the map's index sees them: each is one
// more corner, that costs nothing to cross. Ways over those are never dearer than the instance's.
// Immutable.
class Openings {
 public:
  struct Opening {
    // The price of the direct way between it and a corner; kNoPrice if there is none.
    uint64_t Sees(const JumpIndex& index, Cell corner) const;

    struct Lookout {
      Cell cell;
      Reaches reaches;
    };

    Box site;
    std::vector<Cell> cells;        // As ForEachOnSite.
    std::vector<Lookout> lookouts;  // Those that are free in the map.
    Box in_sight;                   // Holds all that they reach without passing a ramp.
    std::vector<RouteIndex::Entry> out;
    std::vector<RouteIndex::Entry> in;
  };

  // Takes some microseconds for each.
  Openings(const GridLayer& instance, const JumpIndex& index);

  // If not, the instance is too much changed for its map's index.
  bool workable() const { return workable_; }

  std::span<const Opening> all() const { return all_; }

  // Sets prices[i] to the least from the origin to opening i, by way of any others.
  void PricesFrom(const JumpIndex& index, Origin& origin, std::vector<uint64_t>& prices) const;

  // Whether they hold for the next revision, whose symbols differ only inside `changed`.
  bool AreClearOf(const GridLayer& next, const Box& changed) const;

  // About what those of an instance come to.
  static size_t EstimateBytes(const GridLayer& instance);

 private:
  bool workable_ = true;
  std::vector<Opening> all_;
  std::vector<uint64_t> between_;  // From each to each, row by row.
};

}  // namespace jerboa
