# Recast and Detour ship no CMake package everywhere, so they are found by their files.
find_path(RECAST_INCLUDE_DIR recastnavigation/DetourNavMesh.h REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

jerboa_add_sources(maps
  bake.cc
  locator.cc
  mesh_file.cc
  mesh_geometry.cc
  mesh_settings.cc
  mover.cc
  nav_mesh.cc
  obj_reader.cc
  surface.cc
  tile_baker.cc
  tile_check.cc)
target_include_directories(jerboa_maps SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_link_libraries(jerboa_maps PRIVATE ${RECAST_LIBRARY} ${DETOUR_LIBRARY} ${XXHASH_LIBRARY})
