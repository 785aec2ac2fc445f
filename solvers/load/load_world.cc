#include "solvers/load/load_world.h"

#include <new>

#include "base/status_macros.h"
#include "maps/formats/table.h"
#include "solvers/world/load_from_disk.h"
#include "solvers/world/make_world.h"

namespace jerboa {
namespace {

template <class Data>
absl::StatusOr<std::shared_ptr<const World>> ReadWorldOf(const MapSource& source) try {
  JERBOA_ASSIGN_OR_RETURN(Data data, ReadMap<Data>(source));
  return MakeWorld(std::move(data), source);
} catch (const std::bad_alloc&) {
  return OutOfMemoryFor(source);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const World>> ReadWorld(const MapSource& source) {
  // In the order of MapKind.
  static constexpr std::array<WorldReader, 4> kReaders = {ReadGrid, ReadWorldOf<navmesh::MeshData>,
                                                          ReadWorldOf<Waypoints>,
                                                          ReadWorldOf<indoor::VenueData>};
  return kReaders[static_cast<size_t>(FormatOf(source.file).kind) - 1](source);
}

absl::StatusOr<LoadedWorld> LoadWorld(const std::string& path, const LoadOptions& options) {
  return LoadFromDisk(path, options, ReadWorld);
}

}  // namespace jerboa
