jerboa_library(solvers workspace.cc world.cc)
target_link_libraries(jerboa_solvers
  PUBLIC jerboa::maps
  PRIVATE absl::flat_hash_map absl::flat_hash_set Threads::Threads)

jerboa_add_folders(*)
