#include "service/api/wire.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message_lite.h>

#include <array>

#include "absl/strings/str_cat.h"

namespace jerboa {
namespace {

using google::protobuf::io::CodedOutputStream;

enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

}  // namespace

bool WireReader::Next(WireField& field) {
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(rest_.data()),
                                            static_cast<int>(rest_.size()));
  const uint32_t tag = in.ReadTag();
  const uint32_t type = tag & 7;
  field = {.number = tag >> 3, .delimited = type == kDelimited};
  if (field.number == 0) return false;
  uint64_t size = type == kFixed64 ? 8 : type == kFixed32 ? 4 : 0;
  if (size == 0) {
    if (type != kVarint && type != kDelimited) return false;
    if (!in.ReadVarint64(field.delimited ? &size : &field.varint)) return false;
  }
  const size_t start = in.CurrentPosition();
  if (size > rest_.size() - start) return false;
  field.bytes = rest_.substr(start, size);
  rest_.remove_prefix(start + size);
  return true;
}

absl::Status WireReader::status() const {
  if (rest_.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError("the request is not a well-formed protobuf message");
}

size_t DelimitedSize(size_t size) { return 1 + CodedOutputStream::VarintSize64(size) + size; }

void AppendDelimiter(int number, size_t size, std::string& out) {
  std::array<uint8_t, 11> bytes = {static_cast<uint8_t>(number << 3 | kDelimited)};
  const uint8_t* end = CodedOutputStream::WriteVarint64ToArray(size, &bytes[1]);
  out.append(reinterpret_cast<const char*>(bytes.data()), end - bytes.data());
}

absl::Status ParseRequest(std::string_view bytes, google::protobuf::MessageLite& request) {
  if (request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the request is not a well-formed ",
                                                 request.GetTypeName(),
                                                 ", or holds a string that is not UTF-8"));
}

}  // namespace jerboa
