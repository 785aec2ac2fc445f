#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace jerboa {

// What a transport knows of who is calling.
struct Caller {
  std::string_view authorization;  // The header's value, such as "Bearer TOKEN".
  // It came through a listener that is on loopback, or that demands a client certificate.
  bool trusted = false;
};

// Who may call what. Immutable.
class Access {
 public:
  // Either file may be "" for no such token. Each holds one token, with or without blanks around.
  static absl::StatusOr<Access> Load(const std::string& token_file,
                                     const std::string& admin_token_file);

  // UNAUTHENTICATED for a missing or wrong token. PERMISSION_DENIED for an admin call with the
  // ordinary token, or from an untrusted caller while there is no admin token. The admin token is
  // good for every call.
  absl::Status Check(const Caller& caller, bool admin) const;

 private:
  // Only digests are kept and compared, so the time taken tells nothing, not even a length.
  using Digest = std::array<unsigned char, 32>;

  static Digest DigestOf(std::string_view token);
  static absl::StatusOr<std::optional<Digest>> ReadToken(const std::string& file);

  std::optional<Digest> token_;
  std::optional<Digest> admin_token_;
};

// All of a small file that a flag names, or an error that names the file and the cause.
absl::StatusOr<std::string> ReadSecretFile(const std::string& file);

}  // namespace jerboa
