#pragma once

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "maps/formats/obj/tile_baker.h"

namespace jerboa::navmesh {

// Offers tiles to the bakes of this process, for as long as the result is held.
KeptTiles KeepTiles(std::vector<BakedTile> tiles);

// The tile of each job, in order. Those that are kept are not baked again, and are counted in
// `reused`; the rest are baked on all the cores that the process may use. report(count) is told how
// many are done, on the calling thread, and ends the bake by an error.
absl::StatusOr<KeptTiles> BakeTiles(const Level& level, const Solids& solids, const Recipe& recipe,
                                    const Body& body, std::span<const TileJob> jobs, Pace& pace,
                                    absl::FunctionRef<absl::Status(size_t)> report, size_t& reused);

}  // namespace jerboa::navmesh
