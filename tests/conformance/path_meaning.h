#pragma once

#include <cstdint>
#include <vector>

#include "tests/conformance/trial.h"

// What FindPath's options mean, on any model: where a path starts, where it may end, and with what
// outcome. Limits aside.

namespace jerboa::conformance {

// Where a path may end, for the goal with this index.
struct End : Spot {
  uint32_t goal = 0;
};

struct Meaning {
  Spot start;
  Outcome outcome = Outcome::kUnreachable;
  std::vector<End> ends;  // Empty unless the outcome is FOUND or PARTIAL.
  // The ends as they seem before a search, on a map that does not know what its doors and one-way
  // arcs cut off.
  std::vector<End> hoped;
  // No goal can be reached, but only a search can tell.
  bool takes_a_search = false;
};

inline bool HasRange(const PathQuery& query) { return query.range && query.range->max > 0; }

// The goal, and then the other goals.
std::vector<Point> GoalsOf(const PathQuery& query);

// The open places nearest to `point`, within `radius`. With `costs`, only those that have one.
std::vector<Spot> NearestOpen(const Model& model, const Point& point, double radius,
                              const std::vector<double>* costs = nullptr);

// Where a mover at the start stands or is moved to: several spots if they are equally near, and
// none if it is blocked or off the map.
std::vector<Spot> StartsOf(const Model& model, const PathQuery& query);

Meaning MeaningOf(Trial& trial, const PathQuery& query, const Spot& start);

}  // namespace jerboa::conformance
