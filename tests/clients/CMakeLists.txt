# .ci/steps/clients.sh runs the scenario, since that needs Go, Java and the Python client.
if(JERBOA_SERVICE)
  add_executable(client_driver driver.cc)
  jerboa_configure(client_driver)
  target_link_libraries(client_driver PRIVATE jerboa::client jerboa::base)
  set_target_properties(client_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
