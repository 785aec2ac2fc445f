#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "client/client.h"
#include "client/npc/random.h"
#include "client/npc/walk_grid.h"
#include "loadtest/swarm/land.h"
#include "maps/geometry.h"

namespace jerboa::swarm {

struct Door {
  Box cells;
  bool shut = false;
  npc::Tick next_move = 0;
};

// Opens and shuts the zone's doors, each every few seconds, and tells the service.
class Doors {
 public:
  // Sets the instance, with every door open; a third of them shut on the first tick.
  Doors(const Land& land, size_t npcs, uint64_t seed, Client& client, InstanceName instance,
        const std::string& route);

  // A door waits for its doorway to be empty. Gives the number that moved.
  int Update(npc::Tick now, std::span<const npc::Body> bodies);

  // `walls` with the shut doors added.
  npc::WalkGrid Over(npc::WalkGrid walls) const;

  const std::vector<Door>& all() const { return doors_; }

 private:
  std::vector<Door> doors_;
  npc::Random random_;
  Client& client_;
  InstanceName instance_;
};

}  // namespace jerboa::swarm
