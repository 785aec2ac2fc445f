#include "solvers/index/openings.h"

#include <algorithm>

#include "solvers/index/sites.h"

namespace jerboa {
namespace {

constexpr size_t kMostOpeningCells = 2048;

void AddSight(const JumpIndex& index, Cell from, const Reaches& reaches, Box& sight) {
  const Box& bounds = index.ground.layer().bounds();
  const auto add = [&](Cell cell, Direction direction, int32_t steps) {
    const Cell end = bounds.Clamp(Step(cell, direction, std::min(steps, kMaxGridSide)));
    sight = sight.Join({end, end});
  };
  for (const Direction direction : {kSouthEast, kSouthWest, kNorthWest, kNorthEast}) {
    add(from, Turn(direction, 1), reaches[Turn(direction, 1)]);
    Cell cell = from;
    for (int32_t left = reaches[direction];
         left > 0 && (index.locator.Moves(cell) >> direction & 1) != 0; --left) {
      cell = Step(cell, direction);
      for (const Direction part : {Turn(direction, -1), Turn(direction, 1)}) {
        add(cell, part, index.locator.Straight(cell, part).steps);
      }
    }
  }
}

std::vector<RouteIndex::Entry> MergedLabel(const JumpIndex& index, std::span<const Ramp> ramps,
                                           Heading heading, HubTable& table) {
  table.Clear();
  std::vector<RouteIndex::Entry> merged;
  for (const Ramp& ramp : ramps) {
    table.Add(index.LabelOf(ramp.cell, heading), ramp.cost);
  }
  for (const Ramp& ramp : ramps) {
    for (const RouteIndex::Entry& entry : index.LabelOf(ramp.cell, heading)) {
      if (const std::optional<uint32_t> distance = table.Take(entry.hub()))
        merged.push_back({entry.hub(), *distance});
    }
  }
  merged.shrink_to_fit();
  return merged;
}

// The least price from some cells to an opening. `table` has their ramps' labels, and sees(Cell)
// gives the price of a direct way from them.
template <class Sees>
uint64_t PriceTo(const JumpIndex& index, const Openings::Opening& opening, HubTable& table,
                 std::span<const Ramp> ramps, Sees sees) {
  uint64_t least = std::min(kNoPrice, table.Meet(opening.in).distance);
  for (const auto& lookout : opening.lookouts) least = std::min(least, sees(lookout.cell));
  for (const Ramp& ramp : ramps)
    least = std::min(least, ramp.cost + opening.Sees(index, ramp.cell));
  return least;
}

}  // namespace

uint64_t Openings::Opening::Sees(const JumpIndex& index, Cell corner) const {
  uint64_t least = kNoPrice;
  if (!in_sight.Contains(corner)) return least;
  for (const auto& [cell, reaches] : lookouts) {
    const uint32_t price = index.gait.Across(cell, corner);
    if (price < least && (price == 0 || IsDirect(index.locator, cell, reaches, corner)))
      least = price;
  }
  return least;
}

Openings::Openings(const GridLayer& instance, const JumpIndex& index) {
  const std::optional<std::vector<Box>> sites = EasedSites(instance);
  workable_ = sites.has_value();
  if (!workable_) return;
  size_t cells = 0;
  for (const Box& site : *sites) {
    Opening& opening = all_.emplace_back(Opening{.site = site, .in_sight = site.Grown(1)});
    ForEachOnSite(instance, site, [&](Cell cell) { opening.cells.push_back(cell); });
    if ((cells += opening.cells.size()) <= kMostOpeningCells) continue;
    workable_ = false;
    all_.clear();
    return;
  }

  HubTable table;
  std::vector<Exits> exits(all_.size());
  for (size_t i = 0; i < all_.size(); ++i) {
    Checkpoint();
    Opening& opening = all_[i];
    for (const Cell cell : opening.cells) {
      if (!instance.base().IsFree(cell)) continue;
      const Reaches reaches =
          index.ForEachRamp(cell, [&](Cell corner, uint32_t cost, uint32_t /*arrival*/) {
            exits[i].Add({corner, cell, cost});
          });
      opening.lookouts.push_back({cell, reaches});
      AddSight(index, cell, reaches, opening.in_sight);
    }
    opening.out = MergedLabel(index, exits[i].ramps, Heading::kOut, table);
    opening.in = MergedLabel(index, exits[i].ramps, Heading::kIn, table);
  }

  const size_t count = all_.size();
  for (size_t from = 0; from < count; ++from) {
    Checkpoint();
    table.Clear();
    table.Add(all_[from].out, 0);
    for (const Opening& to : all_) {
      const bool touch = !to.site.Grown(2).Intersect(all_[from].site).empty();
      between_.push_back(touch ? 0 : PriceTo(index, to, table, exits[from].ramps, [&](Cell cell) {
        return all_[from].Sees(index, cell);
      }));
    }
  }
  for (size_t by = 0; by < count; ++by) {
    for (size_t pair = 0; pair < between_.size(); ++pair) {
      const size_t to = pair % count;
      between_[pair] =
          std::min(between_[pair], between_[pair - to + by] + between_[by * count + to]);
    }
  }
}

void Openings::PricesFrom(const JumpIndex& index, Origin& origin,
                          std::vector<uint64_t>& prices) const {
  prices.assign(all_.size(), kNoPrice);
  const Cell start = origin.cell();
  const auto sees = [&](Cell cell) {
    return origin.Sees(index, cell) ? index.gait.Across(start, cell) : kNoPrice;
  };
  for (size_t first = 0; first < all_.size(); ++first) {
    const Opening& opening = all_[first];
    const bool is_on_it = opening.site.Grown(1).Contains(start) &&
                          std::ranges::find(opening.cells, start) != opening.cells.end();
    const uint64_t price =
        is_on_it ? 0 : PriceTo(index, opening, origin.Hubs(), origin.ramps(), sees);
    for (size_t to = 0; to < all_.size(); ++to) {
      prices[to] = std::min(prices[to], price + between_[first * all_.size() + to]);
    }
  }
}

bool Openings::AreClearOf(const GridLayer& next, const Box& changed) const {
  const Box near = changed.Grown(next.profile().size + 1);
  const auto is_clear = [&](const Box& box) { return near.Intersect(box).empty(); };
  return workable_ && std::ranges::all_of(next.eased(), is_clear) &&
         std::ranges::all_of(all_, is_clear, &Opening::site);
}

size_t Openings::EstimateBytes(const GridLayer& instance) {
  constexpr size_t kBytesEach = 2048;
  return std::min<size_t>(instance.eased().size(), 64) * kBytesEach;
}

}  // namespace jerboa
