#pragma once

#include <grpcpp/completion_queue.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/async_unary_call.h>
#include <grpcpp/support/byte_buffer.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "service/api/service.h"

// What the gRPC server and its two kinds of call share.

namespace jerboa {

// The tag of an operation on a completion queue.
class Completion {
 public:
  virtual void Complete(bool ok) = 0;

 protected:
  ~Completion() = default;
};

// A tag that calls kMethod of its owner, and keeps the owner alive until then.
template <class Owner, void (Owner::*kMethod)(bool ok)>
class Step final : public Completion {
 public:
  void* Arm(std::shared_ptr<Owner> owner) {
    owner_ = std::move(owner);
    return static_cast<Completion*>(this);
  }

  // For an operation that will never complete.
  void Disarm() { owner_.reset(); }

  void Complete(bool ok) override {
    const std::shared_ptr<Owner> owner = std::move(owner_);
    ((*owner).*kMethod)(ok);
  }

 private:
  std::shared_ptr<Owner> owner_;
};

// One of the API's services, whose calls arrive as bytes.
class RawService {
 public:
  using Responder = grpc::ServerAsyncResponseWriter<grpc::ByteBuffer>;
  using Stream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

  virtual void AwaitUnary(int index, grpc::ServerContext* context, grpc::ByteBuffer* request,
                          Responder* responder, grpc::ServerCompletionQueue* queue, void* tag) = 0;
  virtual void AwaitStream(int index, grpc::ServerContext* context, Stream* stream,
                           grpc::ServerCompletionQueue* queue, void* tag) = 0;

 protected:
  ~RawService() = default;
};

class StreamCall;

struct ServerTransport {
  Caller CallerOf(const grpc::ServerContext& context) const {
    const auto header = context.client_metadata().find("authorization");
    if (header == context.client_metadata().end()) return {{}, trusted};
    return {{header->second.data(), header->second.size()}, trusted};
  }

  Service& service;
  const bool trusted;
  std::atomic<size_t> calls = 0;     // Those that are awaited too.
  std::atomic<size_t> accepted = 0;  // Those that the Service has been given.
  std::atomic<bool> draining = false;
  std::mutex streams_mutex;
  std::map<const StreamCall*, std::weak_ptr<StreamCall>> streams;
};

// One method on one completion queue.
struct Entrance {
  ServerTransport& transport;
  Method method;
  RawService& service;
  int index;  // Among the methods of its service.
  grpc::ServerCompletionQueue* queue;
};

// The first base of a call, so that the call is counted until nothing else of it is left.
class CountedCall {
 protected:
  explicit CountedCall(const Entrance& entrance) : entrance_(entrance) {
    ++entrance_.transport.calls;
  }
  ~CountedCall() {
    if (accepted_) --entrance_.transport.accepted;
    --entrance_.transport.calls;
  }

  // False if the server is stopping.
  bool Accept() {
    ++entrance_.transport.accepted;
    accepted_ = !entrance_.transport.draining;
    if (!accepted_) --entrance_.transport.accepted;
    return accepted_;
  }
  static absl::Status Stopping() { return absl::UnavailableError("the server is stopping"); }

  const Entrance entrance_;

 private:
  bool accepted_ = false;
};

// A Call whose request gRPC has received.
//
// A ByteBuffer, never a Slice, must be the last to hold received bytes. Freeing them may wake the
// quota's reclaimer, which in gRPC 1.51 needs a context that only a ByteBuffer sets up.
class ReceivedCall : public Call {
 public:
  using Call::Call;

  size_t request_bytes() const override { return joined_ ? joined_->size() : received_.Length(); }
  absl::Status Unpack(size_t max_bytes) override;
  std::string_view request() override;

  grpc::ByteBuffer& received() { return received_; }

  void TakeDeadline(const grpc::ServerContext& context) {
    const auto left = context.deadline() - std::chrono::system_clock::now();
    if (left < std::chrono::days(365)) deadline = Clock::now() + left;
  }

 private:
  grpc::ByteBuffer received_;
  std::optional<grpc::Slice> joined_;  // It may share the bytes of `received_`, so goes first.
};

inline constexpr size_t kMaxStandardRequestBytes = 64 << 10;  // For health and reflection.

// Has compressed requests reach ReceivedCall as they are.
void TakeOverDecompression(grpc::ServerBuilder& builder);

// Hands `bytes` to gRPC with no copy.
inline grpc::ByteBuffer ToByteBuffer(std::string bytes) {
  auto* owned = new std::string(std::move(bytes));
  const grpc::Slice slice(
      owned->data(), owned->size(), [](void* text) { delete static_cast<std::string*>(text); },
      owned);
  return grpc::ByteBuffer(&slice, 1);
}

inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

// Each waits for one call at `entrance`, and on its arrival for the next.
void AwaitUnaryCall(const Entrance& entrance);
void AwaitStreamCall(const Entrance& entrance);

// Ends every stream, present or to come, once the batches that it has read are answered.
void DrainStreams(ServerTransport& transport);

}  // namespace jerboa
