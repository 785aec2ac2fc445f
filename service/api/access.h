#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

namespace jerboa {

// What a transport knows of who is calling.
struct Caller {
  std::string_view authorization;  // The header's value, such as "Bearer TOKEN".
  // It came through a listener that is on loopback, or that demands a client certificate.
  bool trusted = false;
};

// Who may call what. Any thread may call Check, and one at a time Read.
class Access {
 public:
  // Either file may be "" for no such token. Each holds one token, with or without blanks around.
  // Call Read before Check.
  Access(std::string token_file, std::string admin_token_file)
      : token_file_(std::move(token_file)), admin_token_file_(std::move(admin_token_file)) {}

  // Reads the files, and gives whether a token has changed. One that cannot be read stays as it
  // was.
  absl::StatusOr<bool> Read();

  // UNAUTHENTICATED for a missing or wrong token. PERMISSION_DENIED for an admin call with the
  // ordinary token, or from an untrusted caller while there is no admin token. The admin token is
  // good for every call.
  absl::Status Check(const Caller& caller, bool admin) const;

 private:
  // Only digests are kept and compared, so the time taken tells nothing, not even a length.
  using Digest = std::array<unsigned char, 32>;

  static Digest DigestOf(std::string_view token);
  static absl::StatusOr<std::optional<Digest>> ReadToken(const std::string& file);

  const std::string token_file_;
  const std::string admin_token_file_;
  mutable std::mutex mutex_;
  std::optional<Digest> token_;
  std::optional<Digest> admin_token_;
};

// All of a small file that a flag names, or an error that names the file and the cause.
absl::StatusOr<std::string> ReadSecretFile(const std::string& file);

// False for a pipe, such as a shell's <(...).
bool CanBeReadAgain(const std::string& file);

}  // namespace jerboa
