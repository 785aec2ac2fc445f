#include "solvers/search/regions.h"

#include <algorithm>

namespace jerboa {

Crossings::Crossings(std::vector<Way> from_and_to) : out_(std::move(from_and_to)) {
  std::erase_if(out_, [](const Way& way) { return way.first == way.second; });
  std::ranges::sort(out_);
  out_.erase(std::ranges::unique(out_).begin(), out_.end());
  out_.shrink_to_fit();
  for (const auto& [from, to] : out_) in_.emplace_back(to, from);
  std::ranges::sort(in_);
}

std::vector<uint32_t> Crossings::Islands(uint32_t count) const {
  UnionFind sets(count + 1);
  for (const auto& [from, to] : out_) sets.Join(from, to);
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
