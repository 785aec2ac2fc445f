find_package(GTest REQUIRED)
include(GoogleTest)

# jerboa_test(NAME SOURCES file... [LIBRARIES target...] [THREADED]) declares the suite NAME_test.
# THREADED marks one that shares state between threads, for ThreadSanitizer. A suite that needs the
# whole server is labelled `served` and left out of `suites`, which the sanitizers build.
function(jerboa_test name)
  cmake_parse_arguments(ARG "THREADED" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  jerboa_configure(${name}_test)
  # Test bodies are large and gain nothing from the optimiser's slowest passes.
  target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:-O1>)
  if(JERBOA_SANITIZE)
    target_compile_options(${name}_test PRIVATE -O0)
  endif()
  target_link_libraries(${name}_test PRIVATE ${ARG_LIBRARIES} jerboa::test_support
                                             GTest::gmock_main)
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(ARG_LIBRARIES MATCHES "jerboa::(real_)?server(;|$)")
    set(label served)
  else()
    add_dependencies(suites ${name}_test)
    set(label plain)
  endif()
  if(ARG_THREADED)
    add_dependencies(threaded_suites ${name}_test)
    set(label threaded)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES LABELS ${label} TIMEOUT 600)
endfunction()

add_custom_target(suites)
add_custom_target(threaded_suites)

jerboa_library(test_support files.cc)
target_link_libraries(jerboa_test_support PUBLIC jerboa::maps GTest::gmock)

# The check of the layers can fail: this tree has a memory/ that includes solvers/.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/upside_down/memory/pool.h "#include \"solvers/world.h\"\n")
add_test(NAME Layers.AnIncludeFromAboveIsRefused
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_BINARY_DIR}/upside_down
          -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake)
set_tests_properties(Layers.AnIncludeFromAboveIsRefused PROPERTIES
  PASS_REGULAR_EXPRESSION "memory/pool.h may not include solvers/world.h")

jerboa_add_folders(* */*)
