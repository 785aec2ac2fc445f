# How Jerboa's targets are declared, so that all share one set of flags.

if(JERBOA_SANITIZE)
  add_compile_options(-fsanitize=${JERBOA_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${JERBOA_SANITIZE})
endif()

# Gives TARGET the language level, the warnings and the repository root as its include path.
function(jerboa_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${JERBOA_WERROR}>:-Werror>)
  # Clang blames the callers of std::stable_sort for what libstdc++ 12 does inside it.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/jerboa>)
endfunction()

# In the scripts' build with GCC, the libraries share one precompiled header. A library whose flags
# do not suit it reads the headers as text.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  file(CONFIGURE OUTPUT precompiled.cc CONTENT "")
  add_library(jerboa_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cc)
  set_target_properties(jerboa_precompiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(jerboa_precompiled PRIVATE -fno-semantic-interposition)
  jerboa_configure(jerboa_precompiled)
  target_link_libraries(jerboa_precompiled PRIVATE absl::statusor absl::strings)
  target_precompile_headers(jerboa_precompiled PRIVATE
    <algorithm> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <numeric>
    <optional> <ranges> <set> <span> <thread> <variant> <vector> <absl/container/flat_hash_map.h>
    <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h>)
  set(CMAKE_CXX_COMPILE_OPTIONS_INVALID_PCH -fpch-preprocess)  # For ccache, in place of a warning.
endif()

# jerboa_library(NAME SOURCE...) declares the static library jerboa_NAME, alias jerboa::NAME.
function(jerboa_library name)
  add_library(jerboa_${name} STATIC ${ARGN})
  add_library(jerboa::${name} ALIAS jerboa_${name})
  set_target_properties(jerboa_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(jerboa_${name} PRIVATE -fno-semantic-interposition)
  jerboa_configure(jerboa_${name})
  if(TARGET jerboa_precompiled)
    target_precompile_headers(jerboa_${name} REUSE_FROM jerboa_precompiled)
  endif()
endfunction()

# Adds each of the given folders that has a CMakeLists.txt.
function(jerboa_add_folders)
  foreach(folder ${ARGN})
    file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    foreach(list ${lists})
      cmake_path(GET list PARENT_PATH found)
      add_subdirectory(${found})
    endforeach()
  endforeach()
endfunction()

# The same, for a library that is installed as a part of jerboa::solvers.
function(jerboa_embedded_library name)
  jerboa_library(${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY jerboa_embedded jerboa_${name})
endfunction()

# jerboa_add_sources(NAME FOLDER...) adds the sources in those folders to the library jerboa_NAME,
# as one unit of a unity build.
function(jerboa_add_sources name)
  list(TRANSFORM ARGN APPEND /*.cc OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(jerboa_${name} PRIVATE ${sources})
  set_target_properties(jerboa_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  string(MAKE_C_IDENTIFIER ${name}_${ARGV1} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endfunction()
