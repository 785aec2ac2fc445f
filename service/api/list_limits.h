#pragma once

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"

namespace google::protobuf {
class Descriptor;
}  // namespace google::protobuf

namespace jerboa {

// A request of no more bytes than this is quick to parse, whatever it holds.
inline constexpr size_t kUncountedBytes = 16 << 10;

// Refuses a serialized query of this type that has too long a list. An entry may be two bytes on
// the wire and dozens once parsed, so they are counted first. It passes checkpoints.
absl::Status CheckLists(std::string_view request, const google::protobuf::Descriptor& type,
                        size_t max_ignored_patches);

}  // namespace jerboa
