find_package(nlohmann_json REQUIRED)

jerboa_embedded_library(base checkpoint.cc files.cc json_reader.cc machine.cc)
target_link_libraries(jerboa_base
  PUBLIC absl::cleanup absl::function_ref absl::status absl::statusor absl::strings absl::str_format
         absl::flat_hash_map absl::flat_hash_set absl::inlined_vector
  PRIVATE nlohmann_json::nlohmann_json)
