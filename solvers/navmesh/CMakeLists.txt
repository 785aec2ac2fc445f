set(sources corridor_search.cc find_mesh_path.cc funnel.cc mesh_view.cc mesh_world.cc
            point_queries.cc walk.cc)
target_sources(jerboa_solvers PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY jerboa_solvers
                            PROPERTIES UNITY_GROUP navmesh)
