#include "service/rpc/rpc_server.h"

#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <pthread.h>

#include <climits>
#include <cmath>
#include <future>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "grpc/health/v1/health.pb.h"
#include "jerboa/v1/admin_service.grpc.pb.h"
#include "jerboa/v1/instance_service.grpc.pb.h"
#include "jerboa/v1/path_service.grpc.pb.h"
#include "service/rpc/transport.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

// A generated service with every method marked raw, as its WithRawMethod_* templates would one by
// one. Unlike a generic service, it is listed by reflection.
template <class Generated>
class Raw final : public Generated::Service, public RawService {
 public:
  Raw() {
    for (int i = 0; i < descriptor_->method_count(); ++i) this->MarkMethodRaw(i);
  }

  void AwaitCalls(ServerTransport& transport, grpc::ServerCompletionQueue* queue) {
    constexpr int kAwaitedAtOnce = 4;  // gRPC queues the calls that come faster.
    for (size_t m = 0; m < kMethods; ++m) {
      const auto method = static_cast<Method>(m);
      const auto* found = descriptor_->FindMethodByName(NameOf(method));
      if (found == nullptr) continue;
      const auto await = found->client_streaming() ? AwaitStreamCall : AwaitUnaryCall;
      for (int i = 0; i < kAwaitedAtOnce; ++i) {
        await({transport, method, *this, found->index(), queue});
      }
    }
  }

  void AwaitUnary(int index, grpc::ServerContext* context, grpc::ByteBuffer* request,
                  Responder* responder, grpc::ServerCompletionQueue* queue, void* tag) override {
    this->RequestAsyncUnary(index, context, request, responder, queue, queue, tag);
  }

  void AwaitStream(int index, grpc::ServerContext* context, RawService::Stream* stream,
                   grpc::ServerCompletionQueue* queue, void* tag) override {
    this->RequestAsyncBidiStreaming(index, context, stream, queue, queue, tag);
  }

 private:
  const google::protobuf::ServiceDescriptor* const descriptor_ =
      google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
          Generated::service_full_name());
};

