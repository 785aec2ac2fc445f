# A project that embeds the solvers. It stands alone: copy this folder anywhere.
cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

set(JERBOA_GIT_URL "" CACHE STRING "Build Jerboa from this repository instead of finding it")
set(JERBOA_GIT_TAG main CACHE STRING "The commit, tag or branch to build")
option(JERBOA_GRIDS_ONLY "Embed grids alone, with no GEOS, Recast or libzip" OFF)

set(part solvers)
if(JERBOA_GRIDS_ONLY)
  set(part grids)
endif()

if(JERBOA_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(jerboa GIT_REPOSITORY ${JERBOA_GIT_URL} GIT_TAG ${JERBOA_GIT_TAG})
  FetchContent_MakeAvailable(jerboa)
else()
  find_package(jerboa 0.1 REQUIRED COMPONENTS ${part})
endif()

add_executable(embed main.cc)
target_link_libraries(embed PRIVATE jerboa::${part})
