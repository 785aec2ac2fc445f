jerboa_library(varied_maps varied_maps.cc)
target_link_libraries(jerboa_varied_maps PUBLIC jerboa::grid_reference)

jerboa_test(grid_queries
  SOURCES flow_field_test.cc lines_test.cc points_test.cc
  LIBRARIES jerboa::varied_maps)
