if(JERBOA_SERVICE)
  jerboa_test(api SOURCES service_test.cc LIBRARIES jerboa::api jerboa::convert THREADED)
endif()
