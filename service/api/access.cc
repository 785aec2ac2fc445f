#include "service/api/access.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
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
  std::string content(kMaxBytes + 1, '\0');
  in.read(content.data(), static_cast<std::streamsize>(content.size()));
  if (in.good()) return absl::InvalidArgumentError(absl::StrCat(file, " is larger than 1 MB"));
  if (!in.eof()) {
    return absl::NotFoundError(absl::StrCat("cannot read ", file, ": ", std::strerror(errno)));
  }
  return content.substr(0, in.gcount());
}

absl::StatusOr<Access> Access::Load(const std::string& token_file,
                                    const std::string& admin_token_file) {
  Access access;
  JERBOA_ASSIGN_OR_RETURN(access.token_, ReadToken(token_file));
  JERBOA_ASSIGN_OR_RETURN(access.admin_token_, ReadToken(admin_token_file));
  return access;
}

absl::Status Access::Check(const Caller& caller, bool admin) const {
  if (admin && !admin_token_ && !caller.trusted) {
    return absl::PermissionDeniedError(
        "admin calls are off on an address other than loopback until the server is given "
        "--admin-token-file or --tls-client-ca");
  }
  const bool needs_admin_token = admin && admin_token_;
  if (!needs_admin_token && !token_) return absl::OkStatus();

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
