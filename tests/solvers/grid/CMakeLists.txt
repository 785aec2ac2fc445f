jerboa_library(grid_reference reference.cc scene.cc)
target_link_libraries(jerboa_grid_reference PUBLIC jerboa::solvers GTest::gmock)

jerboa_test(grid
  SOURCES instances_test.cc movers_test.cc paths_test.cc random_maps_test.cc workspace_test.cc
  LIBRARIES jerboa::grid_reference)
# Under a sanitizer the allocator's figures read zero, and tests of them could not fail.
if(NOT JERBOA_SANITIZE)
  pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
  target_link_libraries(grid_test PRIVATE PkgConfig::jemalloc)
  target_compile_definitions(grid_test PRIVATE JERBOA_JEMALLOC)
endif()
