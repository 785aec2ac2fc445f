#pragma once

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "maps/grid/grid_data.h"
#include "maps/grid/link_table.h"
#include "maps/grid/symbol_grid.h"
#include "maps/patch_set.h"

// What a patch means on a grid.

namespace jerboa {

class GridMap;

// INVALID_ARGUMENT unless the patch names a link, or is a box or rows of known symbols that meets
// the map.
absl::Status CheckGridPatch(const Patch& patch, const GridMap& map);

// Calls take(tile, symbols) for each tile that a patch of `touched` meets, as it looks with
// `patches` over the base of `grid`. Patches need not have been checked: they are clipped, and an
// unknown symbol is painted as wall. Those with a cost paint nothing.
void PaintPatches(const SymbolGrid& grid, const Box& bounds, const TerrainTable& terrain,
                  const PatchSet& patches, std::span<const PatchSet::Entry> touched,
                  absl::FunctionRef<void(Cell tile, const SymbolGrid::Tile& symbols)> take);

}  // namespace jerboa
