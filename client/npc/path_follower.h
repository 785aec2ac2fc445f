#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "client/npc/types.h"

namespace jerboa::npc {

struct Path {
  // The segment from points[segment] to the next point is a teleporter, ladder or jump.
  struct Link {
    uint32_t segment = 0;
    std::string id;
  };

  std::vector<Vec2> points;
  std::vector<Link> links;  // In order of segment.
};

// Steers one body along a path, and to rest at its end. A body that is pushed off the path comes
// back to it, rather than cut across to the next point through whatever the path went round.
class PathFollower {
 public:
  // The body aims `lookahead` further along the path than it is, and so cuts a right-angled corner
  // by about a third of that. On a grid it should be under one cell.
  explicit PathFollower(float lookahead = 0.8F) : lookahead_(lookahead) {}

  void Follow(Path path);
  void Clear() { Follow({}); }
  bool has_path() const { return !path_.points.empty(); }

  // In a loop over thousands of followers, call it on the one a few places ahead.
  void Prefetch() const {
    __builtin_prefetch(path_.points.data());
    __builtin_prefetch(distances_.data());
  }

  // Notes how far the body has come, and gives the force for this step. Without a path, it brakes.
  Vec2 Steer(const Body& body, float dt);

  // The distance from `position` back to the path and along it to its end; 0 without a path.
  float Remaining(Vec2 position) const;

  // The link at whose start the body is waiting, or null. The game plays the jump or teleport and
  // then calls FinishLink, which gives the far end: the place to put the body.
  const Path::Link* link() const { return at_link_ ? &path_.links[next_link_] : nullptr; }
  Vec2 FinishLink();
  uint32_t links_taken() const { return links_taken_; }  // On all paths so far.

 private:
  // The point at which the body must next come to rest: the start of a link, or the end.
  size_t NextStop() const;
  Vec2 PointAt(float distance) const;
  void CatchUp(Vec2 position, float reach);

  float lookahead_;
  Path path_;
  std::vector<float> distances_;  // Along the path, to each point.
  size_t segment_ = 0;
  float travelled_ = 0;  // Along the path, to the body's place on it.
  size_t next_link_ = 0;
  bool at_link_ = false;
  uint32_t links_taken_ = 0;
};

}  // namespace jerboa::npc
