#include "solvers/search/regions.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace jerboa {

Crossings::Crossings(std::vector<Way> from_and_to) : out_(std::move(from_and_to)) {
  if (out_.empty()) return;
  Tidy();
  FindGroups();
  for (auto& [from, to] : out_) std::tie(from, to) = std::pair(GroupOf(from), GroupOf(to));
  Tidy();
}

void Crossings::Tidy() {
  std::erase_if(out_, [](const Way& way) { return way.first == way.second; });
  std::ranges::sort(out_);
  out_.erase(std::ranges::unique(out_).begin(), out_.end());
  out_.shrink_to_fit();
  in_ = out_;
  for (auto& [from, to] : in_) std::swap(from, to);
  std::ranges::sort(in_);
  in_.shrink_to_fit();
}

// Kosaraju's two passes.
void Crossings::FindGroups() {
  if (out_.empty()) return;
  const uint32_t count = std::max(out_.back().first, in_.back().first) + 1;
  std::vector<bool> seen(count);
  std::vector<std::pair<uint32_t, size_t>> stack;  // With the next way to try.
  const auto go_deep = [&](const std::vector<Way>& ways, uint32_t root, auto leave) {
    const auto enter = [&](uint32_t region) {
      if (seen[region]) return;
      seen[region] = true;
      stack.emplace_back(region, std::ranges::lower_bound(ways, Way(region, 0)) - ways.begin());
    };
    for (enter(root); !stack.empty();) {
      const auto [region, next] = stack.back();
      ++stack.back().second;
      if (next < ways.size() && ways[next].first == region) {
        enter(ways[next].second);
      } else {
        leave(region);
        stack.pop_back();
      }
    }
  };
  std::vector<uint32_t> order;
  for (const Way& way : out_)
    go_deep(out_, way.first, [&](uint32_t each) { order.push_back(each); });
  groups_.resize(count);
  std::iota(groups_.begin(), groups_.end(), 0);
  seen.assign(count, false);
  for (const uint32_t root : order | std::views::reverse)
    go_deep(in_, root, [&](uint32_t each) { groups_[each] = root; });
}

std::vector<uint32_t> Crossings::Islands(uint32_t count) const {
  UnionFind sets(count + 1);
  for (const auto& [from, to] : out_) sets.Join(from, to);
  for (uint32_t region = 0; region < groups_.size(); ++region) sets.Join(region, groups_[region]);
  return std::move(sets).Labels([](uint32_t root) { return root; });
}

bool Reachable::IsBeyond(uint32_t region) {
  if (!std::exchange(followed_, true)) {
    taken_.assign(ways_.size(), false);
    regions_.push_back(home_);
    for (size_t i = 0; i < regions_.size(); ++i) {
      const uint32_t from = regions_[i];
      for (size_t way = std::ranges::lower_bound(ways_, Crossings::Way(from, 0)) - ways_.begin();
           way < ways_.size() && ways_[way].first == from && !taken_[way]; ++way) {
        taken_[way] = true;
        regions_.push_back(ways_[way].second);
      }
    }
    std::ranges::sort(regions_);
  }
  return std::ranges::binary_search(regions_, region);
}

}  // namespace jerboa
