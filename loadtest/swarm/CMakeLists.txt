if(NOT JERBOA_SERVICE)
  return()
endif()

find_package(nlohmann_json REQUIRED)

jerboa_library(swarm)
jerboa_add_sources(swarm .)
target_link_libraries(jerboa_swarm
  PUBLIC jerboa::client jerboa::grid_formats
  PRIVATE jerboa::importers jerboa::picture jerboa::server jerboa::solvers absl::str_format
          nlohmann_json::nlohmann_json)
