#pragma once

#include <chrono>
#include <string>

#include "client/client.h"
#include "client/npc_maps.h"

namespace jerboa {

// Long enough that only a fault runs into it.
inline constexpr std::chrono::seconds kPatience{30};

// From (0, 0) along the top row.
inline v1::Query PathTo(float x, const InstanceName& where = {"keep", ""}) {
  v1::Query query;
  v1::FindPathRequest& request = *query.mutable_find_path();
  request.set_map(where.map);
  request.set_instance(where.instance);
  *request.mutable_start() = MakePoint(0, 0);
  *request.mutable_goal() = MakePoint(x, 0);
  return query;
}

inline v1::Patch WallAt(const std::string& id, float x, float y = 0) {
  v1::Patch patch;
  patch.set_id(id);
  *patch.mutable_min() = MakePoint(x, y);
  return patch;
}

}  // namespace jerboa
