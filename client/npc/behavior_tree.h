#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "client/npc/types.h"

namespace jerboa::npc {

// One NPC's place in a behaviour tree. It serves one tree only.
class TreeMemory {
 private:
  template <typename Npc>
  friend class BehaviorTree;

  struct Slot {
    int64_t value = 0;  // A child, a count or a time, by the kind of node.
    bool running = false;
    Progress result = Progress::kRunning;  // Under a parallel: how this child ended, if it has.
  };

  std::vector<Slot> slots_;
};

// A behaviour tree. It is immutable, so one serves every NPC of a kind, on any thread; what differs
// between them is in `Npc` and in a TreeMemory.
template <typename Npc>
class BehaviorTree {
  enum class Kind { kAction, kSeries, kParallel, kMap, kRepeat, kCooldown };

 public:
  class Node {
    friend class BehaviorTree;
    Node(Kind kind, std::vector<Node> children) : kind_(kind), children_(std::move(children)) {}

    Kind kind_;
    std::vector<Node> children_;
    std::function<Progress(Npc&, Tick)> run_;
    std::function<void(Npc&)> halt_;
    int64_t number_ = 0;
    bool reactive_ = false;
    Progress go_on_after_ = Progress::kSuccess;  // The result of a child that a series passes over.
    // What an inverter or a succeeder makes of its child's result.
    Progress on_success_ = Progress::kSuccess;
    Progress on_failure_ = Progress::kFailure;
    size_t slot_ = 0;
  };

  // `halt` is called if the action is running when the tree turns away from it. That happens before
  // another action with a `halt` begins in its place, so the two can share a resource.
  static Node Action(std::function<Progress(Npc&, Tick)> run, std::function<void(Npc&)> halt = {}) {
    Node node(Kind::kAction, {});
    node.run_ = std::move(run);
    node.halt_ = std::move(halt);
    return node;
  }

  static Node Condition(std::function<bool(Npc&)> holds) {
    return Action([holds = std::move(holds)](Npc& npc, Tick) {
      return holds(npc) ? Progress::kSuccess : Progress::kFailure;
    });
  }

  // A sequence runs its children in turn until one fails, and a selector until one succeeds. Both
  // resume at the child that was running.
  static Node Sequence(std::vector<Node> children) {
    return Series(std::move(children), Progress::kSuccess, false);
  }
  static Node Selector(std::vector<Node> children) {
    return Series(std::move(children), Progress::kFailure, false);
  }

  // These start from their first child every time, so an earlier child can cut a later one short.
  static Node ReactiveSequence(std::vector<Node> children) {
    return Series(std::move(children), Progress::kSuccess, true);
  }
  static Node ReactiveSelector(std::vector<Node> children) {
    return Series(std::move(children), Progress::kFailure, true);
  }

  // Runs all of its children. It succeeds once `needed` of them have, fails once that is out of
  // reach, and then halts the rest.
  static Node Parallel(size_t needed, std::vector<Node> children) {
    Node node(Kind::kParallel, std::move(children));
    node.number_ = static_cast<int64_t>(needed);
    return node;
  }

  static Node Inverter(Node child) {
    Node node = Decorator(Kind::kMap, 0, std::move(child));
    std::swap(node.on_success_, node.on_failure_);
    return node;
  }

  static Node Succeeder(Node child) {
    Node node = Decorator(Kind::kMap, 0, std::move(child));
    node.on_failure_ = Progress::kSuccess;
    return node;
  }

  // Runs its child, at most once a tick, until that has succeeded `times` times or fails.
  static constexpr int64_t kForever = INT64_MAX;
  static Node Repeat(int64_t times, Node child) {
    return Decorator(Kind::kRepeat, times, std::move(child));
  }

  // Fails, without running its child, for `ticks` after the child has succeeded or failed.
  static Node Cooldown(Tick ticks, Node child) {
    return Decorator(Kind::kCooldown, ticks, std::move(child));
  }

  explicit BehaviorTree(Node root) : root_(std::move(root)) { Number(root_); }

  // One step of thought. After success or failure, the next begins again at the root.
  Progress Update(Npc& npc, TreeMemory& memory, Tick now) const {
    memory.slots_.resize(size_);
    return Visit{npc, memory.slots_, now}.Run(root_, nullptr);
  }

