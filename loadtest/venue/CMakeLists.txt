# The audit holds routes to the source geometry. The benchmark and the tests share it.
jerboa_library(venue_audit audit.cc)
target_link_libraries(jerboa_venue_audit PUBLIC jerboa::solvers)

add_executable(venue_bench venue_bench.cc)
jerboa_configure(venue_bench)
target_link_libraries(venue_bench PRIVATE jerboa::venue_audit)
