// gRPC would expand a compressed message whole, on its own thread, before it looks at the size. So
// it is told to leave them as they are, and they are expanded here.

#define ZLIB_CONST
#include <grpcpp/server_builder.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "service/rpc/transport.h"

namespace jerboa {
namespace {

bool IsCompressed(const grpc::ByteBuffer& buffer) {
  // gRPC asserts that the one is no more than a pointer to the other, and gives no other way in.
  const grpc_byte_buffer* raw = nullptr;
  std::memcpy(static_cast<void*>(&raw), static_cast<const void*>(&buffer), sizeof(buffer));
  return raw != nullptr && raw->data.raw.compression != GRPC_COMPRESS_NONE;
}

// Expands gzip or deflate in place, but stops soon after `max_bytes`. If a checkpoint ends it,
// `buffer` is as it was.
absl::Status Expand(grpc::ByteBuffer& buffer, size_t max_bytes) {
  constexpr size_t kStep = 64 << 10;
  constexpr int kEitherHeader = 32 + MAX_WBITS;
  std::vector<grpc::Slice> packed;
  z_stream stream{};
  if (!buffer.Dump(&packed).ok() || inflateInit2(&stream, kEitherHeader) != Z_OK) {
    return absl::ResourceExhaustedError("there is no memory to expand the request");
  }
  const absl::Cleanup ender = [&stream] { inflateEnd(&stream); };
  std::vector<grpc::Slice> expanded;
  int result = Z_OK;
  for (auto next = packed.begin(); result == Z_OK && stream.total_out <= max_bytes;) {
    for (; stream.avail_in == 0 && next != packed.end(); ++next) {
      stream.next_in = next->begin();
      stream.avail_in = next->size();
    }
    std::array<Bytef, kStep> step;
    stream.next_out = step.data();
    stream.avail_out = step.size();
    result = inflate(&stream, Z_NO_FLUSH);
    expanded.emplace_back(step.data(), step.size() - stream.avail_out);
    Checkpoint();
  }
  packed.clear();  // See ReceivedCall.
  buffer = grpc::ByteBuffer(expanded.data(), expanded.size());
  if (result == Z_OK || result == Z_STREAM_END) return absl::OkStatus();
  return absl::InvalidArgumentError("the compressed request is damaged");
}

class StandardCallExpander final : public grpc::experimental::Interceptor {
 public:
  void Intercept(grpc::experimental::InterceptorBatchMethods* methods) override {
    if (methods->QueryInterceptionHookPoint(
            grpc::experimental::InterceptionHookPoints::POST_RECV_MESSAGE)) {
      // Both health and reflection take bytes. What does not expand then fails to parse.
      auto* const buffer = static_cast<grpc::ByteBuffer*>(methods->GetRecvMessage());
      if (buffer != nullptr && IsCompressed(*buffer))
        Expand(*buffer, kMaxStandardRequestBytes).IgnoreError();
    }
    methods->Proceed();
  }
};

class ExpanderFactory final : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    const std::string_view path = call->method();
    const bool standard =
        path.starts_with("/grpc.health.v1.Health/") || path.starts_with("/grpc.reflection.");
    return standard ? new StandardCallExpander : nullptr;
  }
};

}  // namespace

absl::Status ReceivedCall::Unpack(size_t max_bytes) {
  if (joined_) return absl::OkStatus();
  if (IsCompressed(received_)) JERBOA_RETURN_IF_ERROR(Expand(received_, max_bytes));
  if (received_.Valid() && received_.Length() <= max_bytes)
    Checkpoint(received_.Length());  // To join it.
  return absl::OkStatus();
}

std::string_view ReceivedCall::request() {
  if (!joined_ && !received_.TrySingleSlice(&joined_.emplace()).ok()) {
    received_.DumpToSingleSlice(&*joined_);
    received_.Clear();
  }
  return {reinterpret_cast<const char*>(joined_->begin()), joined_->size()};
}

void TakeOverDecompression(grpc::ServerBuilder& builder) {
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(std::make_unique<ExpanderFactory>());
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace jerboa
