#include "cli/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <future>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/local_map.h"
#include "grpc/health/v1/health.pb.h"

namespace jerboa {
namespace {

std::shared_ptr<grpc::Channel> OpenAdminChannel(const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto& tls = options.tls;
  return grpc::CreateCustomChannel(
      options.address,
      tls ? grpc::SslCredentials({tls->root_certificates, tls->private_key, tls->certificate_chain})
          : grpc::InsecureChannelCredentials(),
      arguments);
}

// `path` is "/SERVICE/METHOD".
template <class Response>
absl::StatusOr<Response> CallServer(const ServerConnection& connection, const char* path,
                                    const google::protobuf::MessageLite& request) {
  JERBOA_ASSIGN_OR_RETURN(const ClientOptions options, connection.Read());
  grpc::TemplatedGenericStub<google::protobuf::MessageLite, google::protobuf::MessageLite> stub(
      OpenAdminChannel(options));
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::milliseconds(static_cast<int64_t>(connection.timeout * 1000)));
  if (!options.token.empty()) context.AddMetadata("authorization", "Bearer " + options.token);
  Response response;
  std::promise<grpc::Status> ended;
  stub.UnaryCall(&context, path, {}, &request, &response,
                 [&](const grpc::Status& result) { ended.set_value(result); });
  const grpc::Status status = ended.get_future().get();
  if (status.ok()) return response;
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  return absl::Status(code, absl::StrCat(options.address, ": ", absl::StatusCodeToString(code),
                                         ": ", status.error_message()));
}

}  // namespace

void ServerConnection::AddFlags(Command& command) {
  command.Add("--token-file", token_file, "Holds the bearer token").Label("FILE");
  command.Add("--tls", tls, "Use TLS, trusting the system's authorities");
  command.Add("--tls-ca", tls_ca, "Use TLS, trusting this authority").Label("PEM");
  Option cert = command.Add("--tls-cert", tls_cert, "A client certificate").Label("PEM");
  Option key = command.Add("--tls-key", tls_key, "Its private key").Label("PEM");
  cert.Needs(key.Needs(cert));
}

void ServerConnection::AddAllFlags(Command& command) {
  command.Add("--server", server, "The server to call. Or unix:PATH")
      .Label("HOST:PORT")
      .Environment("JERBOA_SERVER");
  AddFlags(command);
  command.Add("--timeout", timeout, "Seconds to wait for the reply").Range(0.001, 86'400);
}

absl::StatusOr<ClientOptions> ServerConnection::Read() const {
  ClientOptions options{.address = server};
  if (tls || !tls_ca.empty() || !tls_cert.empty()) {
    ClientTls& keys = options.tls.emplace();
    JERBOA_ASSIGN_OR_RETURN(keys.root_certificates, ReadIfNamed(tls_ca));
    JERBOA_ASSIGN_OR_RETURN(keys.certificate_chain, ReadIfNamed(tls_cert));
    JERBOA_ASSIGN_OR_RETURN(keys.private_key, ReadIfNamed(tls_key));
  }
  if (token_file.empty()) return options;
  JERBOA_ASSIGN_OR_RETURN(options.token, ReadArgumentFile(token_file));
  absl::StripAsciiWhitespace(&options.token);
  // gRPC aborts on a header that is not plain text.
  if (options.token.empty() || !std::ranges::all_of(options.token, absl::ascii_isprint)) {
    return absl::InvalidArgumentError(token_file + ": a token is one line of ASCII");
  }
  return options;
}

absl::Status ServerConnection::CheckHealth() const {
  using Response = grpc::health::v1::HealthCheckResponse;
  JERBOA_ASSIGN_OR_RETURN(const Response response,
                          CallServer<Response>(*this, "/grpc.health.v1.Health/Check",
                                               grpc::health::v1::HealthCheckRequest()));
  if (response.status() == Response::SERVING) return absl::OkStatus();
  return absl::UnavailableError(server + ": " + Response::ServingStatus_Name(response.status()));
}

absl::StatusOr<v1::ListMapsResponse> ServerConnection::ListMaps() const {
  return CallServer<v1::ListMapsResponse>(*this, "/jerboa.v1.AdminService/ListMaps",
                                          v1::ListMapsRequest());
}

absl::StatusOr<v1::PutMapResponse> ServerConnection::PutMap(
    const v1::PutMapRequest& request) const {
  return CallServer<v1::PutMapResponse>(*this, "/jerboa.v1.AdminService/PutMap", request);
}

absl::StatusOr<v1::DeleteMapResponse> ServerConnection::DeleteMap(const std::string& map) const {
  v1::DeleteMapRequest request;
  request.set_map(map);
  return CallServer<v1::DeleteMapResponse>(*this, "/jerboa.v1.AdminService/DeleteMap", request);
}

}  // namespace jerboa
