pkg_check_modules(geos REQUIRED IMPORTED_TARGET GLOBAL geos>=3.10)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)

jerboa_add_sources(maps
  bundle.cc
  connectors.cc
  doors.cc
  enclaves.cc
  features.cc
  floor.cc
  floor_builder.cc
  floor_layout.cc
  imdf_reader.cc
  mvf_reader.cc
  names.cc
  plain_reader.cc
  plan.cc
  polygon_locator.cc
  room_graph.cc
  settings.cc
  shapes.cc
  venue.cc
  venue_report.cc
  wall_index.cc)
target_link_libraries(jerboa_maps PRIVATE PkgConfig::geos PkgConfig::libzip)
