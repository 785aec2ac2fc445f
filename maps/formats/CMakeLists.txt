find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

# The table, and the readers of grids.
jerboa_embedded_library(grid_formats)
target_link_libraries(jerboa_grid_formats
  PUBLIC jerboa::grid_maps
  PRIVATE pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared)
jerboa_add_sources(grid_formats . grid jgrid moving_ai tiled)
if(JERBOA_GRIDS_ONLY)
  return()
endif()

find_library(RECAST_LIBRARY Recast REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)

jerboa_embedded_library(formats)
target_include_directories(jerboa_formats SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_link_libraries(jerboa_formats
  PUBLIC jerboa::grid_formats jerboa::mesh_maps jerboa::venue_maps
  PRIVATE ${RECAST_LIBRARY} ${DETOUR_LIBRARY} PkgConfig::libzip PkgConfig::xxhash Threads::Threads)
jerboa_add_sources(formats navmesh obj)
jerboa_add_sources(formats venue geojson imdf mvf waypoints)

# Only the command line imports, so the server and the installed libraries parse none of these.
find_package(nlohmann_json REQUIRED)
jerboa_library(importers)
target_link_libraries(jerboa_importers
  PUBLIC jerboa::formats
  PRIVATE absl::node_hash_map nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB)
target_include_directories(jerboa_importers SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
# An import is run once, and is slow to optimise.
target_compile_options(jerboa_importers PRIVATE $<$<CONFIG:Release>:-O1>)
jerboa_add_sources(importers import landsandboat ragnarok runescape tibia trinity)
