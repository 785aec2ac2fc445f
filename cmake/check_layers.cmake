# cmake -DROOT=FOLDER -P check_layers.cmake fails if a file includes one of a later layer. The
# linker alone would let a header-only dependency through.
cmake_minimum_required(VERSION 3.25)

# A file is of the last layer whose pattern its path begins with.
set(layers
  base/
  memory/
  maps/ maps/grid/ maps/graph/ maps/navmesh/ maps/venue/
  maps/formats/
  solvers/
  solvers/jps/ solvers/index/ solvers/surface/
  solvers/queries/
  "solvers/(world|load)"
  client/ service/
  loadtest/
  cli/)

function(layer_of path result)
  set(${result} -1 PARENT_SCOPE)
  foreach(layer IN LISTS layers)
    if(path MATCHES "^${layer}")
      list(FIND layers "${layer}" found)
      set(${result} ${found} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

set(tops base memory maps solvers client service loadtest cli)
foreach(top IN LISTS tops)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${top}/*.h ${ROOT}/${top}/*.cc)
  foreach(file IN LISTS files)
    layer_of(${file} own)
    file(STRINGS ${ROOT}/${file} lines REGEX "^#include [\"<]" ENCODING UTF-8)
    list(TRANSFORM lines REPLACE "^#include .([^\">]*).*" "\\1")
    foreach(header IN LISTS lines)
      if(NOT DEFINED layer_of_${header})
        layer_of(${header} layer_of_${header})
      endif()
      if(layer_of_${header} GREATER own OR header MATCHES "^(tests|[.][.])/")
        message(SEND_ERROR "${file} may not include ${header}: see docs/architecture.md")
      endif()
    endforeach()
  endforeach()
endforeach()
