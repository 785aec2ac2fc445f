#include "cli/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/local_map.h"
#include "jerboa/v1/admin_service.grpc.pb.h"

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

template <class Request, class Response>
absl::StatusOr<Response> CallAdmin(
    const ServerConnection& connection,
    grpc::Status (v1::AdminService::Stub::*method)(grpc::ClientContext*, const Request&, Response*),
    const Request& request) {
  JERBOA_ASSIGN_OR_RETURN(const ClientOptions options, connection.Read());
  const auto stub = v1::AdminService::NewStub(OpenAdminChannel(options));
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::milliseconds(static_cast<int64_t>(connection.timeout * 1000)));
  if (!options.token.empty()) context.AddMetadata("authorization", "Bearer " + options.token);
  Response response;
  const grpc::Status status = (stub.get()->*method)(&context, request, &response);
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

absl::StatusOr<v1::ListMapsResponse> ServerConnection::ListMaps() const {
  return CallAdmin(*this, &v1::AdminService::Stub::ListMaps, v1::ListMapsRequest());
}

absl::StatusOr<v1::PutMapResponse> ServerConnection::PutMap(
    const v1::PutMapRequest& request) const {
  return CallAdmin(*this, &v1::AdminService::Stub::PutMap, request);
}

absl::StatusOr<v1::DeleteMapResponse> ServerConnection::DeleteMap(const std::string& map) const {
  v1::DeleteMapRequest request;
  request.set_map(map);
  return CallAdmin(*this, &v1::AdminService::Stub::DeleteMap, request);
}

}  // namespace jerboa
