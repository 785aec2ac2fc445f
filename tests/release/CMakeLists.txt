# One test for each session of each release that scripts/pin_release.sh has pinned.
if(NOT JERBOA_SERVICE)
  return()
endif()

# Debian's own, since another on the PATH would not see python3-grpcio.
find_program(JERBOA_PYTHON python3 HINTS /usr/bin)

function(jerboa_release_test name script)
  add_test(NAME Release.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${JERBOA_PYTHON} -B ${script} $<TARGET_FILE:jerboa> ${ARGN})
  set_tests_properties(Release.${name} PROPERTIES LABELS release TIMEOUT 600)
endfunction()

file(GLOB sessions CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.jsonl)
foreach(session ${sessions})
  string(REGEX REPLACE "(.*)/(.*)\\.jsonl" "\\1.\\2" name ${session})
  jerboa_release_test(${name} check.py ${session})
endforeach()
jerboa_release_test(ComparisonTellsBreaksFromFreedoms compare_test.py)
