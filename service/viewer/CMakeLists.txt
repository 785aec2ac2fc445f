if(NOT JERBOA_SERVICE)
  return()
endif()

# The page's files become string literals, so that the program needs nothing beside it.
file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(table "")
foreach(file ${page_files})
  cmake_path(GET file FILENAME name)
  file(READ ${file} content)
  string(APPEND table "{\"${name}\", R\"jerboa_page(${content})jerboa_page\"},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "@table@" @ONLY)

jerboa_library(viewer calls.cc pictures.cc searches.cc viewer.cc)
target_include_directories(jerboa_viewer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
find_package(nlohmann_json REQUIRED)
target_link_libraries(jerboa_viewer
  PUBLIC jerboa::http
  PRIVATE jerboa::convert nlohmann_json::nlohmann_json)
