if(NOT JERBOA_SERVICE)
  return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

jerboa_library(telemetry allocator.cc log.cc)
target_link_libraries(jerboa_telemetry
  PRIVATE absl::time nlohmann_json::nlohmann_json spdlog::spdlog)
# Logging is rare, and its templates are slow to optimise.
target_compile_options(jerboa_telemetry PRIVATE $<$<CONFIG:Release>:-O1>)

# A sanitizer brings its own allocator.
if(NOT JERBOA_SANITIZE)
  pkg_check_modules(Jemalloc REQUIRED IMPORTED_TARGET GLOBAL jemalloc)
  target_link_libraries(jerboa_telemetry PRIVATE PkgConfig::Jemalloc)
  target_compile_definitions(jerboa_telemetry PRIVATE JERBOA_JEMALLOC)
endif()
