find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

set(sources grid_settings.cc moving_ai.cc read_grid.cc scenario.cc
            tiled/files.cc tiled/json_to_xml.cc tiled/read_tiled.cc tiled/rules.cc tiled/shapes.cc
            tiled/tile_data.cc tiled/tilesets.cc)
target_sources(jerboa_maps PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY jerboa_maps PROPERTIES UNITY_GROUP formats)
target_link_libraries(jerboa_maps PRIVATE pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared)
