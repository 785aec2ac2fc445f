#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/patch.h"
#include "maps/patch_set.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

// The API's messages in their JSON form.

namespace jerboa {

// On one line, with the field names of the .proto files. Fields that hold their default are left
// out unless `with_defaults`.
std::string ToJson(const google::protobuf::Message& message, bool with_defaults = false);

// Takes field names in snake_case or camelCase. An unknown field is INVALID_ARGUMENT.
absl::Status FromJson(std::string_view json, google::protobuf::Message& message);

// A JSON array of Patch messages, bottom first.
std::string PatchesToJson(const PatchSet& patches);
absl::StatusOr<std::vector<Patch>> PatchesFromJson(std::string_view json);

}  // namespace jerboa
