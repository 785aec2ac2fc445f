#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// "open:SIDE" is a grid with no walls, and "town:SIDE" a level. Any other name gives nothing, as
// does a side past what the default MapLimits allow.
std::optional<MapSource> GenerateBenchMap(const std::string& name);

std::vector<std::string> VariantNames();

// INVALID_ARGUMENT unless `name` is one of VariantNames(), or several joined by "+".
absl::Status CheckVariantName(const std::string& name);

// `grid` with each of those changes in turn. The seed places links and mud.
//
//   plain: none.
//   diagonal-1, diagonal-1.4, diagonal-2, diagonal-2.5: every mover's `diagonal_cost`.
//   four-moves: no diagonal steps.
//   corners-both-free, corners-one-free, corners-always: every mover's `corner_rule`.
//   links: 100 links between random free cells. A third are one-way; a quarter are free, and the
//       rest cost 1 to 20.
//   mud: cost 3 on 1% of the free cells, in discs of radius 2 to 6.
//   broad-patches, small-patches, noise, sparse-marsh: costs on all free cells, by random heights
//       blended over 64, 12, 1 and 24 cells. They are 1, 2, 3 and 5; 0.5, 1, 4 and 10; 1 to 9; and
//       1 with some 3.
//   tiled: the map repeated 4x4.
absl::StatusOr<GridData> VariantOf(GridData grid, const std::string& name, uint64_t seed = 1);

}  // namespace jerboa
