#include "service/address.h"

#include <netdb.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace jerboa {
namespace {

absl::StatusOr<Address> ResolveSocket(const std::string& path) {
  sockaddr_un name{.sun_family = AF_UNIX};
  // gRPC reads the path as a URI's.
  if (path.empty() || path.size() >= sizeof(name.sun_path) ||
      path.find_first_of("%?#") != std::string::npos) {
    return absl::InvalidArgumentError(absl::StrCat(
        "a socket's path has 1 to ", sizeof(name.sun_path) - 1, " bytes, and none of % ? #"));
  }
  const auto refuse = [&](const char* why) {
    return absl::UnavailableError(absl::StrCat("cannot listen on unix:", path, ": ", why));
  };
  std::error_code missing;
  if (std::filesystem::exists(path, missing) && !std::filesystem::is_socket(path, missing))
    return refuse("a file is there that is no socket");
  // gRPC replaces any socket, even one in use.
  path.copy(name.sun_path, path.size());
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const bool in_use = connect(probe, reinterpret_cast<const sockaddr*>(&name), sizeof(name)) == 0 ||
                      errno == EAGAIN;
  close(probe);
  if (in_use) return refuse("another server is listening there");
  return Address{.socket = path, .loopback = true};
}

}  // namespace

absl::StatusOr<Address> Address::Resolve(const std::string& text) {
  if (absl::string_view path = text;
      absl::ConsumePrefix(&path, "unix://") || absl::ConsumePrefix(&path, "unix:"))
    return ResolveSocket(std::string(path));
  Address address;
  const size_t colon = text.rfind(':');
  if (colon == std::string::npos || colon == 0 ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return absl::InvalidArgumentError(absl::StrCat(
        "\"", text,
        "\" is not HOST:PORT, such as 127.0.0.1:50051, 0.0.0.0:50051 or [::1]:0, nor unix:PATH"));
  }
  std::string host = text.substr(0, colon);
  if (host.front() == '[' && host.back() == ']') host = host.substr(1, host.size() - 2);

  addrinfo* found = nullptr;
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &found); error != 0) {
    return absl::InvalidArgumentError(absl::StrCat("host \"", host, "\": ", gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  const addrinfo* chosen = found;
  while (chosen != nullptr && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
  if (chosen == nullptr) chosen = found;

  std::array<char, NI_MAXHOST> numeric{};
  getnameinfo(chosen->ai_addr, chosen->ai_addrlen, numeric.data(), numeric.size(), nullptr, 0,
              NI_NUMERICHOST);
  address.host = numeric.data();
  address.loopback = address.host.starts_with("127.") || address.host == "::1";
  return address;
}

std::string Address::ToString() const {
  if (!socket.empty()) return "unix:" + socket;
  const bool ipv6 = host.find(':') != std::string::npos;
  return absl::StrCat(ipv6 ? "[" : "", host, ipv6 ? "]:" : ":", port);
}

}  // namespace jerboa
