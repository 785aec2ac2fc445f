set(sources graph.cc point_tree.cc waypoints.cc)
target_sources(jerboa_maps PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY jerboa_maps PROPERTIES UNITY_GROUP graph)
