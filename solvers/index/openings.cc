#include "solvers/index/openings.h"

#include <algorithm>

#include "solvers/index/sites.h"

namespace jerboa {
namespace {

constexpr size_t kMostOpeningCells = 1024;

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
        add(cell, part, index.locator.Straight(index.locator.SpotAt(cell), part).steps);
      }
    }
  }
}

std::vector<RouteIndex::Entry> MergedLabel(const JumpIndex& index, std::span<const Ramp> ramps,
                                           Heading heading, HubTable& table) {
  table.Clear();
  std::vector<RouteIndex::Entry> merged;
  for (const Ramp& ramp : ramps) {
    table.Add(index.labels.LabelOf(index.tables.corners.IdOf(ramp.cell), heading, ramp.arrival),
              ramp.cost);
  }
  for (const Ramp& ramp : ramps) {
    for (const RouteIndex::Entry& entry :
         index.labels.LabelOf(index.tables.corners.IdOf(ramp.cell), heading, ramp.arrival)) {
      if (const std::optional<uint32_t> distance = table.Take(entry.hub()))
        merged.push_back({entry.hub(), *distance});
    }
  }
  std::ranges::sort(merged, {}, &RouteIndex::Entry::distance);
  merged.shrink_to_fit();
  return merged;
}

void FindArcs(const GridLayer& instance, const JumpIndex& index, Openings::Opening& opening) {
  const std::span<const Cell> cells = opening.cells;
  const double even = index.ground.CostOn(instance.base());
  for (size_t from = 0; from < cells.size(); ++from) {
    ForEachPricedArc(
        instance, index.gait, even, cells[from], 0xFF, Heading::kOut, [&](Cell to, double price) {
          const size_t number =
              std::ranges::lower_bound(cells, PlaceOf(to), {}, PlaceOf) - cells.begin();
          if (number == cells.size() || cells[number] != to) return;
          opening.arcs.push_back({static_cast<uint16_t>(from), static_cast<uint16_t>(number),
                                  static_cast<uint32_t>(std::min(price + 1e-6, 1e9))});
        });
  }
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
    cells += opening.cells.size();
    if (cells <= kMostOpeningCells) continue;
    workable_ = false;
    all_.clear();
    return;
  }

  HubTable table;
  Exits exits;
  for (Opening& opening : all_) {
    Checkpoint();
    exits.Clear();
    for (const Cell cell : opening.cells) {
      if (!instance.base().IsFree(cell)) continue;
      const Reaches reaches =
          index.ForEachRamp(cell, Heading::kOut, [&](Cell corner, uint32_t cost, uint32_t arrival) {
            exits.Add({corner, cell, cost, arrival});
          });
      opening.lookouts.push_back({cell, reaches});
      AddSight(index, cell, reaches, opening.in_sight);
    }
    FindArcs(instance, index, opening);
    opening.out = MergedLabel(index, exits.ramps, Heading::kOut, table);
    opening.in = MergedLabel(index, exits.ramps, Heading::kIn, table);
  }

  const size_t count = all_.size();
  Origin origin;
  for (const Opening& from : all_) {
    Checkpoint();
    origin.Reset(Heading::kOut);
    for (const Opening::Lookout& lookout : from.lookouts) origin.Add(index, lookout.cell);
    for (size_t to = 0; to < count; ++to) {
      const bool touch = !all_[to].site.Grown(2).Intersect(from.site).empty();
      between_.push_back(touch ? 0 : PriceOf(index, to, origin, Heading::kOut, kNoPrice));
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

uint64_t Openings::PriceOf(const JumpIndex& index, size_t number, Origin& origin, Heading heading,
                           uint64_t limit) const {
  const Opening& opening = all_[number];
  const RouteIndex::Label label = heading == Heading::kOut ? opening.in : opening.out;
  const auto near = std::ranges::partition_point(
      label, [&](const RouteIndex::Entry& entry) { return entry.distance < limit; });
  Origin::Lead lead{std::min(limit, origin.Hubs().Meet({label.begin(), near}).distance)};
  const Box around = opening.site.Grown(1);
  const auto may_be_nearer = [&](Cell cell, uint32_t price) {
    return price + index.gait.Across(cell, around.Clamp(cell)) < lead.price;
  };
  if (std::ranges::none_of(origin.sources(), [&](const Origin::Source& source) {
        return may_be_nearer(source.cell, source.price);
      })) {
    return lead.price;
  }
  for (const Opening::Lookout& lookout : opening.lookouts)
    origin.TryDirect(index, lookout.cell, lead);
  for (const Ramp& ramp : origin.ramps()) {
    if (opening.in_sight.Contains(ramp.cell) && may_be_nearer(ramp.cell, ramp.cost))
      lead.price = std::min(lead.price, ramp.cost + opening.Sees(index, ramp.cell));
  }
  return lead.price;
}

bool Openings::AreClearOf(const GridLayer& next, const Box& changed) const {
  const Box near = changed.Grown(next.profile().size + 1);
  const auto is_clear = [&](const Box& box) { return near.Intersect(box).empty(); };
  return workable_ && std::ranges::all_of(next.eased(), is_clear) &&
         std::ranges::all_of(all_, is_clear, &Opening::site);
}

size_t Openings::EstimateBytes(const GridLayer& instance) {
  constexpr size_t kBytesEach = 3072;
  return std::min<size_t>(instance.eased().size(), kMostEasedSites) * kBytesEach;
}

}  // namespace jerboa
