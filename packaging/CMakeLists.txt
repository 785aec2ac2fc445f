# What `cmake --install` and the Debian package hold.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/jerboa)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/jerboa)

# An installed header is a promise to outside programs, so each is named.
function(jerboa_install_headers folder)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
  install(FILES ${ARGN} DESTINATION ${header_folder}/${folder})
endfunction()

get_property(embedded GLOBAL PROPERTY jerboa_embedded)
install(TARGETS jerboa_memory ${embedded} jerboa_npc EXPORT jerboaTargets)
install(EXPORT jerboaTargets NAMESPACE jerboa:: DESTINATION ${config_folder})
jerboa_install_headers(base random.h)
jerboa_install_headers(maps geometry.h map_source.h patch.h patch_set.h)
jerboa_install_headers(solvers avoid.h flow_query.h map_view.h path_query.h route_query.h small_queries.h
                       workspace.h world.h)
jerboa_install_headers(solvers/load load_world.h)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/client/npc DESTINATION ${header_folder}/client
        FILES_MATCHING PATTERN *.h)

configure_package_config_file(jerboaConfig.cmake.in jerboaConfig.cmake
                              INSTALL_DESTINATION ${config_folder})
write_basic_package_version_file(jerboaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/jerboaConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/jerboaConfigVersion.cmake DESTINATION ${config_folder})

add_custom_target(installed)
add_dependencies(installed jerboa_solvers jerboa_npc)
if(NOT JERBOA_SERVICE)
  return()
endif()
add_dependencies(installed jerboa jerboa_client)

install(TARGETS jerboa)
install(TARGETS jerboa_proto jerboa_client EXPORT jerboaClientTargets)
install(EXPORT jerboaClientTargets NAMESPACE jerboa:: DESTINATION ${config_folder})
jerboa_install_headers(client client.h client_options.h npc_maps.h service_navigator.h)
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/jerboa DESTINATION ${header_folder}
        FILES_MATCHING PATTERN *.pb.h PATTERN *.grpc.pb.h EXCLUDE)

set(data_folder ${CMAKE_INSTALL_DATADIR}/jerboa)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto/jerboa DESTINATION ${data_folder}/proto)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/demo DESTINATION ${data_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(FILES systemd/jerboa.service DESTINATION lib/systemd/system)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Jerboa project")
set(CPACK_PACKAGE_DESCRIPTION "A gRPC server that finds paths on grids, navmeshes, graphs and venues,
with its .proto files, its C++ client, and its solvers as static libraries.
Its licence is Apache-2.0.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only a program that links the static libraries needs these.
file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/packages.txt suggested REGEX "^solvers ")
string(REGEX MATCHALL "[a-z0-9-]+-dev" suggested "${suggested}")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS ${suggested} libgrpc++-dev libprotobuf-dev)
include(CPack)
