jerboa_add_sources(solvers
  corridor_search.cc
  find_mesh_path.cc
  funnel.cc
  mesh_view.cc
  mesh_world.cc
  point_queries.cc
  walk.cc)
