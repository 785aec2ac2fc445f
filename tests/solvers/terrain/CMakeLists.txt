jerboa_test(terrain
  SOURCES terrain_test.cc
  LIBRARIES jerboa::varied_maps)
