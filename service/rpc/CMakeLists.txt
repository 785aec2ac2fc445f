if(NOT JERBOA_SERVICE)
  return()
endif()

find_package(ZLIB REQUIRED)

jerboa_library(rpc credentials.cc received_call.cc reflection.cc rpc_server.cc stream_call.cc unary_call.cc)
target_link_libraries(jerboa_rpc
  PUBLIC jerboa::api
  PRIVATE jerboa::standard_protos jerboa::stubs jerboa::telemetry ZLIB::ZLIB)
# Most of the time to compile each of these files goes into gRPC's headers.
set_target_properties(jerboa_rpc PROPERTIES UNITY_BUILD ON)
