find_package(ZLIB REQUIRED)

jerboa_library(game_files game_files.cc)
target_link_libraries(jerboa_game_files
  PUBLIC jerboa::importers jerboa::solvers jerboa::test_support
  PRIVATE jerboa::tile_maker PkgConfig::libzip ZLIB::ZLIB)

jerboa_test(import SOURCES grid_file_test.cc import_test.cc LIBRARIES jerboa::game_files)
