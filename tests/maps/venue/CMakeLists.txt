jerboa_test(venue_reader
            SOURCES bundles_test.cc geometry_test.cc imdf_test.cc mvf_test.cc plain_test.cc
            LIBRARIES jerboa::solvers PkgConfig::libzip)
