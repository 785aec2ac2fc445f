jerboa_add_sources(solvers hub_order.cc index_search.cc label_draft.cc route_index.cc)
