// `maps list`, `maps put` and `maps delete`: the admin calls of a running server.

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <filesystem>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "jerboa/v1/admin_service.grpc.pb.h"
#include "maps/json_reader.h"
#include "maps/status_macros.h"
#include "service/convert/json.h"
#include "solvers/load/map_files.h"

namespace jerboa {
namespace {

struct AdminFlags {
  std::string server = "127.0.0.1:50051";
  bool tls = false;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  std::string token_file;
  double timeout = 120;
  bool json = false;
  std::string map;
  std::string file;
  std::string settings_file;
};

void AddConnectionFlags(Command& command, AdminFlags& flags) {
  command.Add("--json", flags.json, "Print the server's reply");
  command.Add("--server", flags.server, "The server to call")
      .Label("HOST:PORT")
      .Environment("JERBOA_SERVER");
  command.Add("--token-file", flags.token_file, "Holds the admin token").Label("FILE");
  command.Add("--tls", flags.tls, "Use TLS, trusting the system's authorities");
  command.Add("--tls-ca", flags.tls_ca, "Use TLS, trusting this authority").Label("PEM");
  Option cert = command.Add("--tls-cert", flags.tls_cert, "A client certificate").Label("PEM");
  Option key = command.Add("--tls-key", flags.tls_key, "Its private key").Label("PEM");
  cert.Needs(key.Needs(cert));
  command.Add("--timeout", flags.timeout, "Seconds to wait for the reply").Range(0.001, 86'400);
}

absl::StatusOr<std::string> ReadIfNamed(const std::string& file) {
  return file.empty() ? std::string() : ReadArgumentFile(file);
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(const AdminFlags& flags) {
  grpc::SslCredentialsOptions tls;
  JERBOA_ASSIGN_OR_RETURN(tls.pem_root_certs, ReadIfNamed(flags.tls_ca));
  JERBOA_ASSIGN_OR_RETURN(tls.pem_cert_chain, ReadIfNamed(flags.tls_cert));
  JERBOA_ASSIGN_OR_RETURN(tls.pem_private_key, ReadIfNamed(flags.tls_key));
  const bool secure = flags.tls || !flags.tls_ca.empty() || !flags.tls_cert.empty();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(
      flags.server, secure ? grpc::SslCredentials(tls) : grpc::InsecureChannelCredentials(),
      arguments);
}

// Makes one call, and prints its reply: as JSON if that was asked for, and otherwise by `print`.
template <class Request, class Response, class Print>
absl::Status CallAdmin(const AdminFlags& flags,
                       grpc::Status (v1::AdminService::Stub::*method)(grpc::ClientContext*,
                                                                      const Request&, Response*),
                       const Request& request, Print print) {
  JERBOA_ASSIGN_OR_RETURN(const auto channel, OpenChannel(flags));
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::milliseconds(static_cast<int64_t>(flags.timeout * 1000)));
  if (!flags.token_file.empty()) {
    JERBOA_ASSIGN_OR_RETURN(std::string token, ReadArgumentFile(flags.token_file));
    absl::StripAsciiWhitespace(&token);
    // gRPC aborts on a header that is not plain text.
    if (token.empty() || !std::ranges::all_of(token, absl::ascii_isprint)) {
      return absl::InvalidArgumentError(flags.token_file + ": a token is one line of ASCII");
    }
    context.AddMetadata("authorization", "Bearer " + token);
  }
  Response response;
  const grpc::Status status =
      (v1::AdminService::NewStub(channel).get()->*method)(&context, request, &response);
  if (!status.ok()) {
    const auto code = static_cast<absl::StatusCode>(status.error_code());
    return absl::Status(code, absl::StrCat(flags.server, ": ", absl::StatusCodeToString(code), ": ",
                                           status.error_message()));
  }
  if (flags.json) {
    std::cout << ToJson(response, /*with_defaults=*/true) << "\n";
  } else {
    print(response);
  }
  return absl::OkStatus();
}

void PrintListing(const v1::ListMapsResponse& response) {
  int width = 4;
  for (const v1::MapInfo& map : response.maps()) width = std::max<int>(width, map.name().size());
  constexpr char kRow[] = "%-*s  %-7s  %-16s  %9s  %s\n";
  std::cout << absl::StrFormat(kRow, width, "NAME", "KIND", "VERSION", "MEMORY", "INDEX");
  for (const v1::MapInfo& map : response.maps()) {
    const bool served = !map.map_version().empty();
    const std::string index = map.index_note().empty() ? "-" : map.index_note();
    std::cout << absl::StrFormat(kRow, width, map.name(),
                                 served ? NameOf(static_cast<MapKind>(map.kind())) : "-",
                                 served ? map.map_version() : "-", FormatBytes(map.bytes()),
                                 map.indexed() ? "ready" : index);
    if (!map.last_error().empty()) std::cout << "  error: " << map.last_error() << "\n";
    for (const std::string& warning : map.warnings()) std::cout << "  warning: " << warning << "\n";
  }
}

absl::Status PutMap(const AdminFlags& flags) {
  const std::string extension(MapExtension(flags.file));
  if (extension.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(flags.file, ": the name must end in ",
                                                   std::string(kMapExtensionList),
                                                   "; send a venue's folder as a .zip"));
  }
  const std::filesystem::path stem = MapStem(flags.file);
  std::string settings_file = flags.settings_file;
  std::error_code ignored;
  if (const auto beside = std::string(stem).append(kSettingsSuffix);
      settings_file.empty() && std::filesystem::exists(beside, ignored)) {
    settings_file = beside;
  }
  v1::PutMapRequest request;
  request.set_map(flags.map.empty() ? stem.filename().native() : flags.map);
  request.set_extension(extension.substr(1));
  JERBOA_ASSIGN_OR_RETURN(*request.mutable_content(), ReadArgumentFile(flags.file));
  JERBOA_ASSIGN_OR_RETURN(*request.mutable_settings(), ReadIfNamed(settings_file));
  // Protobuf could say no more of settings that are not UTF-8 than that the request is broken.
  JERBOA_RETURN_IF_ERROR(Json::ParseSettings(request.settings()).status());
  return CallAdmin(flags, &v1::AdminService::Stub::PutMap, request, [&](const auto& response) {
    for (const auto& warning : response.warnings()) std::cerr << "warning: " << warning << "\n";
    std::cout << request.map() << " is served as version " << response.map_version() << "\n";
  });
}

void DefineMapsList(Command& command) {
  auto& flags = command.Make<AdminFlags>();
  AddConnectionFlags(command, flags);
  command.OnRun([&flags] {
    return CallAdmin(flags, &v1::AdminService::Stub::ListMaps, v1::ListMapsRequest(), PrintListing);
  });
}

void DefineMapsPut(Command& command) {
  auto& flags = command.Make<AdminFlags>();
  command.Add("map_file", flags.file, "The map to send").Label("FILE").Required();
  command
      .Add("--name", flags.map, "What to call it; by default, the file's name less its extension")
      .Label("NAME");
  command.Add("--settings", flags.settings_file, "Send these instead of NAME.settings.json")
      .Label("FILE");
  AddConnectionFlags(command, flags);
  command.Footer("Tilesets that the map refers to must be in the server's folder already.");
  command.OnRun([&flags] { return PutMap(flags); });
}

void DefineMapsDelete(Command& command) {
  auto& flags = command.Make<AdminFlags>();
  command.Add("name", flags.map, "The map, as `maps list` shows it").Label("NAME").Required();
  AddConnectionFlags(command, flags);
  command.OnRun([&flags] {
    v1::DeleteMapRequest request;
    request.set_map(flags.map);
    return CallAdmin(flags, &v1::AdminService::Stub::DeleteMap, request,
                     [&](const auto&) { std::cout << flags.map << " is deleted\n"; });
  });
}

const Subcommand kMaps("maps", "Check map files, and manage the maps of a server");
const Subcommand kMapsList("maps list", "List a server's maps, with their errors", DefineMapsList);
const Subcommand kMapsPut("maps put", "Add or replace a map on a server", DefineMapsPut);
const Subcommand kMapsDelete("maps delete", "Remove a map from a server and from its folder",
                             DefineMapsDelete);

}  // namespace
}  // namespace jerboa
