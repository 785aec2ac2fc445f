cmake_minimum_required(VERSION 3.25)
project(jerboa VERSION 0.1.0 DESCRIPTION "Pathfinding service for MMO servers" LANGUAGES C CXX)

# A project that embeds Jerboa gets the solvers alone, and needs no gRPC.
option(JERBOA_SERVICE "Build the server, the client and the command line" ${PROJECT_IS_TOP_LEVEL})
option(JERBOA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(JERBOA_WERROR "Treat warnings as errors" OFF)
set(JERBOA_SANITIZE "" CACHE STRING "Value for -fsanitize=; leaves jemalloc out")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/targets.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(absl REQUIRED)

add_subdirectory(memory)
add_subdirectory(maps)
add_subdirectory(solvers)
if(PROJECT_IS_TOP_LEVEL OR JERBOA_SERVICE)
  # Each of these builds only its gRPC-free targets unless JERBOA_SERVICE is on.
  jerboa_add_folders(proto service client loadtest cli packaging)
endif()
if(JERBOA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
