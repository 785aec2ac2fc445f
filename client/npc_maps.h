#pragma once

#include <functional>

#include "absl/status/statusor.h"
#include "client/npc/flow_field.h"
#include "client/npc/path_follower.h"
#include "client/npc/types.h"
#include "client/npc/walk_grid.h"
#include "jerboa/v1/fields.pb.h"
#include "jerboa/v1/path.pb.h"
#include "jerboa/v1/tactics.pb.h"

// The service's maps, fields and coordinates, in the NPC kit's terms.

namespace jerboa {

v1::Point MakePoint(float x, float y, float z = 0);

// The walls of the reply's window. INVALID_ARGUMENT if the map is no grid.
absl::StatusOr<npc::WalkGrid> ToWalkGrid(const v1::GetMapResponse& map);

// `map` is any GetMap reply for the same map. A field with no goal to stand on leads nowhere.
absl::StatusOr<npc::FlowField> ToFlowField(v1::GetFlowFieldResponse field,
                                           const v1::GetMapResponse& map);

// How the kit's ground plan lies in a map.
struct Projection {
  enum class End { kStart, kGoal };

  // For a grid, from any GetMap reply. Where points are cell numbers, the service's (3, 4) is the
  // middle of that cell: the kit's (3.5, 4.5).
  static Projection ForGrid(const v1::GetMapResponse& map);

  // For a navmesh, where y is up and the kit's y is the map's z. `height` picks the storey.
  static Projection ForMesh(std::function<float(npc::NpcId, End, npc::Vec2)> height);

  // By default x and y are the same in both, as suits a flat waypoint graph.
  std::function<v1::Point(npc::NpcId, End, npc::Vec2)> to_map = [](npc::NpcId, End, npc::Vec2 at) {
    return MakePoint(at.x, at.y);
  };
  std::function<npc::Vec2(float x, float y, float z)> from_map = [](float x, float y, float) {
    return npc::Vec2{x, y};
  };
};

npc::Path ToPath(const v1::FindPathResponse& response, const Projection& projection);
npc::Path ToPath(const v1::FleeResponse& response, const Projection& projection);
npc::Path ToPath(const v1::MoverPath& response, const Projection& projection);

}  // namespace jerboa
