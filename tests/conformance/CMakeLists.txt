# The models and rules do most of the work, so they are a library, which is built optimised.
file(GLOB conformance_models CONFIGURE_DEPENDS *.cc models/*.cc)
list(FILTER conformance_models EXCLUDE REGEX "/suite\\.cc$")
jerboa_library(conformance ${conformance_models})
target_link_libraries(jerboa_conformance PUBLIC jerboa::varied_maps jerboa::tile_maker)

file(GLOB conformance_checks CONFIGURE_DEPENDS queries/*.cc subjects/*.cc)
jerboa_test(conformance SOURCES suite.cc ${conformance_checks} LIBRARIES jerboa::conformance)
if(JERBOA_SANITIZE)
  target_compile_definitions(conformance_test PRIVATE JERBOA_FEW_SEEDS)
endif()
