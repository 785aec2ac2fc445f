#include <new>

#include "base/status_macros.h"
#include "maps/formats/table.h"
#include "solvers/world/grid/grid_world.h"
#include "solvers/world/load_from_disk.h"

// The part of load_world.h that jerboa::grids has.

namespace jerboa {

absl::StatusOr<std::shared_ptr<const World>> ReadGrid(const MapSource& source) try {
  JERBOA_ASSIGN_OR_RETURN(GridData data, ReadMap<GridData>(source));
  return MakeGridWorld(std::move(data));
} catch (const std::bad_alloc&) {
  return OutOfMemoryFor(source);
}

absl::StatusOr<LoadedWorld> LoadGrid(const std::string& path, const LoadOptions& options) {
  return LoadFromDisk(path, options, ReadGrid);
}

absl::StatusOr<std::shared_ptr<const World>> GridFromRows(
    const std::vector<std::string>& rows,
    std::string settings) {  // NOLINT(performance-unnecessary-value-param): as released.
  JERBOA_ASSIGN_OR_RETURN(GridData data, GridDataFromRows(rows, settings));
  return MakeGridWorld(std::move(data));
}

}  // namespace jerboa
