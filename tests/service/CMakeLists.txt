if(NOT JERBOA_SERVICE)
  return()
endif()

# Calls a server with no gRPC header in the test.
jerboa_library(test_connection connection.cc)
target_compile_options(jerboa_test_connection PRIVATE -O0)
target_link_libraries(jerboa_test_connection
  PUBLIC jerboa::convert jerboa::test_support
  PRIVATE PkgConfig::Grpc)

# Starts the real program.
jerboa_library(real_server process.cc real_server.cc)
target_compile_options(jerboa_real_server PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(jerboa_real_server PRIVATE JERBOA_PROGRAM="$<TARGET_FILE:jerboa>")
target_link_libraries(jerboa_real_server PUBLIC jerboa::test_connection)
add_dependencies(jerboa_real_server jerboa)

jerboa_test(service
  SOURCES instances_test.cc memory_test.cc queries_test.cc recipes_test.cc reload_test.cc
          routes_test.cc scenarios_test.cc ticks_test.cc
  LIBRARIES jerboa::grid_reference jerboa::real_server)
jerboa_test(production
  SOURCES failover_test.cc limits_test.cc neighbours_test.cc operating_test.cc overload_test.cc
          protocol_test.cc replicas_test.cc security_test.cc soak_test.cc
  LIBRARIES jerboa::client jerboa::grid_reference jerboa::real_server)
# These mostly wait for the server, and each file would spend long in the same headers.
foreach(suite service_test production_test)
  set_target_properties(${suite} PROPERTIES UNITY_BUILD ON)
  target_compile_options(${suite} PRIVATE -O0 -Wno-sign-compare)
endforeach()
