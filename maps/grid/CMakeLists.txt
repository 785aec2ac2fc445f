jerboa_add_sources(maps
  bitmap.cc
  grid_layer.cc
  grid_map.cc
  grid_patch.cc
  regions.cc
  symbol_grid.cc)
