add_subdirectory(npc)
if(NOT JERBOA_SERVICE)
  return()
endif()

# Only grpc_transport.cc knows of gRPC, so a program that never calls Client::Connect links none.
jerboa_library(client
  client.cc dispatcher.cc grpc_transport.cc instance_log.cc npc_maps.cc service_navigator.cc)
target_link_libraries(jerboa_client
  PUBLIC jerboa::npc jerboa::proto absl::status absl::statusor
  PRIVATE PkgConfig::Grpc Threads::Threads absl::flat_hash_map absl::strings)

if(JERBOA_TESTS)
  add_subdirectory(examples)
endif()
