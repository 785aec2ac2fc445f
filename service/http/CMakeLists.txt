if(NOT JERBOA_SERVICE)
  return()
endif()

pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

jerboa_library(http http_server.cc)
target_link_libraries(jerboa_http PUBLIC jerboa::api PRIVATE PkgConfig::Httplib)
