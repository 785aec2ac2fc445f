#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "maps/graph/graph.h"

namespace jerboa {

// Lower bounds on the cost between nodes, from their distances to a few far-flung ones and the
// triangle inequality (Goldberg and Harrelson's ALT, 2005). Unlike a straight line they know of
// walls and stairs. They are measured with every edge open both ways, so they hold in every
// instance; and in whole numbers, rounded down edge by edge, so they are exactly consistent.
// Immutable.
class GraphLandmarks {
 public:
  static constexpr size_t kCount = 16;  // For each piece of the graph; one cache line a node.
  using Distances = std::array<int32_t, kCount>;

  // How far from each landmark a set of goals lies.
  struct Goals {
    Goals() {
      nearest.fill(INT32_MAX / 2);
      farthest.fill(INT32_MIN / 4);
    }

    Distances nearest;
    Distances farthest;
  };

  explicit GraphLandmarks(const Graph& graph);

  // Adds a goal that costs `extra` to reach from `node`.
  void Add(uint32_t node, double extra, Goals& goals) const {
    const auto units = static_cast<int32_t>(std::min<double>(extra / unit_, kMaxUnits));
    for (size_t i = 0; i < kCount; ++i) {
      goals.nearest[i] = std::min(goals.nearest[i], rows_[node].to[i] + units);
      goals.farthest[i] = std::max(goals.farthest[i], rows_[node].to[i] - units);
    }
  }

  // No goal is cheaper than this to reach from `node`.
  double Bound(uint32_t node, const Goals& goals) const {
    const Distances& to = rows_[node].to;
    int32_t units = 0;
    for (size_t i = 0; i < kCount; ++i) {
      units = std::max(units, std::max(goals.nearest[i] - to[i], to[i] - goals.farthest[i]));
    }
    return units * unit_;
  }

  size_t Bytes() const { return rows_.size() * sizeof(Row); }

 private:
  static constexpr int32_t kMaxUnits = 1 << 29;

  struct alignas(64) Row {
    Distances to{};
  };

  std::vector<Row> rows_;
  double unit_ = 1;
};

}  // namespace jerboa
