jerboa_test(base SOURCES checkpoint_test.cc LIBRARIES jerboa::base)
