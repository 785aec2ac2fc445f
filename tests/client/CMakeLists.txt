if(JERBOA_SERVICE)
  jerboa_test(client THREADED SOURCES client_test.cc LIBRARIES jerboa::client)
  jerboa_test(client_server SOURCES real_server_test.cc LIBRARIES jerboa::client jerboa::server)
endif()
