#include "service/convert/json.h"

#include <google/protobuf/util/json_util.h>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/convert.h"

namespace jerboa {

std::string ToJson(const google::protobuf::Message& message, bool with_defaults) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = with_defaults;
#else
  options.always_print_primitive_fields = with_defaults;
#endif
  std::string json;
  // Only Any and the other well-known types can fail to print, and the API has none.
  static_cast<void>(google::protobuf::util::MessageToJsonString(message, &json, options));
  return json;
}

absl::Status FromJson(std::string_view json, google::protobuf::Message& message) {
  const auto status = google::protobuf::util::JsonStringToMessage(std::string(json), &message);
  if (status.ok()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("not a ", message.GetDescriptor()->name(),
                                                 " in JSON: ", std::string(status.message())));
}

std::string PatchesToJson(const PatchSet& patches) {
  std::string json = "[";
  patches.ForEach([&](const PatchSet::Entry& patch) {
    v1::Patch message;
    ToProto(*patch, message);
    absl::StrAppend(&json, json.size() > 1 ? "," : "", ToJson(message));
  });
  return json + "]";
}

absl::StatusOr<std::vector<Patch>> PatchesFromJson(std::string_view json) {
  v1::SetInstanceRequest request;
  JERBOA_RETURN_IF_ERROR(FromJson("{\"patches\":" + std::string(json) + "}", request));
  return FromProto(request.patches());
}

}  // namespace jerboa
