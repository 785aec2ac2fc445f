#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include "solvers/index/hub_table.h"
#include "solvers/index/route_index.h"
#include "solvers/jps/all_round.h"
#include "solvers/search/grid/range_area.h"

// How cells that are no corners join the index. Every shortest way from one has an equal that takes
// its diagonal steps first, and that either goes straight to its end or passes a jump point.

namespace jerboa {

inline constexpr uint64_t kNoPrice = uint64_t{1} << 40;

// A corner by which `end` joins the others. The way from `end` takes its diagonal steps first.
struct Ramp {
  Cell cell;
  Cell end;
  uint32_t cost;
  uint32_t arrival = RouteIndex::kAnyDirection;
  uint32_t corner = 0;  // These two once it is fetched.
  RouteIndex::Label label;
};

// Calls found(Cell, price, direction of arrival) for the ramps out of a free cell or into it, and
// says how far it looked.
template <class Found>
Reaches ForEachRamp(const JumpTables& tables, const TableLocator& locator, Cell end,
                    Heading heading, Found found) {
  if (!tables.corners.Contains(end)) return ForEachJumpPointAllRound(locator, end, found);
  if (heading == Heading::kIn && tables.ground.IsDeadEnd(end)) [[unlikely]] {
    tables.ground.ForEachRoughArc(end, heading, [&](Cell gate, double price) {
      found(gate, static_cast<uint32_t>(std::min(price + 0.5, 0x1p30)), RouteIndex::kAnyDirection);
    });
  } else {
    found(end, 0, RouteIndex::kAnyDirection);
  }
  return {};
}

// A map's index, with the tables that it was built on.
struct JumpIndex {
  template <class Found>
  Reaches ForEachRamp(Cell end, Heading heading, Found found) const {
    return jerboa::ForEachRamp(tables, locator, end, heading, found);
  }

  RouteIndex::Label LabelOf(Cell corner, Heading heading) const {
    return labels.LabelOf(tables.corners.IdOf(corner), heading);
  }

  // No way on the map from `start` to where the goal is reached has a lower price.
  uint64_t LowerBound(Cell start, const GoalSet& goals, const Goal& goal) const {
    if (!goals.range()) return ground.LowerBound(start, goal.cell);
    const double beyond =
        std::sqrt(SquaredDistance(start, goal.centre)) - OuterRadius(*goals.range(), true) - 1;
    const double across = std::max(0.0, beyond) *
                          std::min<double>(gait.straight, gait.diagonal / std::numbers::sqrt2);
    return ground.has_shortcuts() ? std::min<double>(across, ground.MarginOf(start)) : across;
  }

  // Numbers the ramps, and starts their labels on their way from memory.
  void Fetch(std::span<Ramp> ramps, Heading heading) const {
    for (Ramp& ramp : ramps) {
      ramp.corner = tables.corners.IdOf(ramp.cell);
      ramp.label = labels.LabelOf(ramp.corner, heading, ramp.arrival);
      for (size_t i = 0; i < 32; i += 8) __builtin_prefetch(ramp.label.data() + i);
    }
  }

  const JumpTables& tables;
  const RouteIndex& labels;
  const EvenGround& ground = tables.ground;
  const Gait& gait = ground.gait();
  const TableLocator locator = tables.locator();
};

// Some cells, each with a price, and the cheapest ways from them to any corner; or with kIn, to
// them.
class Origin {
 public:
  // The way to a corner passes `hub`, or is one of these two.
  struct Lead {
    uint64_t price = kNoPrice;
    uint32_t hub = kNotStored;
  };
  static constexpr uint32_t kDirect = ~0U;  // From the first cell.
  static constexpr uint32_t kNotStored = kDirect - 1;

  struct Source {
    Cell cell;
    uint32_t price;
    Reaches reaches;
  };

  void Reset(Heading heading) {
    heading_ = heading;
    sources_.clear();
    ramps_.clear();
    loaded_ = 0;
    hubs_.Clear();
  }

  // `cell` must be free.
  void Add(const JumpIndex& index, Cell cell, uint32_t price = 0) {
    const size_t first = ramps_.size();
    sources_.push_back(
        {cell, price,
         index.ForEachRamp(cell, heading_, [&](Cell corner, uint32_t cost, uint32_t arrival) {
           ramps_.push_back({corner, cell, price + cost, arrival});
         })});
    index.Fetch(std::span(ramps_).subspan(first), heading_);
  }

  std::span<const Source> sources() const { return sources_; }
  std::span<const Ramp> ramps() const { return ramps_; }  // Their costs include the prices.

  // The ramps' labels, all in one.
  HubTable& Hubs() {
    for (; loaded_ < ramps_.size(); ++loaded_)
      hubs_.Add(ramps_[loaded_].label, ramps_[loaded_].cost);
    return hubs_;
  }

  // Takes a way to `cell` that passes no ramp, if there is one as cheap as `lead`.
  void TryDirect(const JumpIndex& index, Cell cell, Lead& lead) const {
    for (const auto& [from, price, reaches] : sources_) {
      const uint64_t direct = uint64_t{price} + index.gait.Across(from, cell);
      if (direct > lead.price || (from != cell && !IsDirect(index.locator, from, reaches, cell)))
        continue;
      lead = {direct, price == 0 ? kDirect : kNotStored};
    }
  }

