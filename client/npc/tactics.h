#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "client/npc/move_to.h"

// Ready behaviours. Each steers an NPC's own MoveTo, and is called as its Update is: whenever the
// NPC thinks. Stop that MoveTo when the NPC turns to something else.

namespace jerboa::npc {

// Closes in or backs off. Success while the body is in range; failure if it cannot get there.
Progress KeepRange(MoveTo& walk, const Body& body, Vec2 target, const Range& range, Tick now);

// Success while every threat is far enough away. Failure if the NPC is cornered, once it has got as
// far as it can.
Progress Flee(MoveTo& walk, const Body& body, std::span<const Vec2> threats, const Flight& flight,
              Tick now);

// NPCs that surround one target, each in a place of its own, by one query for them all. It is asked
// again when the target or the map has changed, or the pack has.
class Pack {
 public:
  // `id` is a number that no NPC has. `navigator` must outlive the pack.
  Pack(Navigator& navigator, NpcId id, const Range& range = {})
      : navigator_(navigator), id_(id), range_(range) {}
  Pack(const Pack&) = delete;
  Pack& operator=(const Pack&) = delete;
  ~Pack();

  // An NPC joins by its first call. Success while it stands in its place; failure if it has none,
  // or stands as near as there was room.
  Progress Update(MoveTo& walk, const Body& body, Vec2 target, Tick now);

  // Stops the walk, and frees its place for the others.
  void Leave(MoveTo& walk);

 private:
  struct Member {
    Vec2 position;
    std::optional<PathAnswer::Kind> verdict;
    Vec2 place;
    std::optional<Path> path;  // To there, until it is adopted.
  };

  void Receive(PathAnswer answer);
  void Ask(Vec2 target, const MoveToOptions& options, Tick now);

  Navigator& navigator_;
  const NpcId id_;
  const Range range_;
  std::map<NpcId, Member> members_;
  std::vector<Mover> asked_;  // Empty unless a request is out.
  bool stale_ = true;
  int errors_ = 0;  // In a row.
  std::optional<Tick> next_request_at_;
  Vec2 target_;  // These two as of the last request.
  uint64_t map_changes_ = 0;
};

}  // namespace jerboa::npc
