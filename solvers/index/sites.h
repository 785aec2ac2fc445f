#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "maps/grid/grid_layer.h"

// Where an instance differs from its map, found from the cells and not from the patches, so that
// the work is in proportion to the place in hand. A *site* is a box of such cells that has no other
// within two cells of it: a door, a breach, a pool of fire.

namespace jerboa {

inline constexpr size_t kMostEasedSites = 64;

// The site of a cell that differs; nothing if it is too large to be worked round, or if it bears on
// the step off a link's landing.
std::optional<Box> SiteAround(const GridLayer& layer, Cell cell);

// The sites that have an eased cell. Nothing if they are too many or too large, or if one opens the
// end of a link.
std::optional<std::vector<Box>> EasedSites(const GridLayer& layer);

// Calls visit(Cell) for each free cell that differs or lies beside one that does. Every arc that
// the site adds, or gives another cost, joins two of them, unless it is a link.
template <class Visit>
void ForEachOnSite(const GridLayer& layer, const Box& site, Visit visit) {
  site.Grown(1).Intersect(layer.bounds()).ForEach([&](Cell cell) {
    if (!layer.rows().Get(cell)) return;
    const Box near = Box{cell, cell}.Grown(1).Intersect(site);
    for (Cell other = near.min; other.y <= near.max.y; other = {near.min.x, other.y + 1}) {
      for (; other.x <= near.max.x; ++other.x) {
        if (layer.DiffersAt(other)) return visit(cell);
      }
    }
  });
}

}  // namespace jerboa
