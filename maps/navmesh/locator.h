#pragma once

#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"
#include "maps/navmesh/cut_surface.h"
#include "maps/navmesh/surface.h"

namespace jerboa::navmesh {

// Finds the polygons at a place.
class Locator {
 public:
  using Filter = absl::FunctionRef<bool(uint32_t polygon)>;
  using Visitor = absl::FunctionRef<void(uint32_t polygon)>;

  // `ground` must outlive it.
  explicit Locator(const CutSurface& ground) : ground_(ground), surface_(&ground.surface()) {}

  // Whether `point` is on the storey of `ground`: no more than the mover's height above it, or half
  // of that below.
  bool SameStorey(Vec point, Vec ground) const {
    return point.y - ground.y <= surface_->body().height && ground.y - point.y <= Depth();
  }

  // What a mover at `point` stands on: the nearest ground on its storey and within its radius,
  // which is how far the mesh keeps from walls. Of polygons that tie, an `open` one.
  Spot Under(Vec point, Filter open) const;

  // The nearest ground within `radius`, which may be infinite, on a polygon that is `open`.
  Spot Nearest(Vec point, float radius, Filter open) const;

  // Visits, perhaps more than once, each polygon on which a mover could stand inside `box`.
  void ForEachIn(const Bounds& box, Visitor visit) const;

  // The same, and the polygons that lie mostly within the mover's radius of the box: those that
  // baking cuts out for a door.
  void ForEachInDoor(const Bounds& box, Visitor visit) const;

  // In plan. Of two polygons, just one holds a point of the edge between them.
  bool Holds(uint32_t polygon, Vec point) const;

  // Visits each polygon that holds `point` in plan, and is within `rise` of it, with its ground
  // there.
  void ForEachAt(Vec point, float rise, absl::FunctionRef<void(Spot)> visit) const;

 private:
  float Depth() const { return std::max(surface_->body().climb, surface_->body().height / 2); }
  Spot Covering(Vec point, Filter open) const;

  const CutSurface& ground_;
  const Surface* surface_;
};

}  // namespace jerboa::navmesh
