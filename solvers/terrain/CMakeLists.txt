jerboa_add_sources(solvers
  cluster_graph.cc
  cluster_search.cc
  landmark_guide.cc
  landmarks.cc)
