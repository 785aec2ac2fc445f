jerboa_test(pool SOURCES worker_pool_test.cc LIBRARIES jerboa::pool THREADED)
