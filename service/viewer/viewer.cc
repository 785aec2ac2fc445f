#include "service/viewer/viewer.h"

#include <arpa/inet.h>

#include <map>
#include <string>

#include "absl/strings/ascii.h"
#include "base/status_macros.h"
#include "service/api/backend.h"
#include "service/viewer/calls.h"

namespace jerboa {
namespace {

constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

// "[::1]:80" gives "::1", and "LocalHost" gives "localhost".
std::string HostOf(std::string_view address) {
  const std::string_view host = address.starts_with('[') ? address.substr(1, address.find(']') - 1)
                                                         : address.substr(0, address.find(':'));
  return absl::AsciiStrToLower(std::string(host));
}

// Any site can point a name of its own at this server, and is then the page's origin. It cannot do
// that with a number. The port is not compared, so that a tunnel works.
bool IsOurHost(const std::string& host, const std::string& own_host, bool loopback) {
  if (host == own_host || host == "localhost") return true;
  in6_addr ignored{};
  if (inet_pton(AF_INET, host.c_str(), &ignored) == 1) return !loopback || host.starts_with("127.");
  return inet_pton(AF_INET6, host.c_str(), &ignored) == 1 && (!loopback || host == "::1");
}

absl::Status CheckSender(const HttpRequest& request, const std::string& own_host) {
  const std::string host = request.header("Host");
  if (!IsOurHost(HostOf(host), own_host, request.caller.trusted)) {
    return absl::PermissionDeniedError(
        "the viewer answers only at localhost, at its IP address or at the name given to --http");
  }
  const std::string origin = request.header("Origin");
  if (!origin.empty() && origin != "http://" + host && origin != "https://" + host) {
    return absl::PermissionDeniedError("the viewer refuses requests from other origins");
  }
  return absl::OkStatus();
}

int HttpStatusOf(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kFailedPrecondition:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kDeadlineExceeded:
      return 504;
    default:
      return 500;
  }
}

HttpResponse Respond(absl::StatusOr<std::string> body, const char* type) {
  HttpResponse response{.headers = {{"Content-Security-Policy", kContentPolicy},
                                    {"Cross-Origin-Resource-Policy", "same-origin"},
                                    {"Cache-Control", "no-store"}}};
  if (body.ok()) {
    response.body = *std::move(body);
    response.content_type = type;
  } else {
    response.body = MessageOf(body.status()) + "\n";
    response.status = HttpStatusOf(body.status().code());
  }
  return response;
}

const char* MediaTypeOf(const std::string& name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

}  // namespace

HttpRoutes ViewerRoutes(Service& service, std::string_view address) {
  const std::map<std::string, std::string_view> files = {
#include "page_files.inc"
  };
  const std::string own_host = HostOf(address);
  HttpRoutes routes;
  // The files hold nothing of the maps, and it is the page that asks for the token.
  for (const auto& file : files) {
    const std::string path = file.first == "index.html" ? "/" : "/viewer/" + file.first;
    routes["GET " + path] = [file, own_host](const HttpRequest& request) {
      const absl::Status sender = CheckSender(request, own_host);
      return sender.ok() ? Respond(std::string(file.second), MediaTypeOf(file.first))
                         : Respond(sender, "");
    };
  }
  for (const viewer::PageCall& call : viewer::Calls()) {
    routes[std::string("POST /viewer/") + call.name] = [&service, call,
                                                        own_host](const HttpRequest& request) {
      const auto answer = [&]() -> absl::StatusOr<std::string> {
        JERBOA_RETURN_IF_ERROR(CheckSender(request, own_host));
        JERBOA_RETURN_IF_ERROR(service.access().Check(request.caller, /*admin=*/true));
        return call.answer(service, request.caller, request.body);
      };
      // Called JSON, megabytes of cells would wait for the library's slowest compression.
      return Respond(Guarded(answer), "application/octet-stream");
    };
  }
  return routes;
}

}  // namespace jerboa
