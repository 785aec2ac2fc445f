#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/geometry.h"

// What one query keeps out of. It changes no map, opens nothing and hides nothing. Where several
// meet, the dearest counts. All is in the map's units.

namespace jerboa {

inline constexpr size_t kMaxAvoidedAreas = 1024;
inline constexpr size_t kMaxBodies = 100'000;
inline constexpr double kMaxAvoidedCost = 1e6;

// A disc, by `center` and `radius`; or a box, whose `max` defaults to its `min`. It takes in the
// cells whose centres it holds, the nodes that it holds, or the polygons that it touches.
struct AvoidedArea {
  std::optional<Point> center;
  double radius = 0;
  std::optional<Point> min;
  std::optional<Point> max;
  double cost = 0;  // From 1 up, it multiplies what those places cost. With 0 they are wall.
};

// Where bodies stand. Each is an avoided cell or node, or on a mesh a disc. A query leaves out
// those at its own starts and goals. Any number of threads and maps may share one, and should: the
// first query on a map sorts the bodies into its places for all the rest.
class Crowd {
 public:
  // `cost` is as an area's. INVALID_ARGUMENT for a bad number, or more than kMaxBodies.
  static absl::StatusOr<Crowd> Of(std::vector<Point> bodies, double radius = 0, double cost = 0);

  std::span<const Point> bodies() const { return bodies_; }
  double radius() const { return radius_; }
  double cost() const { return cost_; }

  // The solvers' own.
  struct Layouts;
  Layouts& layouts() const { return *layouts_; }

 private:
  Crowd() = default;

  std::vector<Point> bodies_;
  double radius_ = 0;
  double cost_ = 0;
  std::shared_ptr<Layouts> layouts_;
};

}  // namespace jerboa
