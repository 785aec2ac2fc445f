pkg_check_modules(geos REQUIRED IMPORTED_TARGET GLOBAL geos>=3.10)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

jerboa_embedded_library(venue_maps)
target_link_libraries(jerboa_venue_maps
  PUBLIC jerboa::graph_maps
  PRIVATE PkgConfig::geos PkgConfig::utf8proc)
jerboa_add_sources(venue_maps .)
