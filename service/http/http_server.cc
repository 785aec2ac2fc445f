#include "service/http/http_server.h"

#include <httplib.h>

#include <thread>

#include "absl/strings/str_cat.h"

namespace jerboa {
namespace {

constexpr size_t kHttpThreads = 6;  // As many as the connections that a browser opens.

class LibraryServer final : public HttpServer {
 public:
  LibraryServer(bool loopback, size_t max_body_bytes, HttpRoutes routes)
      : loopback_(loopback), routes_(std::move(routes)) {
    server_.new_task_queue = [] { return new httplib::ThreadPool(kHttpThreads); };
    // The library's default is SO_REUSEPORT, which would share a port that is in use.
    server_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    });
    server_.set_keep_alive_max_count(1);  // An open connection holds a thread.
    server_.set_keep_alive_timeout(1);
    server_.set_tcp_nodelay(true);
    server_.set_payload_max_length(max_body_bytes);
    server_.set_default_headers({{"X-Content-Type-Options", "nosniff"}});
    server_.set_pre_routing_handler([this](const auto& request, auto& response) {
      using Result = httplib::Server::HandlerResponse;
      return Refuse(request, response) ? Result::Handled : Result::Unhandled;
    });
    const auto handle = [this](const httplib::Request& request, httplib::Response& response) {
      Handle(request, response);
    };
    server_.Get(".*", handle).Post(".*", handle);
  }

  ~LibraryServer() override {
    server_.stop();
    if (thread_.joinable()) thread_.join();
  }

  bool Listen(const std::string& host, int port) {
    port_ = port == 0                          ? server_.bind_to_any_port(host)
            : server_.bind_to_port(host, port) ? port
                                               : -1;
    if (port_ < 0) return false;
    thread_ = std::thread([this] {
      server_.listen_after_bind();
      ended_ = true;
    });
    // Until then, stop() would do nothing.
    while (!server_.is_running() && !ended_) std::this_thread::yield();
    return true;
  }

  int port() const override { return port_; }

 private:
  static std::string RouteOf(const httplib::Request& request) {
    return absl::StrCat(request.method == "HEAD" ? "GET" : request.method, " ", request.path);
  }

  static void Send(const HttpResponse& reply, httplib::Response& response) {
    response.status = reply.status;
    for (const auto& [name, value] : reply.headers) response.set_header(name, value);
    response.set_content(reply.body, reply.content_type);
  }

  // Runs before the body is read. The library bounds only a plain body of a stated length.
  bool Refuse(const httplib::Request& request, httplib::Response& response) const {
    if (!routes_.contains(RouteOf(request))) {
      Send({.body = "no such page\n", .status = 404}, response);
      return true;
    }
    if (request.method == "POST" &&
        (!request.has_header("Content-Length") || request.has_header("Transfer-Encoding") ||
         request.has_header("Content-Encoding"))) {
      Send({.body = "send a plain body with a Content-Length\n", .status = 411}, response);
      return true;
    }
    return false;
  }

  void Handle(const httplib::Request& request, httplib::Response& response) const {
    const std::string authorization = request.get_header_value("Authorization");
    Send(routes_.at(RouteOf(request))(
             {{authorization, loopback_},
              request.body,
              [&](const std::string& name) { return request.get_header_value(name); },
              [&](const std::string& name) { return request.get_param_value(name); }}),
         response);
  }

  const bool loopback_;
  const HttpRoutes routes_;
  httplib::Server server_;
  std::thread thread_;
  std::atomic<bool> ended_ = false;
  int port_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const std::string& host, int port,
                                                              bool loopback, size_t max_body_bytes,
                                                              HttpRoutes routes) {
  auto server = std::make_unique<LibraryServer>(loopback, max_body_bytes, std::move(routes));
  if (server->Listen(host, port)) return server;
  return absl::UnavailableError(absl::StrCat("cannot serve HTTP on port ", port, " of ", host,
                                             ": the port is in use or not ours to take"));
}

}  // namespace jerboa
