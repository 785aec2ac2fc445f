# scripts/fuzz.sh builds and runs these.
option(JERBOA_FUZZ "Build the fuzzers, which needs Clang" OFF)
if(NOT JERBOA_FUZZ OR NOT JERBOA_SERVICE)
  return()
endif()

add_custom_target(fuzzers)

function(jerboa_fuzz_program name)
  add_executable(${name} ${name}.cc)
  jerboa_configure(${name})
  target_link_libraries(${name} PRIVATE jerboa::solvers jerboa::test_support ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(fuzzers ${name})
endfunction()

jerboa_fuzz_program(map_fuzz -fsanitize=fuzzer jerboa::importers)
jerboa_fuzz_program(game_seeds jerboa::game_files)
jerboa_fuzz_program(request_fuzz -fsanitize=fuzzer jerboa::api jerboa::proto)
jerboa_fuzz_program(mesh_seeds jerboa::tile_maker)
jerboa_fuzz_program(put_fuzz -fsanitize=fuzzer jerboa::api jerboa::proto jerboa::telemetry)
jerboa_fuzz_program(journal_fuzz -fsanitize=fuzzer jerboa::catalog)
jerboa_fuzz_program(config_fuzz -fsanitize=fuzzer jerboa::serve_flags)
