jerboa_add_sources(solvers flood.cc flow_field.cc line_queries.cc point_queries.cc slide.cc)
