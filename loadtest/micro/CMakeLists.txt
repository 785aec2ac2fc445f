# Memory is measured under the server's allocator, which comes with its telemetry.
if(NOT JERBOA_SERVICE)
  return()
endif()

add_executable(micro_bench instances.cc main.cc measure.cc queries.cc terrain.cc)
jerboa_configure(micro_bench)
target_link_libraries(micro_bench PRIVATE jerboa::solvers jerboa::telemetry)
