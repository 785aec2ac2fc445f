# Programs written against a release's installed headers. Each links only the targets that it uses.
cmake_minimum_required(VERSION 3.25)
project(release_user LANGUAGES CXX)

find_package(jerboa 0.1 REQUIRED COMPONENTS client)

foreach(target client maps npc proto solvers)
  add_executable(use_${target} use_${target}.cc)
  target_link_libraries(use_${target} PRIVATE jerboa::${target})
endforeach()
target_link_libraries(use_maps PRIVATE jerboa::memory)
target_link_libraries(use_client PRIVATE jerboa::solvers)
