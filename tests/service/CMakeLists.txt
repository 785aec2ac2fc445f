if(NOT JERBOA_SERVICE)
  return()
endif()

# Starts the real program, and calls it with no gRPC header in the test.
jerboa_library(real_server connection.cc process.cc real_server.cc)
target_compile_options(jerboa_real_server PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(jerboa_real_server PRIVATE JERBOA_PROGRAM="$<TARGET_FILE:jerboa>")
target_link_libraries(jerboa_real_server
  PUBLIC jerboa::convert jerboa::test_support
  PRIVATE PkgConfig::Grpc)
add_dependencies(jerboa_real_server jerboa)
