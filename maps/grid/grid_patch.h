#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "maps/grid/grid_data.h"
#include "maps/grid/symbol_grid.h"
#include "maps/patch_set.h"

// What a patch means on a grid.

namespace jerboa {

// INVALID_ARGUMENT unless the patch is a box or rows of known symbols, wholly inside `bounds`.
absl::Status CheckGridPatch(const Patch& patch, const Box& bounds, const TerrainTable& terrain);

struct PaintedTile {
  Cell tile;
  SymbolGrid::Tile symbols;
};

// Each tile that a patch of `touched` meets, as it looks with `patches` over the base of `grid`.
// Patches need not have been checked: they are clipped, and an unknown symbol is painted as wall.
std::vector<PaintedTile> PaintPatches(const SymbolGrid& grid, const Box& bounds,
                                      const TerrainTable& terrain, const PatchSet& patches,
                                      std::span<const PatchSet::Entry> touched);

}  // namespace jerboa
