#include "maps/navmesh/mover.h"

#include <numeric>
#include <set>

#include "base/union_find.h"

namespace jerboa::navmesh {
namespace {

void FindIslands(Mover& mover) {
  const Surface& surface = *mover.surface;
  UnionFind groups(surface.polygon_count());
  for (uint32_t p = 0; p < surface.polygon_count(); ++p) {
    if (mover.RateOn(p) == 0) continue;
    for (uint32_t a = surface.polygon(p).first_arc; a < surface.polygon(p + 1).first_arc; ++a) {
      if (mover.RateOn(surface.arc(a).polygon) > 0) groups.Join(p, surface.arc(a).polygon);
    }
  }
  std::set<std::pair<uint32_t, uint32_t>> hops;
  for (const Hop& hop : surface.hops()) {
    if (mover.CanTake(hop)) hops.emplace(hop.from.polygon, hop.to.polygon);
  }
  for (const auto& [from, to] : hops) {
    if (hops.contains({to, from})) groups.Join(from, to);
  }

  mover.islands.resize(surface.polygon_count());
  for (uint32_t p = 0; p < surface.polygon_count(); ++p) {
    if (mover.RateOn(p) == 0) continue;
    const uint32_t root = groups.Root(p);
    mover.islands[p] = root == p ? ++mover.island_count : mover.islands[root];
  }
  std::set<std::pair<uint32_t, uint32_t>> crossings;
  for (const auto& [from, to] : hops) {
    if (mover.islands[from] != mover.islands[to]) {
      crossings.emplace(mover.islands[from], mover.islands[to]);
    }
  }
  mover.crossings.assign(crossings.begin(), crossings.end());
}

}  // namespace

Mover::Mover(const ProfileSettings& profile, const Surface& on) : name(profile.name), surface(&on) {
  std::ranges::copy(profile.rates, rates.begin());
  for (uint32_t p = 0; p < on.polygon_count(); ++p) {
    if (RateOn(p) > 0) lowest_rate = std::min(lowest_rate, RateOn(p));
  }
  for (uint32_t h = 0; h < on.hops().size(); ++h) {
    const Hop& hop = on.hops()[h];
    if (CanTake(hop) && CostOf(hop) < lowest_rate * Distance(hop.from.at, hop.to.at)) {
      cheap_hops.push_back(h);
    }
  }
  FindIslands(*this);
}

}  // namespace jerboa::navmesh
