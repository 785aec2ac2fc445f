if(NOT JERBOA_SERVICE)
  return()
endif()

find_package(nlohmann_json REQUIRED)

jerboa_library(swarm
  audit.cc cast.cc doors.cc generated_map.cc land.cc local_server.cc minds.cc report.cc swarm.cc
  trails.cc zone.cc)
target_link_libraries(jerboa_swarm
  PUBLIC jerboa::client jerboa::grid_formats
  PRIVATE jerboa::picture jerboa::server jerboa::solvers absl::str_format
          nlohmann_json::nlohmann_json)
