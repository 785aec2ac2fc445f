# The audit holds routes to the source geometry. The benchmark and the tests share it.
jerboa_library(venue_audit audit.cc)
target_link_libraries(jerboa_venue_audit PUBLIC jerboa::solvers)
