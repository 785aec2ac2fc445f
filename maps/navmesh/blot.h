#pragma once

#include "maps/navmesh/mesh_geometry.h"
#include "maps/navmesh/surface.h"

namespace jerboa::navmesh {

// The ground that a patch, an avoided area or a body takes from one mover, or makes dearer. Its
// outline lies outside the true shape: by up to 8% of the radius with 8 sides, and 2% with 16.
struct Blot {
  // Wherever a mover would touch the box.
  static Blot OfBox(const Bounds& box, const Surface& surface);
  // The ground within `radius` of `center` in plan, and from `rise` below it to `rise` above. One
  // of the sides is square to `facing`, which is in radians.
  static Blot OfDisc(Vec center, float radius, float rise, int sides, const Surface& surface,
                     double facing = 0);

  Outline outline;  // In the order of a polygon's.
  Bounds box;       // Of the outline, and from the lowest ground that it takes to the highest.
  float factor = kInfinity;  // On the cost.
  bool shunned = false;      // Of such blots the dearest counts. The others multiply each other.
};

}  // namespace jerboa::navmesh
