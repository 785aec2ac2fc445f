#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace jerboa {

// Where to listen.
struct Address {
  // Reads "HOST:PORT", with an IPv6 host in brackets. A name stands for one of its addresses, so
  // that a port in use on that address is an error however many others the name has.
  //
  // Or "unix:PATH", which counts as loopback. It is an error if a server answers there.
  static absl::StatusOr<Address> Resolve(const std::string& text);

  std::string ToString() const;

  std::string host;  // Numeric, with no brackets.
  int port = 0;
  std::string socket;  // The path, in place of those two.
  bool loopback = false;
};

}  // namespace jerboa
