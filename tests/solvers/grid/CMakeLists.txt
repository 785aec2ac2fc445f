jerboa_library(grid_reference reference.cc scene.cc)
target_link_libraries(jerboa_grid_reference PUBLIC jerboa::solvers GTest::gmock)

jerboa_test(grid
  SOURCES movers_test.cc paths_test.cc random_maps_test.cc
  LIBRARIES jerboa::grid_reference)
