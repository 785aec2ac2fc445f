# The generated levels and the direct use of Detour also serve the tests.
jerboa_library(mesh_bench level_maker.cc plain_detour.cc)
target_include_directories(jerboa_mesh_bench SYSTEM PUBLIC ${RECAST_INCLUDE_DIR})
target_link_libraries(jerboa_mesh_bench PUBLIC jerboa::solvers ${DETOUR_LIBRARY})
