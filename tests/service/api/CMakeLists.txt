if(JERBOA_SERVICE)
  jerboa_test(api SOURCES parts_test.cc service_test.cc LIBRARIES jerboa::api jerboa::convert THREADED)
endif()
