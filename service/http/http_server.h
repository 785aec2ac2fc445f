#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/api/access.h"

namespace jerboa {

// Valid while its handler runs.
struct HttpRequest {
  Caller caller;  // To pass to the Service, which checks it.
  std::string_view body;
  // Each gives "" for one that is absent. A header's name may be in any case.
  std::function<std::string(const std::string& name)> header;
  std::function<std::string(const std::string& name)> parameter;
};

struct HttpResponse {
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  int status = 200;
  std::map<std::string, std::string> headers;
};

// Handlers by method and exact path, such as "GET /metrics" or "POST /api/path". Several may run
// at once, and they may block.
using HttpRoutes = std::map<std::string, std::function<HttpResponse(const HttpRequest&)>>;

// The plain HTTP port, on a few threads of its own.
class HttpServer {
 public:
  // `host` is numeric, and `port` 0 for a free one. Callers are trusted if `loopback`.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const std::string& host, int port,
                                                           bool loopback, size_t max_body_bytes,
                                                           HttpRoutes routes);

  // Waits for the handlers that are running.
  virtual ~HttpServer() = default;

  virtual int port() const = 0;
};

}  // namespace jerboa
