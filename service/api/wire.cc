#include "service/api/wire.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message_lite.h>

#include <algorithm>
#include <array>
#include <bit>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace jerboa {
namespace {

using google::protobuf::io::CodedOutputStream;

enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

constexpr size_t kStepBytes = 64 << 10;

uint32_t DelimitedTag(int number) { return static_cast<uint32_t>(number) << 3 | kDelimited; }

// Gives a parser its bytes for as long as the supervisors allow.
struct SupervisedInput final : google::protobuf::io::CopyingInputStream {
  explicit SupervisedInput(std::string_view bytes) : rest(bytes) {}

  int Read(void* buffer, int size) override {
    ended.Update(AskSupervisors());
    if (!ended.ok()) return -1;
    const size_t count = rest.copy(static_cast<char*>(buffer), size);
    rest.remove_prefix(count);
    return static_cast<int>(count);
  }

  std::string_view rest;
  absl::Status ended;
};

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

size_t DelimitedSize(int number, size_t size) {
  return CodedOutputStream::VarintSize32(DelimitedTag(number)) +
         CodedOutputStream::VarintSize64(size) + size;
}

void AppendDelimiter(int number, size_t size, std::string& out) {
  std::array<uint8_t, 15> bytes;
  uint8_t* end = CodedOutputStream::WriteTagToArray(DelimitedTag(number), bytes.data());
  end = CodedOutputStream::WriteVarint64ToArray(size, end);
  out.append(reinterpret_cast<const char*>(bytes.data()), end - bytes.data());
}

void AppendInSteps(std::string_view bytes, std::string& out) {
  out.reserve(out.size() + bytes.size());
  for (; bytes.size() > kStepBytes; bytes.remove_prefix(kStepBytes)) {
    out.append(bytes.substr(0, kStepBytes));
    Checkpoint();
  }
  out.append(bytes);
}

void AppendField(int number, std::string_view bytes, std::string& out) {
  if (bytes.empty()) return;
  AppendDelimiter(number, bytes.size(), out);
  AppendInSteps(bytes, out);
}

void AppendField(int number, std::span<const float> values, std::string& out) {
  static_assert(std::endian::native == std::endian::little);
  AppendField(number, {reinterpret_cast<const char*>(values.data()), values.size_bytes()}, out);
}

void AppendField(int number, std::span<const uint32_t> values, std::string& out) {
  std::string packed;
  packed.reserve(values.size() * 5);  // Pages that are not written to cost nothing.
  for (size_t first = 0; first < values.size(); first += kStepBytes / 8) {
    std::array<uint8_t, kStepBytes> bytes;
    uint8_t* end = bytes.data();
    for (const uint32_t value :
         values.subspan(first, std::min(kStepBytes / 8, values.size() - first))) {
      end = CodedOutputStream::WriteVarint32ToArray(value, end);
    }
    packed.append(reinterpret_cast<const char*>(bytes.data()), end - bytes.data());
    Checkpoint();
  }
  AppendField(number, packed, out);
}

absl::Status ParseRequest(std::string_view bytes, google::protobuf::MessageLite& request) {
  if (bytes.size() <= kStepBytes) {
    if (request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
      return absl::OkStatus();
  } else {
    Checkpoint(2 * bytes.size());  // A long string is copied as it grows.
    SupervisedInput input(bytes);
    google::protobuf::io::CopyingInputStreamAdaptor stream(&input);
    const bool parsed = request.ParseFromZeroCopyStream(&stream);
    if (parsed || !input.ended.ok()) return input.ended;
  }
  return absl::InvalidArgumentError(absl::StrCat("the request is not a well-formed ",
                                                 request.GetTypeName(),
                                                 ", or holds a string that is not UTF-8"));
}

}  // namespace jerboa
