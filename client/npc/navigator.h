#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "client/npc/path_follower.h"
#include "client/npc/types.h"

namespace jerboa::npc {

struct PathAnswer {
  enum class Kind {
    kFound,
    kPartial,  // `path` goes some of the way.
    kNoPath,
    kError,  // Nothing is known: the service was down, say.
  };

  Kind kind = Kind::kNoPath;
  Path path;
  std::vector<PathAnswer> movers;
};

// How far from a target to stand.
struct Range {
  float min = 0;
  float max = 1.5F;
  bool needs_sight = false;
};

// As in the service's Flee.
struct Flight {
  float distance = 10;
  float clearance = 0;
  float max_cost = 0;
};

struct Mover {
  NpcId npc = 0;
  Vec2 position;
};

// Where MoveTo gets its paths. ServiceNavigator (client/service_navigator.h) asks a Jerboa server.
// No call may block.
class Navigator {
 public:
  virtual ~Navigator() = default;

  // Replaces any earlier request of this NPC. Unless replaced or cancelled, it gets one answer.
  virtual void Request(NpcId npc, Vec2 start, Vec2 goal) = 0;

  // The answer, once, when it has come.
  virtual std::optional<PathAnswer> Take(NpcId npc) = 0;

  virtual void Cancel(NpcId npc) = 0;

  // Changes whenever earlier paths may have become wrong: a door moved, or the map was reloaded.
  virtual uint64_t MapChanges() const = 0;

  // For tactics.h. Each is a Request of another kind, and gives false if it is not offered.
  virtual bool RequestRange(NpcId /*npc*/, Vec2 /*start*/, Vec2 /*target*/,
                            const Range& /*range*/) {
    return false;
  }
  virtual bool RequestFlight(NpcId /*npc*/, Vec2 /*start*/, std::span<const Vec2> /*threats*/,
                             const Flight& /*flight*/) {
    return false;
  }
  // Its answer has one of `movers` for each mover. `pack` is a number that no NPC has.
  virtual bool RequestSurround(NpcId /*pack*/, std::span<const Mover> /*movers*/, Vec2 /*target*/,
                               const Range& /*range*/) {
    return false;
  }
};

}  // namespace jerboa::npc
