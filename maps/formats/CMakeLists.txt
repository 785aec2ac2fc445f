find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

jerboa_add_sources(maps
  grid_settings.cc
  moving_ai.cc
  read_grid.cc
  scenario.cc
  tiled/files.cc
  tiled/json_to_xml.cc
  tiled/read_tiled.cc
  tiled/rules.cc
  tiled/shapes.cc
  tiled/tile_data.cc
  tiled/tilesets.cc)
target_link_libraries(jerboa_maps PRIVATE pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared)
