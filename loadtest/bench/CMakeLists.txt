find_package(nlohmann_json REQUIRED)

jerboa_library(bench bench.cc chart.cc generated.cc graph_subject.cc grid_subject.cc
  grid_workloads.cc map_list.cc mesh_subject.cc mesh_workloads.cc
  peer.cc process.cc referee.cc report.cc routes.cc row.cc
  scratch.cc subject.cc tactics_workloads.cc timed_pass.cc venue_subject.cc workloads.cc)
target_link_libraries(jerboa_bench
  PUBLIC jerboa::solvers
  PRIVATE jerboa::catalog jerboa::mesh_bench jerboa::venue_audit
          nlohmann_json::nlohmann_json Threads::Threads)
