jerboa_embedded_library(graph_maps)
target_link_libraries(jerboa_graph_maps PUBLIC jerboa::maps)
jerboa_add_sources(graph_maps .)
