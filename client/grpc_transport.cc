#include <grpcpp/alarm.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "client/transport.h"

namespace jerboa {
namespace {

using google::protobuf::MessageLite;

// A day is far from where the clocks' arithmetic would overflow.
constexpr std::chrono::hours kLongestWait{24};

const char* PathOf(Transport::Method method) {
  switch (method) {
    case Transport::Method::kBatch:
      return "/jerboa.v1.PathService/Batch";
    case Transport::Method::kSetInstance:
      return "/jerboa.v1.InstanceService/SetInstance";
    case Transport::Method::kUpdateInstance:
      return "/jerboa.v1.InstanceService/UpdateInstance";
    case Transport::Method::kDeleteInstance:
      return "/jerboa.v1.InstanceService/DeleteInstance";
  }
  return "";
}

gpr_timespec ToTimespec(ClientClock::time_point time) {
  const auto left = std::min<std::chrono::nanoseconds>(time - ClientClock::now(), kLongestWait);
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                      gpr_time_from_nanos(left.count(), GPR_TIMESPAN));
}

std::shared_ptr<grpc::Channel> OpenChannel(const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // A flow field can pass the default of 4 MiB.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // By default gRPC waits a second to reconnect, and then up to two minutes.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS,
                   static_cast<int>(std::max<int64_t>(options.max_backoff.count(), 100)));
  // By default it waits 20 s for a connection, which is what "backoff" means here, and 30 s between
  // look-ups of a name. A frozen server's system still accepts connections.
  const auto patience = static_cast<int>(options.patience.count());
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, patience);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 500);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 1000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, patience);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (!options.tls) {
    return grpc::CreateCustomChannel(options.address, grpc::InsecureChannelCredentials(),
                                     arguments);
  }
  const ClientTls& tls = *options.tls;
  if (!tls.server_name.empty()) arguments.SetSslTargetNameOverride(tls.server_name);
  return grpc::CreateCustomChannel(
      options.address,
      grpc::SslCredentials({tls.root_certificates, tls.private_key, tls.certificate_chain}),
      arguments);
}

class GrpcTransport final : public Transport {
 public:
  explicit GrpcTransport(const ClientOptions& options)
      : token_(options.token), stub_(OpenChannel(options)) {}

  ~GrpcTransport() override {
    for (Flight& flight : flights_) flight.context.TryCancel();
    queue_.Shutdown();
    void* tag = nullptr;
    bool ok = false;
    while (queue_.Next(&tag, &ok)) {
    }
  }

  void Start(Call call) override {
    Flight& flight = flights_.emplace_front();
    flight.place = flights_.begin();
    flight.done = std::move(call.done);
    flight.context.set_deadline(ToTimespec(call.deadline));
    // A header holds only printable ASCII, and a map's name need not.
    flight.context.AddMetadata("jerboa-route", absl::CHexEscape(call.route));
    if (!token_.empty()) flight.context.AddMetadata("authorization", "Bearer " + token_);
    flight.reader =
        stub_.PrepareUnaryCall(&flight.context, PathOf(call.method), *call.request, &queue_);
    flight.reader->StartCall();
    flight.reader->Finish(call.response, &flight.status, &flight);
  }

  void Poll(ClientClock::time_point until) override {
    void* tag = nullptr;
    bool ok = false;
    for (gpr_timespec deadline = ToTimespec(until);
         queue_.AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT;
         deadline = gpr_time_0(GPR_CLOCK_MONOTONIC)) {
      if (tag == &alarm_) {
        waking_ = false;
        continue;
      }
      Flight& flight = *static_cast<Flight*>(tag);
      flight.done(absl::Status(static_cast<absl::StatusCode>(flight.status.error_code()),
                               flight.status.error_message()));
      flights_.erase(flight.place);
    }
  }

  void Wake() override {
    if (!waking_.exchange(true)) alarm_.Set(&queue_, gpr_time_0(GPR_CLOCK_MONOTONIC), &alarm_);
  }

 private:
  struct Flight {
    std::function<void(const absl::Status&)> done;
    grpc::ClientContext context;
    grpc::Status status;
    std::unique_ptr<grpc::ClientAsyncResponseReader<MessageLite>> reader;
    std::list<Flight>::iterator place;
  };

  std::string token_;
  grpc::TemplatedGenericStub<MessageLite, MessageLite> stub_;
  grpc::CompletionQueue queue_;
  grpc::Alarm alarm_;
  std::atomic<bool> waking_ = false;  // An alarm may be set only once at a time.
  std::list<Flight> flights_;
};

absl::Status CheckOptions(const ClientOptions& options) {
  const auto refuse = [](const char* problem) { return absl::InvalidArgumentError(problem); };
  if (options.address.empty()) return refuse("the client needs a server's address");
  if (!std::all_of(options.token.begin(), options.token.end(), absl::ascii_isprint)) {
    return refuse("the token must be one line of printable ASCII");
  }
  if (options.deadline.count() <= 0) return refuse("the deadline must be above 0");
  if (options.min_backoff.count() <= 0 || options.max_backoff < options.min_backoff ||
      options.max_backoff > kLongestWait) {
    return refuse("back-off needs 0 < min_backoff <= max_backoff <= 24 hours");
  }
  if (options.patience.count() < 100 || options.patience > kLongestWait) {
    return refuse("patience must be from 100 ms to 24 hours");
  }
  if (options.max_batch == 0 || options.max_calls_per_route == 0 || options.max_pending == 0) {
    return refuse("max_batch, max_calls_per_route and max_pending must be above 0");
  }
  if (!options.tls) return absl::OkStatus();
  const ClientTls& tls = *options.tls;
  if (tls.certificate_chain.empty() != tls.private_key.empty()) {
    return refuse("a client certificate and its private key must be given together");
  }
  for (const std::string* pem :
       {&tls.root_certificates, &tls.certificate_chain, &tls.private_key}) {
    if (!pem->empty() && pem->find("-----BEGIN ") == std::string::npos) {
      return refuse("certificates and keys must be PEM text, not the names of files");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::Connect(const ClientOptions& options) {
  ClientOptions trimmed = options;
  absl::StripAsciiWhitespace(&trimmed.token);
  if (absl::Status status = CheckOptions(trimmed); !status.ok()) return status;
  return Transport::MakeClient(trimmed, std::make_unique<GrpcTransport>(trimmed));
}

}  // namespace jerboa
