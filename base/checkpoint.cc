#include "base/checkpoint.h"

#include "base/status_macros.h"

namespace jerboa {

absl::Status AskSupervisors(size_t bytes) {
  // What a supervisor runs is not under it.
  return Unsupervised([bytes, each = internal::Supervision::innermost]() mutable {
    for (; each != nullptr; each = each->outer) JERBOA_RETURN_IF_ERROR(each->ask(bytes));
    return absl::OkStatus();
  });
}

void Checkpoint(size_t bytes) {
  if (absl::Status status = AskSupervisors(bytes); !status.ok()) {
    throw WorkEnded(std::move(status));
  }
}

}  // namespace jerboa
