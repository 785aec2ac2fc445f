jerboa_library(pool turn.cc worker_pool.cc)
target_link_libraries(jerboa_pool PUBLIC jerboa::solvers PRIVATE Threads::Threads)
