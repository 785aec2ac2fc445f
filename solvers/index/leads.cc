#include "solvers/index/leads.h"

#include <algorithm>
#include <ranges>

#include "base/cpu.h"

namespace jerboa {

namespace {

// Leaves a label's distance room to be added.
constexpr uint64_t kDearest = uint64_t{1} << 30;

}  // namespace

void Leads::Reset(const JumpIndex& index, Origin& origin, Cell start) {
  index_ = &index;
  origin_ = &origin;
  start_ = start;
  added_.clear();
  prices_.clear();
  memo_.Forget();
}

bool Leads::Has(const Openings::Opening& opening) const {
  return std::ranges::find(added_, &opening, &Added::opening) != added_.end();
}

void Leads::Add(const Openings::Opening& opening) {
  added_.push_back({&opening, prices_.size(), ~size_t{0}});
  prices_.resize(prices_.size() + opening.cells.size(), kNoPrice);
}

Origin::Lead Leads::Find(Cell cell) {
  if (cell == start_) return {0};
  if (index_->ground.layer().rows().Get(cell)) return RunTuned([&] { return FindOnMap(cell); });
  Origin::Lead lead;
  for (const auto& [opening, first, sources] : added_) {
    const auto found = std::ranges::lower_bound(opening->cells, PlaceOf(cell), {}, PlaceOf);
    if (found == opening->cells.end() || *found != cell) continue;
    lead.price = std::min(lead.price, prices_[first + (found - opening->cells.begin())]);
  }
  return lead;
}

Origin::Lead Leads::FindOnMap(Cell cell) {
  const JumpIndex& index = *index_;
  if (index.tables.corners.Contains(cell) && !index.ground.IsDeadEnd(cell))
    return origin_->LeadTo(index, cell, index.LabelOf(cell, Heading::kIn));
  uint64_t least = kNoPrice;
  const Reaches reaches =
      index.ForEachRamp(cell, Heading::kIn, [&](Cell corner, uint32_t cost, uint32_t /*arrival*/) {
        least = std::min(least, To(corner).price + cost);
      });
  for (const Origin::Source& source : origin_->sources()) {
    const uint64_t direct = uint64_t{source.price} + index.gait.Across(source.cell, cell);
    if (direct < least &&
        (source.cell == cell || IsDirect(index.locator, cell, reaches, source.cell)))
      least = direct;
  }
  return {least};
}

// A way may leave one opening and come to another, or to the same again.
bool Leads::Settle() {
  bool cheaper = false;
  for (bool again = true; again;) {
    again = false;
    for (Added& added : added_) {
      if (added.sources == origin_->sources().size()) continue;
      Checkpoint();
      cheaper |= Cross(added);
      again = true;
    }
  }
  return cheaper;
}

bool Leads::Cross(Added& added) {
  const Openings::Opening& opening = *added.opening;
  const std::span<uint64_t> prices(&prices_[added.first], opening.cells.size());
  const bool is_new = added.sources > origin_->sources().size();
  const auto news = origin_->sources().subspan(is_new ? 0 : added.sources);
  const Bitmap& on_map = index_->ground.layer().rows();
  for (size_t i = 0; i < prices.size(); ++i) {
    const Cell cell = opening.cells[i];
    const auto may_help = [&](const Origin::Source& source) {
      return uint64_t{source.price} + index_->ground.LowerBound(source.cell, cell) < prices[i];
    };
    if (cell == start_ || (on_map.Get(cell) && std::ranges::any_of(news, may_help)))
      prices[i] = std::min(prices[i], To(cell).price);
  }
  added.sources = origin_->sources().size();
  outside_.assign(prices.begin(), prices.end());

  // As Bellman and Ford would, sweeping down and up.
  const auto sweep = [&](const auto& arcs) {
    bool lowered = false;
    for (const auto [from, to, price] : arcs) {
      lowered |= prices[from] + price < prices[to];
      prices[to] = std::min(prices[to], prices[from] + price);
    }
    return lowered;
  };
  while (sweep(opening.arcs) && sweep(opening.arcs | std::views::reverse)) continue;

  for (size_t i = 0; i < prices.size(); ++i) {
    if (prices[i] == outside_[i] || !on_map.Get(opening.cells[i])) continue;
    RunTuned([&] { origin_->Add(*index_, opening.cells[i], std::min(prices[i], kDearest)); });
  }
  if (is_new || !std::ranges::equal(prices, outside_)) memo_.Forget();
  return origin_->sources().size() > added.sources;
}

}  // namespace jerboa
