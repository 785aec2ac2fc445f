jerboa_test(index SOURCES index_test.cc LIBRARIES jerboa::grid_reference THREADED)
