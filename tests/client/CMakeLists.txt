if(JERBOA_SERVICE)
  jerboa_test(client THREADED SOURCES client_test.cc LIBRARIES jerboa::client)
endif()
