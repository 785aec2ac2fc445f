#include "tests/service/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include "absl/strings/strip.h"
#include "absl/synchronization/mutex.h"
#include "base/status_macros.h"
#include "service/convert/json.h"

namespace jerboa {
namespace {

using google::protobuf::Message;

// `name` is a method's, its request's or its response's.
const google::protobuf::MethodDescriptor& MethodNamed(const std::string& name) {
  const std::string bare(absl::StripSuffix(absl::StripSuffix(name, "Request"), "Response"));
  for (const auto* message : {v1::BatchRequest::descriptor(), v1::SetInstanceRequest::descriptor(),
                              v1::ListMapsRequest::descriptor()}) {
    if (const auto* method = message->file()->service(0)->FindMethodByName(bare)) return *method;
  }
  throw std::invalid_argument("the API has no call " + bare);
}

// Every unary call looks like a short stream on the wire, so this serves for both.
class GenericCall final : public OpenCall {
 public:
  GenericCall(const std::shared_ptr<grpc::Channel>& channel, const std::string& path,
              const ConnectionOptions& options) {
    context_.set_deadline(std::chrono::system_clock::now() + options.timeout);
    for (const auto& [name, value] : options.headers) context_.AddMetadata(name, value);
    if (!options.compression.empty()) {
      context_.set_compression_algorithm(options.compression == "gzip" ? GRPC_COMPRESS_GZIP
                                                                       : GRPC_COMPRESS_DEFLATE);
    }
    stream_ = grpc::GenericStub(channel).PrepareCall(&context_, path, &queue_);
    stream_->StartCall(&writable_);
    writable_ = Await(&writable_);
  }

  ~GenericCall() override {
    context_.TryCancel();
    queue_.Shutdown();
    void* tag = nullptr;
    for (bool ok = false; queue_.Next(&tag, &ok);) continue;
  }

  bool Write(const std::string& message, std::chrono::milliseconds patience) override {
    if (!writable_) return false;
    const grpc::Slice slice(message);
    stream_->Write(grpc::ByteBuffer(&slice, 1), &writable_);
    return writable_ = Await(&writable_, patience);
  }

  // In one step, as the client of a unary call does.
  void WriteLast(const std::string& message) {
    unary_ = true;
    if (!std::exchange(writable_, false)) return;
    const grpc::Slice slice(message);
    stream_->WriteLast(grpc::ByteBuffer(&slice, 1), {}, &writable_);
    Await(&writable_);
  }

  void EndWrites() override {
    if (!std::exchange(writable_, false)) return;
    stream_->WritesDone(&writable_);
    Await(&writable_);
  }

  std::optional<std::string> Read() override {
    if (!readable_) return std::nullopt;
    grpc::ByteBuffer buffer;
    stream_->Read(&buffer, &readable_);
    readable_ = Await(&readable_);
    grpc::Slice slice;
    if (!readable_ || !buffer.DumpToSingleSlice(&slice).ok()) return std::nullopt;
    return std::string(slice.begin(), slice.end());
  }

  absl::StatusOr<std::string> Finish() override {
    std::optional<std::string> last;
    while (std::optional<std::string> message = Read()) last = std::move(message);
    grpc::Status status;
    stream_->Finish(&status, &status);
    Await(&status);
    if (status.ok() && unary_ && !last) return absl::InternalError("the call had no reply");
    if (status.ok()) return last.value_or("");
    return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  }

 private:
  // Passes over a write that was given up on.
  bool Await(void* wanted, std::chrono::milliseconds patience = std::chrono::hours(1)) {
    const auto deadline = std::chrono::system_clock::now() + patience;
    void* tag = nullptr;
    bool ok = false;
    while (queue_.AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT) {
      if (tag == wanted) return ok;
    }
    return false;
  }

  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  bool writable_ = false;
  bool readable_ = true;
  bool unary_ = false;
};

}  // namespace

void ReadMessage(std::string_view json, Message& message) {
  EXPECT_EQ(FromJson(json, message), absl::OkStatus()) << json;
}

Connection::Connection(const std::string& address, ConnectionOptions options)
    : options_(std::move(options)) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  auto credentials = grpc::InsecureChannelCredentials();
  if (!options_.root.empty()) {
    arguments.SetSslTargetNameOverride("localhost");
    credentials = grpc::SslCredentials({options_.root, options_.key, options_.certificate});
  }
  channel_ = grpc::CreateCustomChannel(address.starts_with("unix:") ? address : "ipv4:" + address,
                                       credentials, arguments);
}

std::unique_ptr<OpenCall> Connection::Open(const std::string& method) const {
  const std::string path =
      method.starts_with('/')
          ? method
          : "/" + MethodNamed(method).service()->full_name() + "/" + MethodNamed(method).name();
  return std::make_unique<GenericCall>(std::static_pointer_cast<grpc::Channel>(channel_), path,
                                       options_);
}

std::unique_ptr<OpenCall> Connection::Start(const std::string& method,
                                            const std::string& request) const {
  std::unique_ptr<OpenCall> call = Open(method);
  static_cast<GenericCall&>(*call).WriteLast(request);
  return call;
}

std::unique_ptr<OpenCall> Connection::Start(const Message& request) const {
  return Start(request.GetDescriptor()->name(), request.SerializeAsString());
}

absl::Status Connection::Call(const Message& request, Message& response) const {
  JERBOA_ASSIGN_OR_RETURN(const std::string reply, Start(request)->Finish());
  if (response.ParseFromString(reply)) return absl::OkStatus();
  return absl::DataLossError("the reply is not a " + response.GetTypeName());
}

absl::Status Connection::Try(const std::string& method, std::string_view json) const {
  return Start(*RequestFor(method, json))->Finish().status();
}

std::unique_ptr<Message> Connection::RequestFor(const std::string& name, std::string_view json) {
  auto* factory = google::protobuf::MessageFactory::generated_factory();
  std::unique_ptr<Message> request(factory->GetPrototype(MethodNamed(name).input_type())->New());
  ReadMessage(json, *request);
  return request;
}

}  // namespace jerboa
