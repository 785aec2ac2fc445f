#include "service/api/crowds.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/api/wire.h"
#include "service/convert/convert.h"
#include "service/state/quoted.h"

namespace jerboa {

absl::Status Crowds::Add(std::string_view message) {
  v1::Crowd crowd;
  JERBOA_RETURN_IF_ERROR(ParseRequest(message, crowd));
  const auto [entry, is_new] = by_id_.try_emplace(crowd.id(), FromProto(crowd));
  if (!is_new) entry->second = absl::InvalidArgumentError("the batch has several of this id");
  return absl::OkStatus();
}

absl::StatusOr<const Crowd*> Crowds::Find(const std::string& id) const {
  if (id.empty()) return nullptr;
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) {
    return absl::NotFoundError(
        absl::StrCat("no crowd named ", Quoted(id), "; send it in the query's own batch"));
  }
  if (found->second.ok()) return &*found->second;
  return absl::InvalidArgumentError(
      absl::StrCat("crowd ", Quoted(id), ": ", found->second.status().message()));
}

}  // namespace jerboa
