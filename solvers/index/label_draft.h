#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "solvers/search/flood.h"
#include "solvers/search/priced_graph.h"
#include "solvers/workspace.h"

namespace jerboa {

// Hub labels while they are built, by the pruned labelling of Akiba, Iwata and Yoshida, "Fast Exact
// Shortest-Path Distance Queries on Large Networks by Pruned Landmark Labeling", 2013.
//
// Corners become hubs one by one. A pair of corners is covered once a shortest way between them has
// a hub on it, and each new hub joins the labels of just the corners that it is not yet covered to.
// Unless the graph is two-way, a corner has a label for the ways out of it and one for those in.
class LabelDraft {
 public:
  struct Entry {
    uint32_t hub;  // Its rank: 0 for the first hub.
    uint32_t distance;
  };

  // One corner of a shortest-path tree. Parents come before their children.
  struct TreeNode {
    uint32_t corner;
    uint32_t distance;
    uint32_t parent;  // Its index in the tree; the root is its own.
  };

  // Both must outlive the draft.
  LabelDraft(const PricedGraph& graph, const IndexBudget& budget);

  const PricedGraph& graph() const { return graph_; }

  // Not OK once the budget is spent; nothing else then means anything.
  const absl::Status& status() const { return status_; }

  // The shortest-path tree of the corners that `root`, which is no hub, is not yet covered to, or
  // with kIn from. Valid until the next call.
  std::span<const TreeNode> UncoveredFrom(uint32_t root, Heading heading);

  void AddHub(uint32_t corner);

  // If set, it is shown each tree whose corners are given a new hub, with the heading of those
  // labels.
  std::function<void(std::span<const TreeNode>, Heading)> on_labelled;

  bool IsHub(uint32_t corner) const { return is_hub_[corner]; }

  // The corners by rank.
  const std::vector<uint32_t>& hubs() const { return hubs_; }

  // Sorted by hub.
  std::vector<Entry>& LabelOf(uint32_t corner, Heading heading) {
    return LabelsFor(heading)[corner];
  }
  size_t entries() const { return entries_; }

  // Checks the budget as if `extra_bytes` were held besides the draft. False once it is spent.
  bool WithinBudget(size_t extra_bytes = 0);

 private:
  static constexpr uint32_t kUnreached = NodeMarks<uint32_t>::kUnreached;

  using Labels = std::vector<std::vector<Entry>>;

  Labels& LabelsFor(Heading heading) {
    return labels_[heading == Heading::kIn && !graph_.two_way()];
  }

  // Whether a hub of `label`, of rank `first_hub` or later, joins it to the root within `distance`.
  bool IsCovered(const std::vector<Entry>& label, uint32_t distance, uint32_t first_hub) const;
  void RegrowTree();

  const PricedGraph& graph_;
  const IndexBudget& budget_;
  absl::Status status_;
  std::array<Labels, 2> labels_;
  std::vector<uint32_t> hubs_;
  std::vector<bool> is_hub_;
  size_t entries_ = 0;
  size_t label_bytes_ = 0;

  // The last search.
  FloodSpace<NodeMarks<uint32_t>> space_;
  std::vector<TreeNode> tree_;
  std::vector<Entry> records_;           // The root's hubs that are nearer than all before them.
  std::vector<uint32_t> index_in_tree_;  // By corner.
  std::vector<uint32_t> root_to_hub_;    // By rank.
};

// Makes every corner a hub, unless the draft's budget runs out, in an order that keeps the labels
// short: next is always the corner that lies on the most uncovered shortest ways, judging by a
// sample of them (after Delling, Goldberg, Pajor and Werneck, "Robust Distance Queries on Massive
// Networks", 2014). The order depends on the graph alone.
void AddAllHubs(LabelDraft& draft);

}  // namespace jerboa
