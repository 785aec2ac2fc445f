#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "service/api/service.h"

namespace jerboa {

struct RpcOptions {
  size_t io_threads = 0;      // 0 for one for every four workers.
  double drain_seconds = 10;  // How long calls in progress get to finish when the server stops.
  // PEM files. With `tls_client_ca`, a client needs a certificate that it signed.
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
};

// A Service on a gRPC port, with the standard health and reflection services. Its threads only
// move bytes between gRPC's completion queues and the Service.
class RpcServer {
 public:
  // `address` is numeric, with port 0 for a free one, or unix:PATH. `service` must outlive the
  // result.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(const std::string& address, bool loopback,
                                                          const RpcOptions& options,
                                                          Service& service);

  // Reports NOT_SERVING, takes no more calls, ends each stream once its batches are answered, and
  // cancels what is left after `drain_seconds`.
  virtual ~RpcServer() = default;

  virtual int port() const = 0;
};

}  // namespace jerboa
