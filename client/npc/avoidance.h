#pragma once

#include <memory>
#include <span>

#include "client/npc/types.h"
#include "client/npc/walk_grid.h"

namespace jerboa::npc {

// Moves bodies so that they pass each other and never overlap, by optimal reciprocal collision
// avoidance (van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision Avoidance", 2011).
// That alone jams in a crush, so there one body has the right of way and the others back off.
//
// Nothing uses it unless the game calls it. It belongs to one thread.
class Avoidance {
 public:
  // Bodies begin to swerve about `horizon` seconds before they would meet. It is above 0.
  explicit Avoidance(float horizon = 0.5F);
  Avoidance(Avoidance&&) noexcept;
  Avoidance& operator=(Avoidance&&) noexcept;
  ~Avoidance();

  // In place of Advance on each body with its force; leave Separation out of those. A body may
  // swerve or stop harder than its `max_force` allows. Bodies that already overlap part. A little
  // is remembered of each by its place in the array, which does no harm if that changes.
  void Advance(std::span<Body> bodies, std::span<const Vec2> forces, float dt);

  // The same among walls, from which each keeps its radius, or nearly half a cell if that is less.
  void Advance(std::span<Body> bodies, std::span<const Vec2> forces, float dt,
               const WalkGrid& walls);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace jerboa::npc
