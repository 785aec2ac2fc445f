add_library(jerboa_memory INTERFACE)
add_library(jerboa::memory ALIAS jerboa_memory)
set_target_properties(jerboa_memory PROPERTIES EXPORT_NAME memory)
target_compile_features(jerboa_memory INTERFACE cxx_std_20)
target_include_directories(jerboa_memory INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/jerboa>)
target_link_libraries(jerboa_memory INTERFACE jerboa::base)
