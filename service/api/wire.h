#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace google::protobuf {
class MessageLite;
}  // namespace google::protobuf

// The top level of a serialized message. A batch is split and joined at this level, so that each
// item is parsed and serialized by the worker that answers it, and so that a request's entries can
// be counted before anything is allocated for them.

namespace jerboa {

struct WireField {
  uint32_t number = 0;
  bool delimited = false;  // It is a message, a string or a packed array, held in `bytes`.
  std::string_view bytes;
  uint64_t varint = 0;
};

class WireReader {
 public:
  explicit WireReader(std::string_view message) : rest_(message) {}

  // Gives false at the end, or at bytes that are no field.
  bool Next(WireField& field);

  // After Next has given false: INVALID_ARGUMENT if that was not the end.
  absl::Status status() const;

 private:
  std::string_view rest_;
};

// The bytes that a delimited field takes, with `size` bytes of content.
size_t DelimitedSize(int number, size_t size);

// Appends all of such a field but its content.
void AppendDelimiter(int number, size_t size, std::string& out);

// The rest pass checkpoints, as a message may have many megabytes.

void AppendInSteps(std::string_view bytes, std::string& out);

// Each appends a whole field, unless it is empty: one of bytes, or a packed list.
void AppendField(int number, std::string_view bytes, std::string& out);
void AppendField(int number, std::span<const float> values, std::string& out);
void AppendField(int number, std::span<const uint32_t> values, std::string& out);

// INVALID_ARGUMENT if the bytes are not such a message.
absl::Status ParseRequest(std::string_view bytes, google::protobuf::MessageLite& request);

}  // namespace jerboa
