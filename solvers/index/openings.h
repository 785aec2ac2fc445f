#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/index/ramps.h"

namespace jerboa {

// The sites at which an instance is easier than its map, as the map's index sees them. To rule most
// out for a query, each is taken for one more corner, that costs nothing to cross. Immutable.
class Openings {
 public:
  struct Opening {
    // The price of the direct way between it and a corner; kNoPrice if there is none.
    uint64_t Sees(const JumpIndex& index, Cell corner) const;

    struct Lookout {
      Cell cell;
      Reaches reaches;
    };

    // A step of the instance, between two of `cells`.
    struct Arc {
      uint16_t from;
      uint16_t to;
      uint32_t price;
    };

    Box site;
    std::vector<Cell> cells;        // As ForEachOnSite.
    std::vector<Lookout> lookouts;  // Those that are free in the map.
    Box in_sight;                   // Holds all that they reach without passing a ramp.
    std::vector<Arc> arcs;
    std::vector<RouteIndex::Entry> out;  // The labels of all its ramps in one, the nearest first.
    std::vector<RouteIndex::Entry> in;
  };

  // Takes some microseconds for each.
  Openings(const GridLayer& instance, const JumpIndex& index);

  // If not, the instance is too much changed for its map's index.
  bool workable() const { return workable_; }

  std::span<const Opening> all() const { return all_; }

  // A lower bound on the price from the origin's cells to one, or with kIn from it to them, that
  // passes no other. Any that is not under `limit` may stand for another such.
  uint64_t PriceOf(const JumpIndex& index, size_t number, Origin& origin, Heading heading,
                   uint64_t limit) const;

  // The same between two, by way of any others.
  uint64_t PriceBetween(size_t from, size_t to) const { return between_[from * all_.size() + to]; }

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
