#include "solvers/search/grid/reachable.h"

#include <algorithm>

namespace jerboa {

bool Reachable::IsLinked(uint32_t region) {
  if (linked_.empty()) {
    const Regions& regions = layer_->regions();
    crossings_.clear();
    for (const Hop& hop : layer_->links().hops()) {
      if (layer_->IsFree(hop.from) && layer_->IsFree(hop.to)) {
        crossings_.emplace_back(regions.Of(hop.from), regions.Of(hop.to));
      }
    }
    std::ranges::sort(crossings_);
    // A crossing is spent by zeroing its far end, so a region that is listed twice adds nothing.
    linked_.push_back(home_);
    for (size_t i = 0; i < linked_.size(); ++i) {
      auto crossing = std::ranges::lower_bound(crossings_, std::pair(linked_[i], 0U));
      for (; crossing != crossings_.end() && crossing->first == linked_[i] && crossing->second != 0;
           ++crossing) {
        linked_.push_back(std::exchange(crossing->second, 0));
      }
    }
    std::ranges::sort(linked_);
  }
  return std::ranges::binary_search(linked_, region);
}

}  // namespace jerboa
