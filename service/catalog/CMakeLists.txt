jerboa_library(catalog catalog.cc catalog_watch.cc catalog_write.cc folder_change.cc folder_scan.cc
               folder_watch.cc index_cache.cc indexer.cc served_maps.cc task_queue.cc)
# Its time goes to system calls and to the loaders.
target_compile_options(jerboa_catalog PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(jerboa_catalog PRIVATE JERBOA_VERSION="${PROJECT_VERSION}")
target_link_libraries(jerboa_catalog
  PUBLIC jerboa::solvers
  PRIVATE absl::cleanup absl::hash PkgConfig::xxhash Threads::Threads)
