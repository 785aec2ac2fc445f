pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

jerboa_library(picture canvas.cc grid_picture.cc map_picture.cc)
target_link_libraries(jerboa_picture PUBLIC jerboa::solvers PRIVATE PkgConfig::stb)