  // Halts whatever is running, as when the NPC dies. Cooldowns go on.
  void Halt(Npc& npc, TreeMemory& memory) const {
    memory.slots_.resize(size_);
    Visit{npc, memory.slots_, 0}.Halt(root_);
  }

 private:
  // The running branches that would lose their turn to an action that began now.
  struct Rival {
    const Node& node;
    const Rival* outer;
  };

  struct Visit {
    Npc& npc;
    std::vector<TreeMemory::Slot>& slots;
    Tick now;

    Progress Run(const Node& node, const Rival* rivals) {
      TreeMemory::Slot& slot = slots[node.slot_];
      if (!slot.running && node.kind_ != Kind::kCooldown) slot.value = 0;
      const Progress progress = Step(node, slot, rivals);
      slot.running = progress == Progress::kRunning;
      return progress;
    }

    void Halt(const Node& node) {
      if (!std::exchange(slots[node.slot_].running, false)) return;
      if (node.halt_) node.halt_(npc);
      for (const Node& child : node.children_) Halt(child);
    }

    Progress Step(const Node& node, TreeMemory::Slot& slot, const Rival* rivals) {
      switch (node.kind_) {
        case Kind::kAction:
          if (node.halt_ && !slot.running) {
            for (; rivals != nullptr; rivals = rivals->outer) Halt(rivals->node);
          }
          return node.run_(npc, now);
        case Kind::kSeries:
          return StepSeries(node, slot, rivals);
        case Kind::kParallel:
          return StepParallel(node, slot, rivals);
        case Kind::kMap: {
          const Progress progress = Run(node.children_[0], rivals);
          if (progress == Progress::kRunning) return progress;
          return progress == Progress::kSuccess ? node.on_success_ : node.on_failure_;
        }
        case Kind::kRepeat: {
          if (node.number_ <= 0) return Progress::kSuccess;
          const Progress progress = Run(node.children_[0], rivals);
          const bool again = progress == Progress::kSuccess && ++slot.value < node.number_;
          return again ? Progress::kRunning : progress;
        }
        case Kind::kCooldown: {
          if (now < slot.value) return Progress::kFailure;
          const Progress progress = Run(node.children_[0], rivals);
          if (progress != Progress::kRunning) slot.value = now + node.number_;
          return progress;
        }
      }
      return Progress::kFailure;
    }

    Progress StepSeries(const Node& node, TreeMemory::Slot& slot, const Rival* rivals) {
      const auto last = static_cast<size_t>(slot.value);
      for (size_t i = node.reactive_ ? 0 : last; i < node.children_.size(); ++i) {
        const Rival rival{node.children_[last], rivals};
        const Progress progress = Run(node.children_[i], i < last ? &rival : rivals);
        if (progress == node.go_on_after_) continue;
        if (i < last) Halt(rival.node);
        slot.value = static_cast<int64_t>(i);
        return progress;
      }
      return node.go_on_after_;
    }

    Progress StepParallel(const Node& node, const TreeMemory::Slot& slot, const Rival* rivals) {
      int64_t succeeded = 0;
      int64_t running = 0;
      for (const Node& child : node.children_) {
        Progress& result = slots[child.slot_].result;
        if (!slot.running || result == Progress::kRunning) result = Run(child, rivals);
        succeeded += result == Progress::kSuccess;
        running += result == Progress::kRunning;
      }
      if (succeeded < node.number_ && succeeded + running >= node.number_) {
        return Progress::kRunning;
      }
      for (const Node& child : node.children_) Halt(child);
      return succeeded >= node.number_ ? Progress::kSuccess : Progress::kFailure;
    }
  };

  static Node Series(std::vector<Node> children, Progress go_on_after, bool reactive) {
    Node node(Kind::kSeries, std::move(children));
    node.go_on_after_ = go_on_after;
    node.reactive_ = reactive;
    return node;
  }

  static Node Decorator(Kind kind, int64_t number, Node child) {
    Node node(kind, {});
    node.children_.push_back(std::move(child));
    node.number_ = number;
    return node;
  }

  void Number(Node& node) {
    node.slot_ = size_++;
    for (Node& child : node.children_) Number(child);
  }

  Node root_;
  size_t size_ = 0;
};

}  // namespace jerboa::npc
