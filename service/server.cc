#include "service/server.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/address.h"
#include "service/http/http_server.h"
#include "service/telemetry/log.h"
#include "service/viewer/viewer.h"

namespace jerboa {

Server::Server() = default;

Server::~Server() { stopping_ = true; }

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  JERBOA_ASSIGN_OR_RETURN(Address address, Address::Resolve(options.listen));
  std::unique_ptr<Server> server(new Server);
  JERBOA_ASSIGN_OR_RETURN(server->service_, Service::Open(options.service));
  if (!options.http.empty()) JERBOA_RETURN_IF_ERROR(server->ServeHttp(options.http));
  JERBOA_ASSIGN_OR_RETURN(server->rpc_, RpcServer::Start(address.ToString(), address.loopback,
                                                         options.rpc, *server->service_));
  address.port = server->rpc_->port();
  server->address_ = address.ToString();

  const ServiceOptions& service = server->service_->options();
  if (!address.loopback && options.rpc.tls_client_ca.empty() && service.admin_token_file.empty()) {
    Log(LogLevel::kWarning, "admin_calls_off",
        {{"message", "off loopback they need --admin-token-file or --tls-client-ca"}});
  }
  const CatalogStats maps = server->service_->MapStats();
  Log(LogLevel::kInfo, "serving",
      {{"address", server->address_},
       {"workers", service.workers},
       {"max_memory", service.max_memory_bytes},
       {"maps", maps.maps},
       {"broken_maps", maps.broken_maps}});
  return server;
}

absl::Status Server::ServeHttp(const std::string& where) {
  JERBOA_ASSIGN_OR_RETURN(Address address, Address::Resolve(where));
  if (!address.socket.empty()) return absl::InvalidArgumentError("--http takes only HOST:PORT");
  HttpRoutes routes = ViewerRoutes(*service_, where);
  routes["GET /metrics"] = [this](const HttpRequest&) {
    return HttpResponse{service_->MetricsText(), "text/plain; version=0.0.4; charset=utf-8"};
  };
  routes["GET /healthz"] = [this](const HttpRequest&) {
    if (stopping_) return HttpResponse{.body = "stopping\n", .status = 503};
    const size_t missing =
        service_->options().catalog.strict ? service_->MapStats().missing_maps : 0;
    if (missing == 0) return HttpResponse{"ok\n"};
    return HttpResponse{.body = absl::StrCat(missing, " maps do not load\n"), .status = 503};
  };
  JERBOA_ASSIGN_OR_RETURN(
      http_, HttpServer::Start(address.host, address.port, address.loopback,
                               service_->options().max_request_bytes, std::move(routes)));
  address.port = http_->port();
  http_address_ = address.ToString();
  return absl::OkStatus();
}

}  // namespace jerboa
