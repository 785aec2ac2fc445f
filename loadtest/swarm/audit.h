#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "client/npc/path_follower.h"
#include "client/npc/vec2.h"
#include "jerboa/v1/fields.pb.h"
#include "loadtest/swarm/doors.h"

namespace jerboa::swarm {

// Judges positions and paths against the server's bare map and the history of the doors. It shares
// no code with what moves the NPCs.
class WallAudit {
 public:
  // `map` is the whole of it.
  void SetMap(const v1::GetMapResponse& map, std::span<const Door> doors);
  void NoteDoors(uint64_t revision, std::span<const Door> doors);

  // As the doors were last noted.
  bool IsInWall(npc::Vec2 point) const;

  // Whether a path of straight and diagonal segments keeps to cells that were free at that
  // revision of the doors. False for a revision that there has never been.
  bool IsWalkable(const npc::Path& path, uint64_t revision) const;

 private:
  bool IsBlocked(int32_t x, int32_t y, const std::vector<bool>& shut) const;

  int32_t width_ = 0;
  int32_t height_ = 0;
  std::vector<bool> clear_;                     // By cell: free whatever the doors do.
  std::map<size_t, size_t> doorways_;           // The door on each other cell that is free.
  std::map<uint64_t, std::vector<bool>> shut_;  // By revision, and then by door.
};

// Finds NPCs that have spent five seconds trying to go somewhere without getting two cells away.
// Time spent waiting for a path counts. A pause, or a change of plan, does not reset the clock.
class StuckAudit {
 public:
  void Watch(size_t npc, npc::Vec2 position, bool trying);

  // The NPC has gone, and the last one has taken its number.
  void Remove(size_t npc);

  // For each NPC that has ever been stuck, where it first was.
  const std::vector<npc::Vec2>& places() const { return places_; }

 private:
  struct Record {
    npc::Vec2 anchor{-9, -9};
    int ticks = 0;
    bool was_stuck = false;
  };

  std::vector<Record> watches_;
  std::vector<npc::Vec2> places_;
};

}  // namespace jerboa::swarm
