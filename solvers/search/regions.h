#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "base/union_find.h"
#include "solvers/search/topology.h"

// The connected parts of a map, by which "no way" is known without a search. They are numbered
// from 1.

namespace jerboa {

// The ways from one region to another, such as drops and teleports. Immutable.
class Crossings {
 public:
  using Way = std::pair<uint32_t, uint32_t>;

  Crossings() = default;
  explicit Crossings(std::vector<Way> from_and_to);

  // Regions that all lead to one another are a group, which one of them stands for.
  uint32_t GroupOf(uint32_t region) const {
    return region < groups_.size() ? groups_[region] : region;
  }
  // Between groups, and sorted. For kIn, each is turned round.
  std::span<const Way> ways(Heading heading) const { return heading == Heading::kOut ? out_ : in_; }

  // For each of `count` regions, the least that crossings join it to, whichever way they lead.
  std::vector<uint32_t> Islands(uint32_t count) const;

  size_t Bytes() const { return 2 * out_.size() * sizeof(Way) + groups_.size() * sizeof(uint32_t); }

 private:
  void Tidy();
  void FindGroups();

  std::vector<uint32_t> groups_;
  std::vector<Way> out_;
  std::vector<Way> in_;
};

// A region for each node, in the order of their first nodes. Immutable.
class Regions {
 public:
  Regions() = default;

  template <Surveyable T>
  explicit Regions(const T& network) {
    const auto extent = network.extent();
    UnionFind sets(extent.size());
    std::vector<bool> is_node(extent.size());
    std::vector<Crossings::Way> ways;
    network.ForEachNode([&](Place place) {
      const auto from = static_cast<uint32_t>(extent.NumberOf(place));
      is_node[from] = true;
      network.ForEachArcFrom(place, [&](Place other, auto /*cost*/, uint32_t via) {
        const auto to = static_cast<uint32_t>(extent.NumberOf(other));
        if (network.Joins(place, via)) return sets.Join(from, to);
        ways.emplace_back(from, to);
      });
    });
    labels_ = std::move(sets).Labels([&](uint32_t root) { return is_node[root] ? ++count_ : 0; });
    for (auto& [from, to] : ways) std::tie(from, to) = std::pair(labels_[from], labels_[to]);
    crossings_ = Crossings(std::move(ways));
  }

  // By the extent's number of a place; 0 if that is no node.
  uint32_t Of(size_t number) const { return labels_[number]; }
  uint32_t count() const { return count_; }
  const Crossings& crossings() const { return crossings_; }
  size_t Bytes() const { return labels_.size() * sizeof(uint32_t) + crossings_.Bytes(); }

 private:
  std::vector<uint32_t> labels_;
  uint32_t count_ = 0;
  Crossings crossings_;
};

// The regions that can be got to from some, or with kIn those from which they can. Reuse one, and
// it stops allocating.
class Reachable {
 public:
  // `crossings` must outlive the questions.
  void Reset(const Crossings& crossings, uint32_t home, Heading heading = Heading::kOut) {
    crossings_ = &crossings;
    ways_ = crossings.ways(heading);
    home_ = crossings.GroupOf(home);
    regions_.clear();
    followed_ = false;
  }

  // Not after Contains.
  void AddHome(uint32_t region) {
    region = crossings_->GroupOf(region);
    if (region != home_) regions_.push_back(region);
  }

  bool Contains(uint32_t region) {
    region = crossings_->GroupOf(region);
    return region == home_ || ((!ways_.empty() || !regions_.empty()) && IsBeyond(region));
  }

  size_t Bytes() const { return regions_.capacity() * sizeof(uint32_t) + taken_.capacity() / 8; }

 private:
  bool IsBeyond(uint32_t region);

  const Crossings* crossings_ = nullptr;
  std::span<const Crossings::Way> ways_;
  uint32_t home_ = 0;
  bool followed_ = false;          // Crossings are followed only if a question needs that.
  std::vector<uint32_t> regions_;  // Sorted once they are.
  std::vector<bool> taken_;        // By way.
};

}  // namespace jerboa
