#include "service/rpc/rpc_server.h"

#include <grpc/grpc.h>
#include <grpc/support/log.h>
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
#include "jerboa/v1/admin_service.grpc.pb.h"
#include "jerboa/v1/instance_service.grpc.pb.h"
#include "jerboa/v1/path_service.grpc.pb.h"
#include "service/rpc/credentials.h"
#include "service/rpc/reflection.h"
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

void SetLimits(Service& service, grpc::ServerBuilder& builder) {
  size_t largest = 0;
  for (size_t m = 0; m < kMethods; ++m) {
    largest = std::max(largest, service.MaxRequestBytes(static_cast<Method>(m)));
  }
  builder.SetMaxReceiveMessageSize(static_cast<int>(std::min<size_t>(largest, INT_MAX)));
  // gRPC receives a message whole, so only its quota keeps a large one from passing --max-memory by
  // much. Past the quota it resets any stream, not just the large one's, so the quota is as wide as
  // the room allows. A message is copied once, so half the room is as much as could be used.
  const size_t most = std::max(service.options().max_buffer_bytes, size_t{256} << 20);
  const size_t margin = std::max(service.options().max_memory_bytes / 8, size_t{24} << 20);
  const auto quota = std::make_shared<grpc::ResourceQuota>();
  quota->SetMaxThreads(64);  // Reflection's, the one synchronous service.
  service.OnRoom([=, size = size_t{0}](size_t room) mutable {
    const size_t wanted = std::min(most, margin + room / 2);
    if (std::exchange(size, wanted) != wanted) quota->Resize(wanted);
  });
  builder.SetResourceQuota(*quota);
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
    JERBOA_ASSIGN_OR_RETURN(credentials_, CredentialsFor(options_));
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address, credentials_, &port_);
    builder.RegisterService(&paths_).RegisterService(&instances_).RegisterService(&admin_);
    builder.RegisterService(reflection_.get());
    TakeOverDecompression(builder);
    SetLimits(transport_.service, builder);
    const size_t threads = options_.io_threads > 0 ? options_.io_threads
                                                   : (transport_.service.options().workers + 3) / 4;
    for (size_t i = 0; i < threads; ++i) queues_.push_back(builder.AddCompletionQueue());
    server_ = builder.BuildAndStart();
    for (const auto& queue : queues_) threads_.emplace_back(Pump, std::ref(*queue));
    if (server_ == nullptr) {
      return absl::UnavailableError(absl::StrCat(
          "cannot listen on ", address,
          address.starts_with("unix:") ? ": its folder is missing or not ours to write in"
                                       : ": the port is in use or not ours to take",
          options_.tls_key.empty() ? "" : ", or the TLS key does not go with the certificate"));
    }
    for (const auto& queue : queues_) {
      paths_.AwaitCalls(transport_, queue.get());
      instances_.AwaitCalls(transport_, queue.get());
      admin_.AwaitCalls(transport_, queue.get());
    }
    for (const std::string& name : names_) {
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
    const auto began = std::chrono::system_clock::now();
    const auto deadline = began + milliseconds(std::lround(options_.drain_seconds * 1000));

    // Shutdown gives CANCELLED to a call that crosses its GOAWAY. So until then calls are refused
    // here, and if those in progress end soon the connections are closed with none.
    const auto soon = std::min(deadline, began + milliseconds(200));
    while (transport_.accepted > 0 && std::chrono::system_clock::now() < soon) {
      std::this_thread::sleep_for(milliseconds(1));
    }
    const bool idle = transport_.accepted == 0;
    if (idle) std::this_thread::sleep_for(milliseconds(20));  // For the last replies to be read.
    const std::future<void> shut = std::async(std::launch::async, [&] {
      if (idle) grpc_server_cancel_all_calls(server_->c_server());
      server_->Shutdown(idle ? began : deadline);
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
  const std::vector<std::string> names_ = {v1::PathService::service_full_name(),
                                           v1::InstanceService::service_full_name(),
                                           v1::AdminService::service_full_name()};
  const std::unique_ptr<grpc::Service> reflection_ = MakeReflection(names_);
  std::shared_ptr<grpc::ServerCredentials> credentials_;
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
