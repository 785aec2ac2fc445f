#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace jerboa::npc {

// A state machine with nested states, given as two tables. It is immutable, so one serves every
// NPC of a kind, on any thread. `State` is an enum; all that an NPC keeps is an optional of it,
// which is empty until the first Update and then holds an innermost state.
template <typename Npc, typename State>
class StateMachine {
 public:
  // The first row is where the machine starts, and a parent starts in the first of its children.
  struct StateRow {
    State state;
    std::optional<State> parent;  // Its row must come earlier.
    std::function<void(Npc&)> enter;
    std::function<void(Npc&)> update;
    std::function<void(Npc&)> exit;
  };

  // Applies in `from` and in every state inside it. An outer state's transitions are tried before
  // an inner one's, and otherwise the earlier row wins. `from` and `to` are both left and entered
  // afresh even if they are the same, or one is inside the other.
  struct Transition {
    State from;
    State to;
    std::function<bool(Npc&)> when;  // Empty for always.
  };

  // INVALID_ARGUMENT, naming the row, if the tables do not fit together.
  static absl::StatusOr<StateMachine> Create(std::vector<StateRow> states,
                                             std::vector<Transition> transitions) {
    const auto complain = [](const char* table, size_t row, const char* problem) {
      return absl::InvalidArgumentError(table + (" row " + std::to_string(row)) + problem);
    };
    if (states.empty()) return absl::InvalidArgumentError("a state machine needs a state");
    StateMachine machine;
    for (StateRow& row : states) {
      const size_t index = machine.nodes_.size();
      if (machine.Find(row.state)) return complain("state", index, " repeats an earlier state");
      std::vector<size_t> lineage;
      if (row.parent) {
        const std::optional<size_t> parent = machine.Find(*row.parent);
        if (!parent) return complain("state", index, " has a parent that is in no earlier row");
        Node& above = machine.nodes_[*parent];
        if (!above.first_child) above.first_child = index;
        lineage = above.lineage;
      }
      lineage.push_back(index);
      machine.nodes_.push_back({std::move(row), std::move(lineage)});
    }
    for (size_t i = 0; i < transitions.size(); ++i) {
      const std::optional<size_t> from = machine.Find(transitions[i].from);
      const std::optional<size_t> to = machine.Find(transitions[i].to);
      if (!from || !to) return complain("transition", i, " names a state that has no row");
      machine.nodes_[*from].edges.push_back({*to, std::move(transitions[i].when)});
    }
    return machine;
  }

  // Takes at most one transition, and then updates each state that the NPC is in, outermost first.
  void Update(Npc& npc, std::optional<State>& current) const {
    const Node* leaf = LeafOf(current);
    leaf = leaf == nullptr ? Enter(npc, nodes_[0], 0, current) : Transit(npc, *leaf, current);
    for (const size_t index : leaf->lineage) Call(nodes_[index].row.update, npc);
  }

  // Leaves every state, as when the NPC dies. The next Update starts again.
  void Stop(Npc& npc, std::optional<State>& current) const {
    if (const Node* leaf = LeafOf(current)) Exit(npc, *leaf, 0);
    current.reset();
  }

  // Whether `current` is `state` or lies inside it.
  bool IsIn(std::optional<State> current, State state) const {
    const Node* leaf = LeafOf(current);
    return leaf != nullptr && std::any_of(leaf->lineage.begin(), leaf->lineage.end(),
                                          [&](size_t i) { return nodes_[i].row.state == state; });
  }

 private:
  struct Edge {
    size_t to;
    std::function<bool(Npc&)> when;
  };

  struct Node {
    StateRow row;
    std::vector<size_t> lineage;  // From the outermost state down to this one.
    std::optional<size_t> first_child = {};
    std::vector<Edge> edges = {};
  };

  StateMachine() = default;

  static void Call(const std::function<void(Npc&)>& action, Npc& npc) {
    if (action) action(npc);
  }

  std::optional<size_t> Find(State state) const {
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].row.state == state) return i;
    }
    return std::nullopt;
  }

  const Node* LeafOf(std::optional<State> current) const {
    const std::optional<size_t> index = current ? Find(*current) : std::nullopt;
    return index ? &nodes_[*index] : nullptr;
  }

  const Node* Transit(Npc& npc, const Node& leaf, std::optional<State>& current) const {
    for (size_t depth = 0; depth < leaf.lineage.size(); ++depth) {
      for (const Edge& edge : nodes_[leaf.lineage[depth]].edges) {
        if (edge.when && !edge.when(npc)) continue;
        const Node& to = nodes_[edge.to];
        const size_t most = std::min(depth, to.lineage.size() - 1);
        size_t kept = 0;
        while (kept < most && leaf.lineage[kept] == to.lineage[kept]) ++kept;
        Exit(npc, leaf, kept);
        return Enter(npc, to, kept, current);
      }
    }
    return &leaf;
  }

  // Both leave the `kept` outermost states alone.
  void Exit(Npc& npc, const Node& leaf, size_t kept) const {
    for (size_t depth = leaf.lineage.size(); depth-- > kept;) {
      Call(nodes_[leaf.lineage[depth]].row.exit, npc);
    }
  }
  const Node* Enter(Npc& npc, const Node& to, size_t kept, std::optional<State>& current) const {
    const Node* leaf = &to;
    while (leaf->first_child) leaf = &nodes_[*leaf->first_child];
    current = leaf->row.state;
    for (size_t depth = kept; depth < leaf->lineage.size(); ++depth) {
      Call(nodes_[leaf->lineage[depth]].row.enter, npc);
    }
    return leaf;
  }

  std::vector<Node> nodes_;
};

}  // namespace jerboa::npc
