#include "service/rpc/credentials.h"

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>

#include <array>
#include <mutex>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/api/access.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

// gRPC's own watcher of files refuses every connection while a key and its certificate disagree,
// as they do halfway through a renewal.
class RenewedCredentials final : public grpc::ServerCredentials {
 public:
  explicit RenewedCredentials(const RpcOptions& options)
      : files_{options.tls_cert, options.tls_key, options.tls_client_ca} {}

  // Whether the files hold something new.
  absl::StatusOr<bool> Read() {
    Pems pems = pems_;
    for (size_t i = 0; i < pems.size(); ++i) {
      if (files_[i].empty() || (!pems[i].empty() && !CanBeReadAgain(files_[i]))) continue;
      const char* const label = i == kKey ? "PRIVATE KEY" : "CERTIFICATE";
      JERBOA_ASSIGN_OR_RETURN(pems[i], ReadSecretFile(files_[i]));
      if (!absl::StrContains(pems[i], absl::StrCat(label, "-----"))) {
        return absl::InvalidArgumentError(
            absl::StrCat(files_[i], " holds no ", label, " in PEM form"));
      }
    }
    return std::exchange(pems_, pems) != pems;
  }

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {}

 private:
  enum { kCertificate, kKey, kClientAuthority };
  using Pems = std::array<std::string, 3>;

  int AddPortToServer(const std::string& address, grpc_server* server) override {
    const auto clients = files_[kClientAuthority].empty()
                             ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                             : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
    const auto fetch = [](void* self, grpc_ssl_server_certificate_config** config) {
      return static_cast<RenewedCredentials*>(self)->Fetch(config);
    };
    grpc_server_credentials* const credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(clients, fetch, this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  grpc_ssl_certificate_config_reload_status Fetch(grpc_ssl_server_certificate_config** config) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(started_, true)) {
      const absl::StatusOr<bool> renewed = Read();
      if (std::exchange(status_, renewed.status()) != renewed.status() && !renewed.ok()) {
        Log(LogLevel::kError, "secrets_failed", {{"message", std::string(status_.message())}});
      }
      if (!renewed.value_or(false)) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
      Log(LogLevel::kInfo, "secrets_reloaded", {{"what", "certificates"}});
    }
    const grpc_ssl_pem_key_cert_pair pair = {pems_[kKey].c_str(), pems_[kCertificate].c_str()};
    // gRPC insists on an authority, even where it asks clients for no certificate.
    const std::string& authority =
        pems_[files_[kClientAuthority].empty() ? kCertificate : kClientAuthority];
    *config = grpc_ssl_server_certificate_config_create(authority.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const Pems files_;
  std::mutex mutex_;
  Pems pems_;
  absl::Status status_;
  bool started_ = false;
};

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(const RpcOptions& options) {
  if (options.tls_cert.empty() && options.tls_key.empty() && options.tls_client_ca.empty()) {
    return grpc::InsecureServerCredentials();
  }
  if (options.tls_cert.empty() || options.tls_key.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  auto credentials = std::make_shared<RenewedCredentials>(options);
  JERBOA_RETURN_IF_ERROR(credentials->Read().status());
  return credentials;
}

}  // namespace jerboa
