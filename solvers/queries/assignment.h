#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/search/topology.h"

namespace jerboa {

// Gives as many movers as can have one a place of their own, at the least total weight: the
// Hungarian method, by shortest augmenting paths. Reuse one, and it stops allocating.
class Assignment {
 public:
  // Rank counts before any cost. It is from 0 to 2^44.
  struct Weight {
    auto operator<=>(const Weight&) const = default;
    Weight operator+(const Weight& other) const { return {rank + other.rank, cost + other.cost}; }
    Weight operator-(const Weight& other) const { return {rank - other.rank, cost - other.cost}; }

    int64_t rank = 0;
    double cost = 0;
  };

  struct Choice {
    Weight weight;
    Place place = 0;
  };

  // At most 1,024 movers follow.
  void Reset(size_t movers);

  // Adds the next mover. It may reorder `choices`, whose places must differ.
  void AddMover(std::span<Choice> choices);

  // Passes checkpoints.
  void Solve();

  // Null if it has none.
  const Choice* ChoiceOf(size_t mover) const {
    return chosen_[mover] != kNone ? &choices_[chosen_[mover]] : nullptr;
  }

  size_t Bytes() const;

 private:
  static constexpr uint32_t kNone = ~0U;

  // A place, or one mover's going without.
  struct Column {
    Weight price;
    uint32_t owner = kNone;
    // In the search for one mover's augmenting path.
    uint32_t seen_by = kNone;
    Weight distance;
    uint32_t mover = 0;
    uint32_t choice = 0;
    bool settled = false;
  };

  void Seat(uint32_t newcomer);

  size_t movers_ = 0;
  std::vector<Choice> choices_;
  std::vector<uint32_t> first_;  // Of each mover's choices, and the end of the last's.
  std::vector<uint32_t> column_of_choice_;
  std::vector<Place> places_;  // Sorted. Their columns come first.
  std::vector<Column> columns_;
  std::vector<uint32_t> chosen_;
  std::vector<uint32_t> seen_;
};

}  // namespace jerboa
