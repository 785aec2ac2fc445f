#pragma once

#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"
#include "maps/navmesh/surface.h"

class dtNavMeshQuery;

namespace jerboa::navmesh {

// Finds the polygons at a place, through a Detour query object.
// One thread's; it serves each surface in turn.
class Locator {
 public:
  using Filter = absl::FunctionRef<bool(uint32_t polygon)>;
  using Visitor = absl::FunctionRef<void(uint32_t polygon)>;

  Locator();
  ~Locator();

  // Cheap. The surface must outlive the calls below, but not this object.
  void Bind(const Surface& surface);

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

  size_t Bytes() const;

 private:
  float Depth() const { return std::max(surface_->body().climb, surface_->body().height / 2); }
  Spot Covering(Vec point, Filter open) const;
  void ForEachNear(const Bounds& box, Visitor visit) const;

  std::unique_ptr<dtNavMeshQuery> query_;
  const Surface* surface_ = nullptr;
};

}  // namespace jerboa::navmesh
