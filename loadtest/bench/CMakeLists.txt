find_package(nlohmann_json REQUIRED)

jerboa_library(bench bench.cc chart.cc peer.cc process.cc referee.cc report.cc row.cc scratch.cc
                     timed_pass.cc workload.cc)
target_link_libraries(jerboa_bench
  PUBLIC jerboa::solvers
  PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
