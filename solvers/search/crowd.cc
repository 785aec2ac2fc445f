#include "solvers/search/crowd.h"

#include "solvers/search/number_checks.h"

namespace jerboa {

absl::StatusOr<Crowd> Crowd::Of(std::vector<Point> bodies, double radius, double cost) {
  if (bodies.size() > kMaxBodies) {
    return absl::InvalidArgumentError(
        absl::StrCat("a crowd has at most ", kMaxBodies, " bodies, not ", bodies.size()));
  }
  JERBOA_RETURN_IF_ERROR(CheckAmount(radius, "a crowd's radius"));
  JERBOA_RETURN_IF_ERROR(CheckAvoidedCost(cost, "a crowd's cost"));
  BoundsOf<Point> extent;
  Point nothing;  // Unless a coordinate is not finite.
  for (const Point& body : bodies) {
    extent.Add(body);
    nothing = nothing + body * 0.0;
  }
  JERBOA_RETURN_IF_ERROR(CheckPoint(nothing, "a crowd's body"));
  Crowd crowd;
  crowd.bodies_ = std::move(bodies);
  crowd.radius_ = radius;
  crowd.cost_ = cost;
  crowd.layouts_ = std::make_shared<Layouts>();
  crowd.layouts_->extent = extent;
  return crowd;
}

}  // namespace jerboa
