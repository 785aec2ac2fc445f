jerboa_test(index SOURCES index_test.cc LIBRARIES jerboa::grid_reference THREADED)
jerboa_test(index_maps SOURCES all_round_test.cc random_maps_test.cc LIBRARIES jerboa::varied_maps)
