if(JERBOA_SERVICE)
  jerboa_test(cli SOURCES cli_test.cc LIBRARIES jerboa::game_files jerboa::real_server)
endif()
