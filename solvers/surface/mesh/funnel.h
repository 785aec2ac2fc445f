#pragma once

#include <span>
#include <vector>

#include "solvers/surface/mesh/scene.h"

// From corridors of polygons to the steps of a path. Beside its corners a path has a step at each
// end of a link, where the cost of the terrain changes, and wherever a straight line would leave
// the ground by more than about half a climb.

namespace jerboa::navmesh {

using Arcs = std::span<const Arc* const>;

// Fills scratch.steps, from a start and a leg at a time.
class StringPuller {
 public:
  StringPuller(Scene& scene, Vec start)
      : scene_(scene), surface_(scene.surface), steps_(scene.scratch.steps) {
    steps_.assign(1, {.at = start, .needed = true});
  }

  // Each goes from `from`, which is the last step, through `arcs` to `to`. The first goes straight.
  // The second takes the shortest way, by the funnel algorithm (Lee and Preparata).
  void Follow(Spot from, Arcs arcs, Vec to);
  void Pull(Spot from, Arcs arcs, Vec to);

  void TakeHop(uint32_t hop) {
    steps_.push_back({.at = surface_.hops()[hop].to.at, .hop = hop, .needed = true});
  }

  // Frees Thin to drop the corners at which the path does not turn.
  void Straighten();
  // Drops the steps that only lie along the way, by Douglas and Peucker's method on their heights.
  // If it is to `level` their rates, it keeps none for a change of those.
  void Thin(bool level = false);

 private:
  void Sample(uint32_t polygon, Vec from, Vec to, float done, float t, float length);
  size_t FarthestFromLine(size_t from, size_t to) const;

  Scene& scene_;
  const Surface& surface_;
  std::vector<Step>& steps_;
};

struct Bend {
  Vec at;
  size_t arc;  // That it is an end of; the number of arcs for the end of the way.
};

// The first of the shortest way from `apex` through `arcs` to `end`.
Bend NextBend(Vec apex, Arcs arcs, Vec end, float tolerance);

// Fills scratch.steps with the shortest way from `start` to `end` through the corridor that leads
// to `node` of the scene's nodes.
void PullString(Scene& scene, Spot start, uint32_t node, Vec end);

// What scratch.steps cost, with lengths taken in plan.
double CostInPlan(const Scene& scene);

// Whether scratch.steps keep to the mover's cheapest ground.
bool KeepsToCheapest(const Scene& scene);

}  // namespace jerboa::navmesh
