jerboa_embedded_library(search)
target_link_libraries(jerboa_search PUBLIC jerboa::grid_maps jerboa::graph_maps)
jerboa_add_sources(search search search/graph)
jerboa_add_sources(search search/grid)

jerboa_embedded_library(jps)
target_link_libraries(jerboa_jps PUBLIC jerboa::search)
jerboa_add_sources(jps jps)

jerboa_embedded_library(index)
target_link_libraries(jerboa_index PUBLIC jerboa::jps)
jerboa_add_sources(index index)
jerboa_add_sources(index index/hierarchy)

jerboa_embedded_library(queries)
target_link_libraries(jerboa_queries PUBLIC jerboa::search)
jerboa_add_sources(queries queries queries/grid)

# solvers/world is two targets, so that a program can embed grids alone.
jerboa_embedded_library(grids)
target_link_libraries(jerboa_grids
  PUBLIC jerboa::grid_formats jerboa::index jerboa::queries
  PRIVATE PkgConfig::xxhash Threads::Threads)
jerboa_add_sources(grids world world/grid)
jerboa_add_sources(grids world/route)
if(JERBOA_GRIDS_ONLY)
  return()
endif()

jerboa_embedded_library(surface)
target_link_libraries(jerboa_surface PUBLIC jerboa::index jerboa::mesh_maps jerboa::venue_maps)
jerboa_add_sources(surface surface/mesh)
jerboa_add_sources(surface surface/venue)

jerboa_embedded_library(solvers)
target_link_libraries(jerboa_solvers PUBLIC jerboa::grids jerboa::formats jerboa::surface)
jerboa_add_sources(solvers load world/graph world/mesh)
