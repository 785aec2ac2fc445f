pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

set(sources load_world.cc map_files.cc)
target_sources(jerboa_solvers PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY jerboa_solvers PROPERTIES UNITY_GROUP load)
target_link_libraries(jerboa_solvers PRIVATE absl::cleanup PkgConfig::xxhash)
