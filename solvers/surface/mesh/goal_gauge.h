#pragma once

#include <algorithm>
#include <span>

#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

// What it must at least cost, in plan, to get to one of scratch.targets.
class GoalGauge {
 public:
  explicit GoalGauge(const Scene& scene) : rate_(scene.mover.lowest_rate * (1 - 1e-6)) {
    constexpr size_t kMostPoints = 6;
    const std::span<const Target> targets = scene.scratch.targets;
    Bounds box;
    for (const Target& target : targets) box.Add(target.spot.at);
    const Vec middle = (box.min + box.max) * 0.5F;
    for (const Target& target : targets) {
      if (targets.size() <= kMostPoints) {
        points_.push_back(target.spot.at);
      } else {
        radius_ = std::max<double>(radius_, PlanDistance(middle, target.spot.at));
      }
    }
    if (points_.empty()) points_.push_back(middle);
    for (const uint32_t h : scene.mover.cheap_hops) {
      const Hop& hop = scene.surface.hops()[h];
      by_link_ = std::min(by_link_, scene.mover.CostOf(hop) + rate_ * DistanceFrom(hop.to.at));
    }
  }

  // Whether it is simply the way to the nearest target.
  bool is_straight() const { return radius_ == 0 && by_link_ == kInfinity; }

  double From(Vec point) const { return std::min(rate_ * DistanceFrom(point), by_link_); }

  // From `root`, by some point between the ends of these two ways from it.
  double Through(Vec root, Flat left, Flat right) const {
    const Flat along = right - left;
    const double per_square = 1 / std::max(Dot(along, along), 1e-30);
    double least = kInfinity;
    for (const Vec point : points_) {
      Flat goal = FlatOf(root, point);
      // One on the root's side is as far as its mirror image.
      if (const double side = Turn(along, goal - left); side > 0)
        goal = goal - Flat{along.y, -along.x} * (2 * side * per_square);
      const Flat by = Turn(left, goal) < 0 ? left : Turn(goal, right) < 0 ? right : goal;
      least = std::min(least, Length(by) + Distance(by, goal));
    }
    if (is_straight()) return rate_ * least;
    const double to_ends =
        Length(left + along * std::clamp(-Dot(left, along) * per_square, 0.0, 1.0));
    return std::min(rate_ * std::max(least - radius_, to_ends), rate_ * to_ends + by_link_);
  }

 private:
  double DistanceFrom(Vec from) const {
    double least = kInfinity;
    for (const Vec point : points_) least = std::min(least, Length(FlatOf(from, point)));
    return std::max(least - radius_, 0.0);
  }

  const double rate_;
  absl::InlinedVector<Vec, 6> points_;  // The targets, or the middle of a circle round them.
  double radius_ = 0;
  double by_link_ = kInfinity;  // From the mouth of any link that is cheaper than walking.
};

}  // namespace jerboa::navmesh
