jerboa_library(state answer_cache.cc instance_store.cc)
target_link_libraries(jerboa_state PUBLIC jerboa::catalog PRIVATE absl::hash)
