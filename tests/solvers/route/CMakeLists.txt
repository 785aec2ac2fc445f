jerboa_test(route THREADED SOURCES atlas_test.cc links_test.cc LIBRARIES jerboa::varied_maps)
