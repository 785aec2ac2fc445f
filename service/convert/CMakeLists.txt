if(NOT JERBOA_SERVICE)
  return()
endif()

jerboa_library(convert convert.cc json.cc)
target_link_libraries(jerboa_convert PUBLIC jerboa::proto jerboa::solvers)
