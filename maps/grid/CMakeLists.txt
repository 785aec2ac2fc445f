jerboa_embedded_library(grid_maps)
target_link_libraries(jerboa_grid_maps PUBLIC jerboa::maps)
jerboa_add_sources(grid_maps .)
