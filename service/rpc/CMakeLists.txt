if(NOT JERBOA_SERVICE)
  return()
endif()

find_library(JERBOA_GRPC_REFLECTION grpc++_reflection REQUIRED)

jerboa_library(rpc rpc_server.cc stream_call.cc unary_call.cc)
target_link_libraries(jerboa_rpc
  PUBLIC jerboa::api
  PRIVATE jerboa::health jerboa::stubs jerboa::telemetry ${JERBOA_GRPC_REFLECTION})
# Most of the time to compile each of these files goes into gRPC's headers.
set_target_properties(jerboa_rpc PROPERTIES UNITY_BUILD ON)
