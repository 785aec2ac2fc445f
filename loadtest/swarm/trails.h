#pragma once

#include <deque>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "loadtest/swarm/zone.h"

namespace jerboa::swarm {

// The last minute's trails of a sample of the NPCs: all of them would paint the map solid.
class Trails {
 public:
  // After each tick.
  void Record(const Zone& zone);

  // With every NPC's last position, the doors, and a mark on each NPC that was stuck.
  absl::Status WritePng(const Zone& zone, const std::string& file) const;

 private:
  size_t ticks_ = 0;
  size_t stride_ = 1;
  std::deque<std::vector<npc::Vec2>> frames_;  // Of every `stride_`th NPC.
};

}  // namespace jerboa::swarm
