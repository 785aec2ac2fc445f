if(NOT JERBOA_SERVICE)
  return()
endif()

find_package(CLI11 REQUIRED)

jerboa_library(command command.cc)
target_compile_definitions(jerboa_command PRIVATE JERBOA_VERSION="${PROJECT_VERSION}")
# Parsing flags takes no time to run, and much to optimise.
target_compile_options(jerboa_command PRIVATE -O0)
target_link_libraries(jerboa_command PUBLIC absl::status PRIVATE CLI11::CLI11 absl::str_format)

jerboa_library(serve_flags serve_flags.cc)
target_compile_options(jerboa_serve_flags PRIVATE -O0)
target_link_libraries(jerboa_serve_flags PUBLIC jerboa::command jerboa::solvers)

add_executable(jerboa connection.cc local_map.cc main.cc path_flags.cc query_flags.cc)
jerboa_configure(jerboa)
target_compile_options(jerboa PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(jerboa PRIVATE jerboa::command jerboa::solvers jerboa::stubs absl::synchronization)

# jerboa_command(NAME LIBRARY...) builds NAME.cc into the program.
function(jerboa_command name)
  file(GLOB source CONFIGURE_DEPENDS ${name}.cc)
  if(source)
    target_sources(jerboa PRIVATE ${source})
    target_link_libraries(jerboa PRIVATE ${ARGN})
  endif()
endfunction()

jerboa_command(serve jerboa::serve_flags jerboa::server jerboa::telemetry)

foreach(query path paths reach flee surround costs)
  jerboa_command(${query} jerboa::convert jerboa::picture)
endforeach()

find_package(nlohmann_json REQUIRED)
jerboa_command(route jerboa::catalog jerboa::convert)
jerboa_command(route_output jerboa::picture nlohmann_json::nlohmann_json)

jerboa_command(maps jerboa::convert)
jerboa_command(check jerboa::catalog jerboa::convert jerboa::picture)

jerboa_command(health jerboa::standard_protos)

jerboa_command(bake)
jerboa_command(import jerboa::catalog jerboa::importers absl::cleanup)

jerboa_command(bench jerboa::bench jerboa::telemetry)

jerboa_command(swarm jerboa::swarm jerboa::telemetry)
