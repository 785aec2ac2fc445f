set(sources grid_settings.cc moving_ai.cc read_grid.cc scenario.cc)
target_sources(jerboa_maps PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY jerboa_maps PROPERTIES UNITY_GROUP formats)
