#include "solvers/index/hierarchy/least_cut.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/checkpoint.h"

namespace jerboa {
namespace {

// Dinic's flow, with room for one path through each node. A node is two states: 2n is its
// entrance, and 2n + 1 its exit.
class Crossing {
 public:
  Crossing(const Lists<uint32_t>& neighbours, std::span<uint32_t> sides)
      : neighbours_(neighbours), sides_(sides), before_(sides.size(), kNone), after_(before_) {
    for (uint32_t node = 0; node < sides.size(); ++node) {
      if (sides[node] != kInCut) continue;
      for (const uint32_t side : {0, 1}) {
        if (std::ranges::any_of(neighbours[node],
                                [&](uint32_t next) { return sides[next] == side; }))
          banks_[side].push_back(node);
      }
    }
  }

  void Narrow() {
    for (bool gained = true; gained;) {
      Measure();
      gained = false;
      for (const uint32_t node : banks_[0]) gained |= Augment(2 * node);
    }
    // What can still get to side 1 belongs to it.
    for (uint32_t node = 0; node < sides_.size(); ++node) {
      if (sides_[node] != kInCut) continue;
      if (distance_[2 * node] != kNone) {
        sides_[node] = 1;
      } else if (distance_[2 * node + 1] == kNone) {
        sides_[node] = 0;
      }
    }
  }

 private:
  static constexpr uint32_t kNone = ~0U;
  static constexpr uint32_t kBank = kNone - 1;

  bool IsTaken(uint32_t node) const { return before_[node] != kNone; }

  // Each state's steps to side 1, where there is room.
  void Measure() {
    distance_.assign(2 * sides_.size(), kNone);
    queue_.clear();
    const auto reach = [&](uint32_t state, uint32_t distance) {
      if (distance_[state] != kNone) return;
      distance_[state] = distance;
      queue_.push_back(state);
    };
    for (const uint32_t node : banks_[1]) reach(2 * node + 1, 0);
    for (size_t i = 0; i < queue_.size(); ++i) {
      if (i % 65536 == 0) Checkpoint();
      const uint32_t node = queue_[i] / 2;
      const uint32_t further = distance_[queue_[i]] + 1;
      if (queue_[i] % 2 == 1) {
        const uint32_t by = IsTaken(node) ? after_[node] : node;
        if (by != kBank) reach(2 * by, further);
        continue;
      }
      if (IsTaken(node)) reach(2 * node + 1, further);
      for (const uint32_t next : neighbours_[node]) {
        if (sides_[next] == kInCut) reach(2 * next + 1, further);
      }
    }
  }

  // A state one step nearer side 1, or kNone.
  uint32_t Onward(uint32_t state, uint32_t nearer) const {
    const uint32_t node = state / 2;
    if (state % 2 == 0) {
      const uint32_t by = IsTaken(node) ? before_[node] : node;
      return by != kBank && distance_[2 * by + 1] == nearer ? 2 * by + 1 : kNone;
    }
    if (IsTaken(node) && distance_[2 * node] == nearer) return 2 * node;
    for (const uint32_t next : neighbours_[node]) {
      if (distance_[2 * next] == nearer) return 2 * next;
    }
    return kNone;
  }

  // Adds a path from the entrance, if there is one of states that this round has not tried.
  bool Augment(uint32_t entrance) {
    const uint32_t length = std::exchange(distance_[entrance], kNone);
    if (length == kNone) return false;
    std::vector<uint32_t>& path = queue_;
    for (path.assign(1, entrance); path.size() <= length;) {
      if (const uint32_t next = Onward(path.back(), length - path.size()); next != kNone) {
        distance_[next] = kNone;
        path.push_back(next);
        continue;
      }
      path.pop_back();
      if (path.empty()) return false;
    }
    before_[entrance / 2] = after_[path.back() / 2] = kBank;
    for (size_t i = 1; i + 1 < path.size(); i += 2) {
      const uint32_t from = path[i] / 2;
      const uint32_t to = path[i + 1] / 2;
      after_[from] = from != to ? to : kNone;
      before_[to] = from != to ? from : kNone;
    }
    return true;
  }

  const Lists<uint32_t>& neighbours_;
  std::span<uint32_t> sides_;
  std::array<std::vector<uint32_t>, 2> banks_;  // The cut's nodes that touch each side.
  std::vector<uint32_t> before_;                // On the path through each node.
  std::vector<uint32_t> after_;
  std::vector<uint32_t> distance_;
  std::vector<uint32_t> queue_;
};

}  // namespace

void NarrowCut(const Lists<uint32_t>& neighbours, std::span<uint32_t> sides) {
  Crossing(neighbours, sides).Narrow();
}

}  // namespace jerboa
