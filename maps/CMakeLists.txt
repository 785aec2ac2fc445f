find_package(nlohmann_json REQUIRED)

jerboa_library(maps json_reader.cc patch_set.cc)
target_link_libraries(jerboa_maps
  PUBLIC jerboa::memory absl::status absl::statusor absl::strings absl::str_format
  PRIVATE absl::flat_hash_map absl::flat_hash_set nlohmann_json::nlohmann_json)

jerboa_add_folders(*)
