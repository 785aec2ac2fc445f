#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/npc_maps.h"
#include "loadtest/swarm/cast.h"
#include "loadtest/swarm/game_loop.h"

namespace jerboa::swarm {

// What every zone may know of the others. It does not change during a run.
struct Gazetteer {
  std::map<std::string, size_t> zones;  // By map.
  std::vector<v1::RouteEnd> sights;     // Where travellers like to go.
};

// A traveller between two zones.
struct Departure {
  size_t zone = 0;
  Point landing;  // In that map's units.
  size_t sight = 0;
};

// Leads one zone's travellers to the warps on their routes. They pass at once through any map that
// is not played.
class Trips {
 public:
  // All must outlive it.
  Trips(GameLoop& loop, const Gazetteer& gazetteer, const InstanceName& instance,
        const Projection& projection)
      : loop_(loop), gazetteer_(gazetteer), instance_(instance), projection_(projection) {}

  // Stage::plan_trip.
  npc::Progress Plan(Actor& traveller);

  // For one who has come to its warp.
  Departure Leave(npc::NpcId traveller);
  void Arrive(npc::NpcId traveller, const Departure& departure);

 private:
  struct Trip {
    Departure next;
    std::optional<npc::Progress> answer;  // Of its route, until that is taken up.
    npc::Vec2 warp;
  };

  // False if it leads to no other zone.
  bool Follow(const v1::FindRouteResponse& route, Trip& trip) const;

  GameLoop& loop_;
  const Gazetteer& gazetteer_;
  const InstanceName& instance_;
  const Projection& projection_;
  std::map<npc::NpcId, Trip> trips_;
};

}  // namespace jerboa::swarm
