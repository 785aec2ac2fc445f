jerboa_test(catalog THREADED SOURCES index_cache_test.cc indexer_test.cc put_test.cc reload_test.cc
            LIBRARIES jerboa::catalog)
