#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "service/api/service.h"
#include "service/rpc/rpc_server.h"

namespace jerboa {

class HttpServer;

struct ServerOptions {
  std::string listen = "127.0.0.1:50051";  // Port 0 takes a free one. Or unix:PATH.
  std::string http;                        // Empty for no HTTP port.
  ServiceOptions service;
  RpcOptions rpc;
};

// All that `jerboa serve` runs: a Service and its ports. Destroying it drains it.
class Server {
 public:
  // Returns once the maps are loaded and the ports are open.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  ~Server();

  // HOST:PORT, with the port that was taken. The second is empty if there is no HTTP port.
  const std::string& address() const { return address_; }
  const std::string& http_address() const { return http_address_; }

  const Service& service() const { return *service_; }

 private:
  Server();

  absl::Status ServeHttp(const std::string& where);

  std::string address_;
  std::string http_address_;
  std::atomic<bool> stopping_ = false;
  std::unique_ptr<Service> service_;
  std::unique_ptr<HttpServer> http_;
  std::unique_ptr<RpcServer> rpc_;
};

}  // namespace jerboa
