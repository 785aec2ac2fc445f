jerboa_add_sources(solvers
  graph_search.cc
  graph_world.cc
  landmarks.cc
  route_finder.cc
  venue_view.cc
  waypoint_world.cc)
