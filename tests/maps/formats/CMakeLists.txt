find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

jerboa_test(formats
  SOURCES moving_ai_test.cc settings_test.cc tiled_geometry_test.cc tiled_samples_test.cc
    tiled_test.cc tiled_warnings_test.cc
  LIBRARIES jerboa::grid_formats ZLIB::ZLIB zstd::libzstd_shared)
