set(sources
  graph_search.cc graph_world.cc landmarks.cc route_finder.cc venue_view.cc waypoint_world.cc)
target_sources(jerboa_solvers PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY jerboa_solvers PROPERTIES UNITY_GROUP graph)
