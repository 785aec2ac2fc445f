#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>

#include "absl/status/statusor.h"
#include "service/rpc/rpc_server.h"

namespace jerboa {

// Plain text, or TLS from the options' files. Those are read again for each new connection, and if
// they cannot be used the last that could still are. The result must outlive its server.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(const RpcOptions& options);

}  // namespace jerboa
