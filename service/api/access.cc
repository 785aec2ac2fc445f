#include "service/api/access.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"

namespace jerboa {

absl::StatusOr<std::string> ReadSecretFile(const std::string& file) {
  constexpr size_t kMaxBytes = size_t{1} << 20;
  std::ifstream in(file, std::ios::binary);
  std::string content;
  for (std::array<char, 4096> part; in.good() && content.size() <= kMaxBytes;) {
    content.append(part.data(), in.read(part.data(), part.size()).gcount());
  }
  if (content.size() > kMaxBytes)
    return absl::InvalidArgumentError(absl::StrCat(file, " is larger than 1 MB"));
  if (!in.eof()) {
    return absl::NotFoundError(absl::StrCat("cannot read ", file, ": ", std::strerror(errno)));
  }
  return content;
}

bool CanBeReadAgain(const std::string& file) {
  std::error_code ignored;
  return !std::filesystem::is_other(file, ignored);
}

absl::StatusOr<bool> Access::Read() {
  const auto read = [](const std::string& file, const std::optional<Digest>& held) {
    return held && !CanBeReadAgain(file) ? held : ReadToken(file);
  };
  const auto token = read(token_file_, token_);
  const auto admin_token = read(admin_token_file_, admin_token_);
  const std::lock_guard lock(mutex_);
  const std::pair before(token_, admin_token_);
  if (token.ok()) token_ = *token;
  if (admin_token.ok()) admin_token_ = *admin_token;
  JERBOA_RETURN_IF_ERROR(token.status());
  JERBOA_RETURN_IF_ERROR(admin_token.status());
  return before != std::pair(token_, admin_token_);
}

absl::Status Access::Check(const Caller& caller, bool admin) const {
  if (admin && admin_token_file_.empty() && !caller.trusted) {
    return absl::PermissionDeniedError(
        "admin calls are off on an address other than loopback until the server is given "
        "--admin-token-file or --tls-client-ca");
  }
  const bool needs_admin_token = admin && !admin_token_file_.empty();
  if (!needs_admin_token && token_file_.empty()) return absl::OkStatus();

  constexpr absl::string_view kScheme = "bearer ";
  const absl::string_view header(caller.authorization.data(), caller.authorization.size());
  if (!absl::StartsWithIgnoreCase(header, kScheme)) {
    return absl::UnauthenticatedError("this call needs the header `authorization: Bearer TOKEN`");
  }
  const absl::string_view token = absl::StripAsciiWhitespace(header.substr(kScheme.size()));
  const Digest given = DigestOf({token.data(), token.size()});
  const auto matches = [&](const std::optional<Digest>& known) {
    return known && CRYPTO_memcmp(known->data(), given.data(), given.size()) == 0;
  };
  const std::lock_guard lock(mutex_);
  if (matches(admin_token_)) return absl::OkStatus();
  if (!matches(token_)) return absl::UnauthenticatedError("the bearer token is wrong");
  if (needs_admin_token) return absl::PermissionDeniedError("this call needs the admin token");
  return absl::OkStatus();
}

Access::Digest Access::DigestOf(std::string_view token) {
  Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

absl::StatusOr<std::optional<Access::Digest>> Access::ReadToken(const std::string& file) {
  if (file.empty()) return std::optional<Digest>();
  JERBOA_ASSIGN_OR_RETURN(const std::string text, ReadSecretFile(file));
  const absl::string_view token =
      absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xEF\xBB\xBF"));
  if (token.empty() || !std::all_of(token.begin(), token.end(), absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(absl::StrCat(
        file, " must hold one token of printable ASCII with no blanks in it, saved as UTF-8"));
  }
  return std::optional(DigestOf({token.data(), token.size()}));
}

}  // namespace jerboa
