if(TARGET jerboa::bench)
  jerboa_test(bench THREADED SOURCES bench_test.cc random_test.cc referee_test.cc
              LIBRARIES jerboa::bench jerboa::mesh_bench)
endif()
