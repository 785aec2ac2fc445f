#pragma once

#include <recastnavigation/DetourNavMeshQuery.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "maps/navmesh/tile_set.h"

namespace jerboa::navmesh {

// Detour as a game calls it, on its own copy of sound tiles: the yardstick for speed and answers.
class PlainDetour {
 public:
  struct Answer {
    bool arrived = false;
    std::span<const Vec> points;  // Valid until the next call.

    double Length() const;
  };

  explicit PlainDetour(TileSet set);

  // findNearestPoly twice, findPath and findStraightPath.
  Answer FindPath(Vec start, Vec goal);

  // Where in plan a ray is stopped; nothing if it is not.
  std::optional<Vec> Raycast(Vec start, Vec goal) const;

  // The nearest point of the mesh, if it is within 2 in plan and 4 in height.
  std::optional<Vec> Nearest(Vec point) const;

  // A point of the mesh, uniform by area within a random tile. One sequence for each process.
  Vec RandomPoint() const;

 private:
  dtPolyRef Locate(Vec& point) const;

  TileSet set_;
  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  std::vector<dtPolyRef> corridor_;
  std::vector<Vec> points_;
};

inline Point PointOf(Vec v) { return Frame().Out(v); }
inline Vec VecOf(const Point& p) { return Frame().In(p); }

}  // namespace jerboa::navmesh