void ConfigureLibraries() {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::health::v1::HealthCheckRequest::descriptor();  // Links what reflection describes it by.
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
#if GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR >= 65
  // These versions log through Abseil.
#else
  gpr_set_log_function([](gpr_log_func_args* args) {
    Log(args->severity == GPR_LOG_SEVERITY_ERROR ? LogLevel::kWarning : LogLevel::kInfo, "grpc",
        {{"message", args->message}});
  });
#endif
#if GOOGLE_PROTOBUF_VERSION < 4022000
  // It would complain of each bad string that a caller sends; the caller is told instead.
  google::protobuf::SetLogHandler(nullptr);
#endif
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Credentials(const RpcOptions& options) {
  if (options.tls_cert.empty() && options.tls_key.empty() && options.tls_client_ca.empty()) {
    return grpc::InsecureServerCredentials();
  }
  if (options.tls_cert.empty() || options.tls_key.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  const auto read_pem = [](const std::string& file, const char* label) {
    absl::StatusOr<std::string> text = ReadSecretFile(file);
    if (text.ok() && text->find(absl::StrCat(label, "-----")) == std::string::npos) {
      text = absl::InvalidArgumentError(absl::StrCat(file, " holds no ", label, " in PEM form"));
    }
    return text;
  };
  grpc::SslServerCredentialsOptions ssl;
  auto& pair = ssl.pem_key_cert_pairs.emplace_back();
  JERBOA_ASSIGN_OR_RETURN(pair.cert_chain, read_pem(options.tls_cert, "CERTIFICATE"));
  JERBOA_ASSIGN_OR_RETURN(pair.private_key, read_pem(options.tls_key, "PRIVATE KEY"));
  if (!options.tls_client_ca.empty()) {
    JERBOA_ASSIGN_OR_RETURN(ssl.pem_root_certs, read_pem(options.tls_client_ca, "CERTIFICATE"));
    ssl.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  return grpc::SslServerCredentials(ssl);
}

void SetLimits(const Service& service, grpc::ServerBuilder& builder) {
  size_t largest = 0;
  for (size_t m = 0; m < kMethods; ++m) {
    largest = std::max(largest, service.MaxRequestBytes(static_cast<Method>(m)));
  }
  builder.SetMaxReceiveMessageSize(static_cast<int>(std::min<size_t>(largest, INT_MAX)));
  // gRPC would expand a message before it looks at its size.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);

  // The threads are reflection's, the one synchronous service.
  constexpr size_t kLeastQuotaBytes = size_t{256} << 20;
  grpc::ResourceQuota quota;
  quota.Resize(std::max(service.options().max_buffer_bytes, kLeastQuotaBytes)).SetMaxThreads(64);
  builder.SetResourceQuota(quota);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 1);

  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Clients may ping as they like, and one that has vanished is noticed within 80 seconds.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 500);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
}

void Pump(grpc::ServerCompletionQueue& queue) {
  pthread_setname_np(pthread_self(), "io");
  void* tag = nullptr;
  bool ok = false;
  while (queue.Next(&tag, &ok)) static_cast<Completion*>(tag)->Complete(ok);
}

class QueueServer final : public RpcServer {
 public:
  QueueServer(const RpcOptions& options, bool loopback, Service& service)
      : options_(options), transport_{service, loopback || !options.tls_client_ca.empty()} {}

  absl::Status Listen(const std::string& address) {
    JERBOA_ASSIGN_OR_RETURN(const auto credentials, Credentials(options_));
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address, credentials, &port_);
    builder.RegisterService(&paths_).RegisterService(&instances_).RegisterService(&admin_);
    SetLimits(transport_.service, builder);
    const size_t threads = options_.io_threads > 0 ? options_.io_threads
                                                   : (transport_.service.options().workers + 3) / 4;
    for (size_t i = 0; i < threads; ++i) queues_.push_back(builder.AddCompletionQueue());
    server_ = builder.BuildAndStart();
    for (const auto& queue : queues_) threads_.emplace_back(Pump, std::ref(*queue));
    if (server_ == nullptr) {
      return absl::UnavailableError(absl::StrCat(
          "cannot listen on ", address, ": the port is in use or not ours to take",
          options_.tls_key.empty() ? "" : ", or the TLS key does not go with the certificate"));
    }
    for (const auto& queue : queues_) {
      paths_.AwaitCalls(transport_, queue.get());
      instances_.AwaitCalls(transport_, queue.get());
      admin_.AwaitCalls(transport_, queue.get());
    }
    for (const char* name :
         {v1::PathService::service_full_name(), v1::InstanceService::service_full_name(),
          v1::AdminService::service_full_name()}) {
      server_->GetHealthCheckService()->SetServingStatus(name, true);
    }
    return absl::OkStatus();
  }

  ~QueueServer() override {
    if (server_ != nullptr) Drain();
    for (const auto& queue : queues_) queue->Shutdown();
    for (std::thread& thread : threads_) thread.join();
  }

  int port() const override { return port_; }

 private:
  void Drain() {
    using std::chrono::milliseconds;
    server_->GetHealthCheckService()->Shutdown();
    DrainStreams(transport_);
    const std::future<void> shut = std::async(std::launch::async, [this] {
      server_->Shutdown(std::chrono::system_clock::now() +
                        milliseconds(std::lround(options_.drain_seconds * 1000)));
    });
    // This counts a cancelled call until its worker has finished it on one of the queues.
    while (transport_.calls > 0) std::this_thread::sleep_for(milliseconds(1));
    // gRPC would now wait for idle clients to say goodbye, which some do only seconds later.
    if (shut.wait_for(milliseconds(250)) == std::future_status::timeout) {
      grpc_server_cancel_all_calls(server_->c_server());
    }
  }

  const RpcOptions options_;
  ServerTransport transport_;
  Raw<v1::PathService> paths_;
  Raw<v1::InstanceService> instances_;
  Raw<v1::AdminService> admin_;
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues_;
  std::unique_ptr<grpc::Server> server_;
  std::vector<std::thread> threads_;
  int port_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(const std::string& address,
                                                            bool loopback,
                                                            const RpcOptions& options,
                                                            Service& service) {
  static std::once_flag configured;
  std::call_once(configured, ConfigureLibraries);
  auto server = std::make_unique<QueueServer>(options, loopback, service);
  JERBOA_RETURN_IF_ERROR(server->Listen(address));
  return server;
}

}  // namespace jerboa
