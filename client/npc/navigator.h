#pragma once

#include <cstdint>
#include <optional>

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
};

}  // namespace jerboa::npc
