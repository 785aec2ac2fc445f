if(JERBOA_SERVICE)
  jerboa_test(cli SOURCES cli_test.cc LIBRARIES jerboa::real_server)
endif()
