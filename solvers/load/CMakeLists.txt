pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

jerboa_add_sources(solvers
  load_world.cc
  map_files.cc)
target_link_libraries(jerboa_solvers PRIVATE absl::cleanup PkgConfig::xxhash)
