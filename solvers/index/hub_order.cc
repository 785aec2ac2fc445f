#include <algorithm>
#include <array>
#include <numeric>
#include <queue>
#include <random>
#include <utility>

#include "solvers/index/label_draft.h"

namespace jerboa {
namespace {

// Each round draws a sample of so many tree nodes for each corner. The first hubs are in the most
// labels, and are also the cheapest to sample for, as there is little to check yet.
constexpr double kFirstSampleSize = 20;
constexpr double kSampleShrink = 0.65;
constexpr double kLeastSampleSize = 3;

// A round ends when its hubs have left one in so many of the sampled ways uncovered.
constexpr size_t kThinning = 4;

// Hubs are added in batches of one in so many of those before, sorted by place. Their order within
// a batch hardly matters, and neighbours find each other's labels in the cache.
constexpr size_t kHubsPerBatched = 4;

// A forest of shortest-path trees over uncovered pairs. Each node stands for the way from its root
// to it, so a corner lies on as many ways as its nodes have descendants.
class WaySample {
 public:
  explicit WaySample(uint32_t corners) : tallies_(corners), first_node_(corners, kNone) {}

  size_t size() const { return nodes_.size(); }
  size_t uncovered() const { return uncovered_; }
  size_t Bytes() const {
    return nodes_.capacity() * sizeof(Node) + tallies_.size() * sizeof(Tally);
  }

  // Stores the tree in preorder, which makes each subtree a range.
  void Add(std::span<const LabelDraft::TreeNode> tree) {
    sizes_.assign(tree.size(), 1);
    for (size_t i = tree.size(); i-- > 1;) sizes_[tree[i].parent] += sizes_[i];
    const auto root = static_cast<uint32_t>(nodes_.size());
    const auto group = static_cast<uint32_t>(trees_++ % kGroups);
    nodes_.resize(root + tree.size());
    places_.resize(tree.size());
    for (size_t i = 0; i < tree.size(); ++i) {
      const auto [corner, distance, parent] = tree[i];
      const uint32_t at =
          i == 0 ? root : std::exchange(places_[parent].next, places_[parent].next + sizes_[i]);
      places_[i] = {at, at + 1};
      nodes_[at] = {corner,    i == 0 ? kNone : places_[parent].self,  at + sizes_[i],
                    sizes_[i], std::exchange(first_node_[corner], at), group};
      tallies_[corner].ways[group] += sizes_[i];
      ++tallies_[corner].trees;
    }
    uncovered_ += tree.size();
  }

  // Ways covered for each label entry that the corner would add.
  float Merit(uint32_t corner) const {
    const Tally& tally = tallies_[corner];
    const uint32_t ways = std::accumulate(tally.ways.begin(), tally.ways.end(), 0U);
    // A corner beside a root lies on all that root's ways by luck, so its best group hardly counts.
    return (static_cast<float>(ways) - 0.98F * static_cast<float>(std::ranges::max(tally.ways))) /
           (static_cast<float>(tally.trees) + kDamping);
  }

  // Drops the ways that pass `corner`.
  void Cover(uint32_t corner) {
    for (uint32_t at = first_node_[corner]; at != kNone; at = nodes_[at].same_corner) {
      const uint32_t ways = nodes_[at].ways;
      if (ways == 0) continue;
      uncovered_ -= ways;
      for (uint32_t above = nodes_[at].parent; above != kNone; above = nodes_[above].parent) {
        Drop(nodes_[above], ways);
      }
      for (uint32_t below = at; below < nodes_[at].end;) {
        Node& node = nodes_[below];
        below = node.ways == 0 ? node.end : below + 1;
        if (node.ways != 0) Drop(node, node.ways);
      }
    }
  }

 private:
  static constexpr uint32_t kNone = ~0U;
  static constexpr size_t kGroups = 7;
  static constexpr float kDamping = 8;  // Keeps a corner in few trees from looking good by chance.

  struct Node {
    uint32_t corner;
    uint32_t parent;
    uint32_t end;   // Of its subtree.
    uint32_t ways;  // The uncovered nodes of its subtree.
    uint32_t same_corner;
    uint32_t group;
  };

  struct Tally {
    std::array<uint32_t, kGroups> ways{};
    uint32_t trees = 0;
  };

  struct Places {
    uint32_t self;
    uint32_t next;  // For its next child.
  };

  void Drop(Node& node, uint32_t ways) {
    Tally& tally = tallies_[node.corner];
    node.ways -= ways;
    tally.ways[node.group] -= ways;
    tally.trees -= node.ways == 0;
  }

  std::vector<Node> nodes_;
  std::vector<Tally> tallies_;
  std::vector<uint32_t> first_node_;
  std::vector<uint32_t> sizes_;
  std::vector<Places> places_;
  size_t trees_ = 0;
  size_t uncovered_ = 0;
};

}  // namespace

void AddAllHubs(LabelDraft& draft) {
  double sample_size = kFirstSampleSize;
  const uint32_t corners = draft.graph().size();
  std::vector<uint32_t> waiting(corners);
  std::iota(waiting.begin(), waiting.end(), 0);
  std::minstd_rand random;
  std::vector<uint32_t> batch;
  const auto add_batch = [&] {
    std::ranges::sort(batch);
    for (const uint32_t corner : batch) draft.AddHub(corner);
    batch.clear();
  };
  while (!waiting.empty() && draft.status().ok()) {
    WaySample sample(corners);
    size_t roots = 0;
    for (; roots < waiting.size() && sample.size() < sample_size * corners; ++roots) {
      std::swap(waiting[roots], waiting[roots + random() % (waiting.size() - roots)]);
      sample.Add(
          draft.UncoveredFrom(waiting[roots], roots % 2 == 0 ? Heading::kOut : Heading::kIn));
      if (!draft.WithinBudget(sample.Bytes())) return;
    }
    // A sample with every root is the truth, and stays so; any other wears thin.
    const size_t enough = roots == waiting.size() ? 0 : sample.size() / kThinning;
    std::vector<std::pair<float, uint32_t>> merits;
    merits.reserve(waiting.size());
    for (const uint32_t corner : waiting) merits.emplace_back(sample.Merit(corner), corner);
    std::priority_queue best(std::less<>(), std::move(merits));
    while (sample.uncovered() > enough && draft.status().ok()) {
      const auto [was, corner] = best.top();
      best.pop();
      if (const float now = sample.Merit(corner); now < was) {
        best.emplace(now, corner);
        continue;
      }
      sample.Cover(corner);
      batch.push_back(corner);
      if (batch.size() * kHubsPerBatched > draft.hubs().size()) add_batch();
    }
    add_batch();
    sample_size = std::max(kLeastSampleSize, sample_size * kSampleShrink);
    std::erase_if(waiting, [&](uint32_t corner) { return draft.IsHub(corner); });
  }
}

}  // namespace jerboa
