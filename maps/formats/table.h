#pragma once

#include <array>
#include <variant>

#include "maps/formats/formats.h"
#include "maps/formats/jgrid/grid_file.h"
#include "maps/formats/moving_ai/moving_ai.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/formats/obj/bake.h"
#include "maps/formats/tiled/read_tiled.h"
#include "maps/formats/venue/readers.h"
#include "maps/formats/waypoints/read_waypoints.h"

namespace jerboa {

// Bytes in, plain map data out. Bad content is INVALID_ARGUMENT, with the file, the place and the
// cause; errors of `source.read` pass through.
template <class Data>
using Reader = absl::StatusOr<Data> (*)(const MapSource& source);

struct FormatRow {
  Format format;
  // In the order of MapKind.
  std::variant<Reader<GridData>, Reader<navmesh::MeshData>, Reader<Waypoints>,
               Reader<indoor::VenueData>>
      read;
};

// Every format, in the order in which they were first read: add a new one at the end.
inline constexpr auto kFormatTable = std::to_array<FormatRow>({
    {{".map"}, ReadMovingAi},
    {{".tmx"}, ReadTiled},
    {{".tmj"}, ReadTiled},
    {{.extension = ".json", .is_map = IsTiledJson, .must_be = kTiledJsonRule}, ReadTiled},
    {{.extension = ".obj", .slow = true}, navmesh::BakeObj},
    {{.extension = ".navmesh", .baked_from = ".obj"}, navmesh::ReadNavMesh},
    {{".graph.json"}, ReadWaypoints},
    {{.extension = ".geojson", .slow = true}, indoor::ReadPlainVenue},
    {{.extension = ".zip", .slow = true}, indoor::ReadVenueBundle},
    {{.extension = "", .slow = true}, indoor::ReadVenueBundle},
    {{.extension = ".jgrid", .yields = true}, ReadGridFile},
});

// Reads a map whose format gives `Data`, and refuses any other. The table is sifted as this
// compiles, so a program links only the readers, and their libraries, of the kinds that it reads.
template <class Data>
absl::StatusOr<Data> ReadMap(const MapSource& source) {
  static constexpr auto kReaders = [] {
    std::array<Reader<Data>, kFormatTable.size()> readers{};
    for (size_t i = 0; i < readers.size(); ++i) {
      if (std::holds_alternative<Reader<Data>>(kFormatTable[i].read)) {
        readers[i] = std::get<Reader<Data>>(kFormatTable[i].read);
      }
    }
    return readers;
  }();
  const Reader<Data> read = kReaders[&FormatOf(source.file) - Formats().data()];
  if (read != nullptr) return read(source);
  return absl::InvalidArgumentError(source.file + ": not the kind of map that is wanted here");
}

}  // namespace jerboa
