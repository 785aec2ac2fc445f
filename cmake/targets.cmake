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

# jerboa_library(NAME SOURCE...) declares the static library jerboa_NAME, alias jerboa::NAME.
function(jerboa_library name)
  add_library(jerboa_${name} STATIC ${ARGN})
  add_library(jerboa::${name} ALIAS jerboa_${name})
  set_target_properties(jerboa_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(jerboa_${name} PRIVATE -fno-semantic-interposition)
  jerboa_configure(jerboa_${name})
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

# Adds this folder's sources to the library jerboa_NAME, as one unit of a unity build.
function(jerboa_add_sources name)
  target_sources(jerboa_${name} PRIVATE ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME group)
  set_target_properties(jerboa_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY jerboa_${name}
                              PROPERTIES UNITY_GROUP ${group})
endfunction()
