jerboa_add_folders(*)

if(JERBOA_SERVICE)
  jerboa_library(server address.cc server.cc)
  target_link_libraries(jerboa_server
    PUBLIC jerboa::api
    PRIVATE jerboa::http jerboa::rpc jerboa::telemetry jerboa::viewer)
endif()
