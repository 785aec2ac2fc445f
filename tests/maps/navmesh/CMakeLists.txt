jerboa_library(tile_maker tile_maker.cc)
target_include_directories(jerboa_tile_maker SYSTEM PUBLIC ${RECAST_INCLUDE_DIR})
target_link_libraries(jerboa_tile_maker PUBLIC jerboa::formats ${DETOUR_LIBRARY})

jerboa_test(mesh_files SOURCES baking_test.cc ground_test.cc mesh_file_test.cc storeys_test.cc
            LIBRARIES jerboa::mesh_bench jerboa::tile_maker)
