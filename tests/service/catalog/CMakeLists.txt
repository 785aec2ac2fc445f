jerboa_test(catalog THREADED SOURCES indexer_test.cc put_test.cc reload_test.cc
            LIBRARIES jerboa::catalog)
