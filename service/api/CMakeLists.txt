if(NOT JERBOA_SERVICE)
  return()
endif()

find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

# Request handling, from bytes to bytes, with no gRPC.
jerboa_library(api
  access.cc admin_calls.cc answer.cc backend.cc batch.cc batch_parts.cc crowds.cc exposition.cc
  instance_calls.cc janitor.cc list_limits.cc memory_guard.cc metrics.cc
  paths_in_progress.cc pins.cc route_mender.cc routes.cc service.cc slow_log.cc wire.cc)
target_compile_definitions(jerboa_api PRIVATE JERBOA_VERSION="${PROJECT_VERSION}")
target_link_libraries(jerboa_api
  PUBLIC jerboa::catalog jerboa::pool jerboa::state
  PRIVATE jerboa::convert jerboa::telemetry OpenSSL::Crypto PkgConfig::Prometheus)
