jerboa_add_sources(maps
  graph.cc
  point_tree.cc
  waypoints.cc)
