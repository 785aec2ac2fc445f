#pragma once

#include "absl/functional/function_ref.h"
#include "solvers/path_query.h"
#include "solvers/surface/mesh/scene.h"

// A mesh has no cells. A query that may end anywhere in some part of it picks among points on
// rings, and then cuts its path where that first comes into the part.

namespace jerboa::navmesh {

// The points at one distance from another.
struct Ring {
  Vec center;
  float radius = 0;
  RangeMetric metric = RangeMetric::kEuclidean;

  float DistanceTo(Vec point) const;
};

// Visits open ground on the ring, on every storey and to within a little: in `count` directions,
// the first of which is that of `towards`; and with `on_edges`, wherever it crosses a polygon's
// edge, which no narrow passage can slip between.
void ForEachOnRing(const Scene& scene, const Ring& ring, Vec towards, int count, bool on_edges,
                   absl::FunctionRef<void(Spot)> visit);

// Ends scratch.steps a share `t` of the way to step i.
void CutSteps(Scene& scene, size_t i, double t);

// Ends them where `holds` first does, as far as a look every `spacing` shows. It can hold only
// within `near`. False if it nowhere does.
bool CutStepsWhere(Scene& scene, const Bounds& near, float spacing,
                   absl::FunctionRef<bool(Vec)> holds);

}  // namespace jerboa::navmesh
