# jerboa::proto holds the API's messages, and jerboa::stubs its gRPC stubs. Their headers are
# included as "jerboa/v1/path.pb.h" and "jerboa/v1/path_service.grpc.pb.h".
if(NOT JERBOA_SERVICE)
  return()
endif()

pkg_check_modules(Protobuf REQUIRED IMPORTED_TARGET GLOBAL protobuf)
pkg_check_modules(Grpc REQUIRED IMPORTED_TARGET GLOBAL grpc++)
find_program(JERBOA_PROTOC protoc REQUIRED)
find_program(JERBOA_GRPC_PLUGIN grpc_cpp_plugin REQUIRED)

set(services admin_service instance_service path_service)
set(names common fields path route small_queries tactics ${services})
set(out ${CMAKE_CURRENT_BINARY_DIR}/jerboa/v1)

# Sets VARIABLE to PATTERN once for each further argument, which takes the place of "\1".
function(jerboa_expand variable pattern)
  list(TRANSFORM ARGN REPLACE "(.+)" ${pattern} OUTPUT_VARIABLE expanded)
  set(${variable} ${expanded} PARENT_SCOPE)
endfunction()
jerboa_expand(protos "jerboa/v1/\\1.proto" ${names})
jerboa_expand(service_protos "jerboa/v1/\\1.proto" ${services})
jerboa_expand(messages "${out}/\\1.pb.cc" ${names})
jerboa_expand(message_headers "${out}/\\1.pb.h" ${names})
jerboa_expand(stubs "${out}/\\1.grpc.pb.cc" ${services})
jerboa_expand(stub_headers "${out}/\\1.grpc.pb.h" ${services})

add_custom_command(OUTPUT ${messages} ${message_headers} DEPENDS ${protos}
  COMMAND ${JERBOA_PROTOC} --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
add_custom_command(OUTPUT ${stubs} ${stub_headers} DEPENDS ${protos}
  COMMAND ${JERBOA_PROTOC} --plugin=protoc-gen-grpc=${JERBOA_GRPC_PLUGIN}
          --grpc_out=${CMAKE_CURRENT_BINARY_DIR} ${service_protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)

jerboa_library(proto ${messages} ${message_headers})
target_include_directories(jerboa_proto SYSTEM PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(jerboa_proto PUBLIC PkgConfig::Protobuf)

jerboa_library(stubs ${stubs} ${stub_headers})
target_link_libraries(jerboa_stubs PUBLIC jerboa::proto PkgConfig::Grpc)

# The messages of gRPC's own health and reflection services.
find_path(JERBOA_GRPC_PROTOS grpc/health/v1/health.proto PATHS ${CMAKE_SYSTEM_PREFIX_PATH}
          PATH_SUFFIXES share/grpc-proto REQUIRED)
set(standard health/v1/health reflection/v1/reflection reflection/v1alpha/reflection)
jerboa_expand(standard_protos "grpc/\\1.proto" ${standard})
jerboa_expand(standard_sources "${CMAKE_CURRENT_BINARY_DIR}/grpc/\\1.pb.cc" ${standard})
jerboa_expand(standard_headers "${CMAKE_CURRENT_BINARY_DIR}/grpc/\\1.pb.h" ${standard})
add_custom_command(OUTPUT ${standard_sources} ${standard_headers}
  COMMAND ${JERBOA_PROTOC} --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${standard_protos}
  WORKING_DIRECTORY ${JERBOA_GRPC_PROTOS} VERBATIM)
jerboa_library(standard_protos ${standard_sources} ${standard_headers})
target_include_directories(jerboa_standard_protos SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(jerboa_standard_protos PUBLIC PkgConfig::Protobuf)
target_compile_options(jerboa_standard_protos PRIVATE -w -O0 -fno-sanitize=undefined)

# Generated code is not ours to mend. The stubs only forward, and are slow to optimise.
target_compile_options(jerboa_proto PRIVATE -w)
if(JERBOA_SANITIZE)
  target_compile_options(jerboa_proto PRIVATE -O0 -fno-sanitize=undefined)
endif()
target_compile_options(jerboa_stubs PRIVATE -w $<$<CONFIG:Release>:-O1>)
set_target_properties(jerboa_stubs PROPERTIES UNITY_BUILD ON)
# The generated messages reuse file-local names.
set_target_properties(jerboa_proto jerboa_standard_protos PROPERTIES UNITY_BUILD OFF)
