#include "solvers/index/label_draft.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace jerboa {

LabelDraft::LabelDraft(const PricedGraph& graph, const IndexBudget& budget)
    : graph_(graph),
      budget_(budget),
      labels_{Labels(graph.size()), Labels(graph.two_way() ? 0 : graph.size())},
      is_hub_(graph.size()),
      index_in_tree_(graph.size()),
      root_to_hub_(graph.size(), kUnreached) {}

bool LabelDraft::WithinBudget(size_t extra_bytes) {
  if (!status_.ok()) return false;
  constexpr size_t kBytesPerCorner = 64;
  const size_t graph_bytes =
      graph_.size() * kBytesPerCorner + graph_.edge_count() * 2 * sizeof(PricedGraph::Edge);
  if (graph_bytes + label_bytes_ + extra_bytes > budget_.max_bytes) {
    status_ = absl::ResourceExhaustedError(
        absl::StrCat("the index needs more than the ", budget_.max_bytes, " bytes left for it"));
  } else if (budget_.should_stop()) {
    status_ = absl::CancelledError("the index build was abandoned");
  }
  return status_.ok();
}

bool LabelDraft::IsCovered(const std::vector<Entry>& label, uint32_t distance,
                           uint32_t first_hub) const {
  const auto through = [&](size_t i) { return root_to_hub_[label[i].hub] + label[i].distance; };
  // From the end, as the latest hubs are the nearest and so the likeliest to cover.
  size_t i = label.size();
  for (; i >= 4; i -= 4) {
    if (label[i - 1].hub < first_hub) return false;
    if (std::min({through(i - 1), through(i - 2), through(i - 3), through(i - 4)}) <= distance) {
      return true;
    }
  }
  while (i > 0) {
    if (through(--i) <= distance) return true;
  }
  return false;
}

std::span<const LabelDraft::TreeNode> LabelDraft::UncoveredFrom(uint32_t root, Heading heading) {
  const Labels& labels = LabelsFor(Opposite(heading));
  const std::vector<Entry>& own = LabelOf(root, heading);
  bool revised = false;  // An edge that is cheaper than a step can settle a corner again.
  tree_.clear();
  records_.clear();
  for (const Entry& entry : own) {
    root_to_hub_[entry.hub] = entry.distance;
    if (records_.empty() || entry.distance < records_.back().distance) records_.push_back(entry);
  }
  // Hubs before this one are further from the root than the search has come, and cover nothing.
  auto first_hub = static_cast<uint32_t>(hubs_.size());
  const auto settle = [&](uint32_t corner, uint32_t distance) {
    if (space_.settled % 4096 == 0) WithinBudget();
    for (; !records_.empty() && records_.back().distance <= distance; records_.pop_back()) {
      first_hub = records_.back().hub;
    }
    if (!status_.ok() || IsCovered(labels[corner], distance, first_hub)) return false;
    if (const uint32_t known = index_in_tree_[corner];
        known < tree_.size() && tree_[known].corner == corner) {
      tree_[known].distance = distance;
      return revised = true;
    }
    index_in_tree_[corner] = static_cast<uint32_t>(tree_.size());
    tree_.push_back({corner, distance, index_in_tree_[space_.marks.ParentOf(corner)]});
    return true;
  };
  const auto expect = [&](uint32_t corner) {
    const std::vector<Entry>& label = labels[corner];
    for (size_t i = 0; i < std::min<size_t>(label.size(), 64); i += 8) {
      __builtin_prefetch(&label[label.size() - 1 - i]);
    }
    __builtin_prefetch(graph_.EdgesOf(corner, heading).data());
  };
  Flood flood(graph_, space_, graph_.step(), heading);
  flood.AddStart(root);
  flood.SpreadBy(
      [&](std::span<const Place> corners) {
        constexpr size_t kAhead = 3;
        for (size_t i = 0; i < corners.size(); ++i) {
          if (i + kAhead < corners.size()) expect(corners[i + kAhead]);
          flood.Settle(corners[i], [&](uint32_t distance) { return settle(corners[i], distance); });
        }
      },
      [](uint64_t) { return false; });
  // The flood passes over an edge that would overflow, which is harmless if there is another way.
  for (const TreeNode& node : tree_) {
    if (uint64_t{node.distance} + graph_.longest_edge() < kUnreached) continue;
    for (const auto [to, cost] : graph_.EdgesOf(node.corner, heading)) {
      if (space_.marks.CostAt(to) || IsCovered(labels[to], kUnreached - 1, 0)) continue;
      status_.Update(absl::ResourceExhaustedError("the map's paths are too long for an index"));
    }
  }
  for (const Entry& entry : own) root_to_hub_[entry.hub] = kUnreached;
  if (revised) RegrowTree();
  return tree_;
}

void LabelDraft::RegrowTree() {
  std::ranges::sort(tree_, {},
                    [](const TreeNode& node) { return std::pair(node.distance, node.corner); });
  for (uint32_t i = 0; i < tree_.size(); ++i) {
    index_in_tree_[tree_[i].corner] = i;
    tree_[i].parent = index_in_tree_[space_.marks.ParentOf(tree_[i].corner)];
  }
}

void LabelDraft::AddHub(uint32_t corner) {
  const auto rank = static_cast<uint32_t>(hubs_.size());
  for (const Heading heading : {Heading::kOut, Heading::kIn}) {
    for (const TreeNode& node : UncoveredFrom(corner, heading)) {
      std::vector<Entry>& label = LabelOf(node.corner, Opposite(heading));
      if (label.size() == label.capacity()) {
        const size_t more = std::max<size_t>(8, label.size() / 3);
        label.reserve(label.size() + more);
        label_bytes_ += more * sizeof(Entry);
      }
      label.push_back({rank, node.distance});
    }
    entries_ += tree_.size();
    if (on_labelled) on_labelled(tree_, Opposite(heading));
    if (graph_.two_way()) break;
  }
  hubs_.push_back(corner);
  is_hub_[corner] = true;
  space_.marks.CloseStart();
}

}  // namespace jerboa
