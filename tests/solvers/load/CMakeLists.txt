jerboa_test(load SOURCES load_world_test.cc LIBRARIES jerboa::solvers)
