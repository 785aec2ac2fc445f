#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "client/client_options.h"
#include "jerboa/v1/admin_service.pb.h"

namespace jerboa {

// The server that a subcommand calls, and the flags that say how.
struct ServerConnection {
  std::string server = "127.0.0.1:50051";
  double timeout = 120;  // Seconds, for an admin call.
  std::string token_file;
  bool tls = false;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;

  // Adds --token-file and the flags of TLS.
  void AddFlags(Command& command);

  // Adds those, --server and --timeout.
  void AddAllFlags(Command& command);

  // With the address, the token and the keys filled in.
  absl::StatusOr<ClientOptions> Read() const;

  // OK if the standard health service says that the server is serving.
  absl::Status CheckHealth() const;

  absl::StatusOr<v1::ListMapsResponse> ListMaps() const;
  absl::StatusOr<v1::PutMapResponse> PutMap(const v1::PutMapRequest& request) const;
  absl::StatusOr<v1::DeleteMapResponse> DeleteMap(const std::string& map) const;
};

}  // namespace jerboa
