#pragma once

#include <cstdint>
#include <vector>

#include "client/npc/random.h"
#include "client/npc/walk_grid.h"
#include "maps/geometry.h"

namespace jerboa::swarm {

// Where things can be put on a map with no doors. Like all of the zone, it measures in cells.
class Land {
 public:
  explicit Land(npc::WalkGrid walls);

  const npc::WalkGrid& walls() const { return walls_; }

  // The mainland is the largest piece of the map in one part.
  size_t mainland_cells() const { return mainland_.size(); }
  bool OnMainland(npc::Vec2 point) const { return mainland_cells_.IsFree(point); }

  // Each gives the centre of a cell, and needs a mainland.
  npc::Vec2 Anywhere(npc::Random& random) const;
  // On the mainland if `center` is, and else off it; `center` itself if the draws find nothing.
  npc::Vec2 Near(npc::Vec2 center, float radius, npc::Random& random) const;
  // In the box; anywhere if the draws find nothing.
  npc::Vec2 Within(const Box& box, npc::Random& random) const;
  // On an island; failing that, off the map.
  npc::Vec2 OutOfReach(npc::Random& random) const;
  // One of the `cells` that are fewest steps from a far corner of the mainland.
  npc::Vec2 InCamp(size_t cells, npc::Random& random) const;

  // Up to `count` doorways, one cell thick, from wall to wall across the narrows of long routes.
  std::vector<Box> FindDoorways(size_t count, npc::Random& random) const;

 private:
  // Breadth first from `start`, over cells that have no parent yet. Gives them in that order.
  std::vector<uint32_t> Flood(uint32_t start);
  // The free cells in line with `cell`, up to a few more than a door can span.
  Box Span(Cell cell, Cell step) const;

  static constexpr uint32_t kNoParent = UINT32_MAX;

  npc::WalkGrid walls_;
  npc::WalkGrid mainland_cells_;
  std::vector<uint32_t> parents_;   // By cell: the next towards mainland_[0], on the mainland.
  std::vector<uint32_t> mainland_;  // In order of steps from the first.
  std::vector<uint32_t> islands_;
};

}  // namespace jerboa::swarm