  Lead LeadTo(const JumpIndex& index, Cell cell, RouteIndex::Label label) {
    const auto [price, hub] = Hubs().Meet(label);
    Lead lead{price, hub};
    TryDirect(index, cell, lead);
    return lead;
  }

  // Fills `way` up to a corner. False unless the lead is from a cell that has no price, of which
  // there must be no more than one.
  bool Unpack(const JumpIndex& index, const Lead& lead, const Ramp& to, Way& way) const {
    way.clear();
    if (lead.hub == kDirect) {
      way.insert(way.end(), {{sources_[0].cell}, {to.cell}});
      return true;
    }
    const RouteIndex::Entry& last = *std::ranges::find(to.label, lead.hub, &RouteIndex::Entry::hub);
    for (const Ramp& ramp : ramps_) {
      if (ramp.end != sources_[0].cell || sources_[0].price != 0) break;
      const auto first = std::ranges::find(ramp.label, lead.hub, &RouteIndex::Entry::hub);
      if (first == ramp.label.end() ||
          uint64_t{ramp.cost} + first->distance + last.distance != lead.price)
        continue;
      way.push_back({index.labels.CellOfHub(lead.hub)});
      index.labels.AppendWayFromHub(ramp.corner, Heading::kOut, *first, way);
      way.push_back({ramp.end});
      std::ranges::reverse(way);
      index.labels.AppendWayFromHub(to.corner, Heading::kIn, last, way);
      return true;
    }
    return false;
  }

  size_t Bytes() const {
    return hubs_.Bytes() + sources_.capacity() * sizeof(Source) + ramps_.capacity() * sizeof(Ramp);
  }

 private:
  Heading heading_ = Heading::kOut;
  std::vector<Source> sources_;
  std::vector<Ramp> ramps_;
  size_t loaded_ = 0;  // Of the ramps.
  HubTable hubs_;
};

// Leads that were worked out lately, by a place and a direction of arrival.
class LeadMemo final : public Workspace::Part {
 public:
  // To be called before the first use too.
  void Forget() {
    edition_ += 8;
    if (edition_ != 0) return;
    known_.fill({});
    edition_ = 8;
  }

  const Origin::Lead* Find(Place place, uint32_t arrival = 0) const {
    const Known& known = known_[SlotOf(place, arrival)];
    return known.place == place && known.mark == edition_ + arrival ? &known.lead : nullptr;
  }

  const Origin::Lead& Keep(Place place, uint32_t arrival, const Origin::Lead& lead) {
    return (known_[SlotOf(place, arrival)] = {place, edition_ + arrival, lead}).lead;
  }

  size_t Bytes() const override { return sizeof(*this); }

 private:
  struct Known {
    Place place = 0;
    uint32_t mark = 0;
    Origin::Lead lead;
  };

  static size_t SlotOf(Place place, uint32_t arrival) {
    return (place * 0x9E3779B1U >> 22) ^ arrival;
  }

  uint32_t edition_ = 0;
  std::array<Known, 1024> known_;
};

// The ramps of all the cells at which a way may end, with each corner listed once, as a rule.
class Exits {
 public:
  void Clear() { ramps.clear(); }

  // Of two for one corner, the dearer is on no shortest way.
  void Add(const Ramp& ramp) {
    uint32_t& known = recent_[PlaceOf(ramp.cell) * 0x9E3779B1U >> 23];
    if (known < ramps.size() && ramps[known].cell == ramp.cell) {
      if (ramp.cost < ramps[known].cost) ramps[known] = ramp;
      return;
    }
    known = ramps.size();
    ramps.push_back(ramp);
  }

  // Adds those of `area`. Calls swept(Cell end, Reaches) for each cell that it looks out from.
  template <class Swept>
  void AddArea(const JumpIndex& index, const RangeArea& area, Swept swept) {
    if (const Bitmap* gates = index.ground.gates()) {
      area.ForEachAmong(*gates, [&](Cell gate) { Add({gate, gate, 0}); });
    }
    area.ForEachOnRim([&](Cell end, DirectionSet from) {
      if (index.ground.IsGate(end)) return;
      swept(end, ForEachJumpPoint<true>(index.locator, end, from & index.locator.Moves(end),
                                        [&](Cell cell, uint32_t cost, uint32_t arrival) {
                                          Add({cell, end, cost, arrival});
                                        }));
    });
  }

  size_t Bytes() const { return ramps.capacity() * sizeof(Ramp); }

  std::vector<Ramp> ramps;

 private:
  std::array<uint32_t, 512> recent_{};
};

struct IndexScratch final : Workspace::Part {
  size_t Bytes() const override { return sizeof(*this) + origin.Bytes() + exits.Bytes(); }

  Origin origin;
  Exits exits;
};

// Ends a way with the stretch that was found from `end`, and so has its diagonal steps last.
inline void AppendReversed(Cell end, Way& way) {
  const Cell last = way.back().cell;
  if (last == end) return;
  if (const Cell bend = BendBetween(end, last); bend != last && bend != end) way.push_back({bend});
  way.push_back({end});
}

}  // namespace jerboa
