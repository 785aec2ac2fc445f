# Recast and Detour ship no CMake package everywhere, so they are found by their files.
find_path(RECAST_INCLUDE_DIR recastnavigation/DetourNavMesh.h REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)

jerboa_embedded_library(mesh_maps)
target_include_directories(jerboa_mesh_maps SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_link_libraries(jerboa_mesh_maps PUBLIC jerboa::maps PRIVATE ${DETOUR_LIBRARY})
jerboa_add_sources(mesh_maps .)
