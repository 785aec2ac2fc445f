jerboa_test(index SOURCES index_test.cc LIBRARIES jerboa::grid_reference THREADED)
jerboa_test(index_maps SOURCES random_maps_test.cc LIBRARIES jerboa::varied_maps)
