#include "solvers/index/sites.h"

#include <algorithm>

namespace jerboa {
namespace {

constexpr int64_t kLargestSite = 4096;  // In cells.

}  // namespace

std::optional<Box> SiteAround(const GridLayer& layer, Cell cell) {
  Box site{cell, cell};
  for (Box seen = site;;) {
    const Box near = site.Grown(2).Intersect(layer.bounds());
    if (near == seen)
      return layer.base().links().HasLandingIn(site.Grown(1)) ? std::nullopt : std::optional(site);
    for (Cell other = near.min; other.y <= near.max.y; other = {near.min.x, other.y + 1}) {
      for (; other.x <= near.max.x; ++other.x) {
        if (seen.Contains(other)) {
          other.x = seen.max.x;
        } else if (layer.DiffersAt(other)) {
          site = site.Join({other, other});
        }
      }
    }
    seen = near;
    if (int64_t{site.width()} * site.height() > kLargestSite) return std::nullopt;
  }
}

std::optional<std::vector<Box>> EasedSites(const GridLayer& layer) {
  if (layer.eased().size() > 4 * kMostEasedSites) return std::nullopt;
  std::vector<Box> sites;
  bool workable = true;
  for (const Box& box : layer.eased()) {
    Checkpoint();
    box.ForEach([&](Cell cell) {
      if (!workable || !layer.IsEasedAt(cell)) return;
      workable = layer.base().IsFree(cell) ||
                 (layer.links().From(cell).empty() && layer.links().Into(cell).empty());
      if (std::ranges::any_of(sites, [&](const Box& site) { return site.Contains(cell); })) return;
      const std::optional<Box> site = SiteAround(layer, cell);
      workable = workable && site && sites.size() < kMostEasedSites;
      if (workable) sites.push_back(*site);
    });
  }
  return workable ? std::optional(std::move(sites)) : std::nullopt;
}

}  // namespace jerboa
