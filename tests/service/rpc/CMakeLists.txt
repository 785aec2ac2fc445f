if(NOT JERBOA_SERVICE)
  return()
endif()

jerboa_test(rpc THREADED SOURCES grpc_under_tsan.cc received_call_test.cc rpc_test.cc
            LIBRARIES jerboa::client jerboa::rpc jerboa::test_connection PkgConfig::Grpc)
