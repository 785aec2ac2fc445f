if(TARGET jerboa::bench)
  jerboa_test(bench THREADED SOURCES bench_test.cc referee_test.cc LIBRARIES jerboa::bench)
endif()
