#pragma once

#include <cstddef>
#include <exception>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

// How whoever starts long work, such as a load or a patch, keeps a say in it. The work passes
// checkpoints: every millisecond or so, and before it takes much memory. At each, the supervisors
// of its thread may end it. With no supervisor a checkpoint does nothing, so a program that embeds
// the solvers never meets one.

namespace jerboa {

// Is told how many bytes the work is about to take. An error ends the work, and is its result.
using Supervisor = absl::FunctionRef<absl::Status(size_t bytes)>;

namespace internal {

struct Supervision {
  explicit Supervision(Supervisor supervisor) : ask(supervisor) { innermost = this; }
  Supervision(const Supervision&) = delete;
  ~Supervision() { innermost = outer; }

  static inline thread_local const Supervision* innermost = nullptr;
  const Supervisor ask;
  const Supervision* const outer = innermost;
};

}  // namespace internal

// What a checkpoint throws. Catch it only to save work, and throw it on.
struct WorkEnded : std::exception {
  explicit WorkEnded(absl::Status why) : status(std::move(why)) {}
  absl::Status status;
};

// Runs `work`, which gives a Status or a StatusOr, under `supervisor` and those already there.
template <class Work>
auto Supervised(Supervisor supervisor, Work work) -> decltype(work()) {
  const internal::Supervision supervision(supervisor);
  try {
    return work();
  } catch (const WorkEnded& ended) {
    return ended.status;
  }
}

inline bool IsSupervised() { return internal::Supervision::innermost != nullptr; }

// Runs `work` under no supervisor.
template <class Work>
auto Unsupervised(Work work) {
  const auto* const supervision = std::exchange(internal::Supervision::innermost, nullptr);
  const absl::Cleanup restore = [supervision] { internal::Supervision::innermost = supervision; };
  return work();
}

// Unwinds to the nearest Supervised if the work is to end. A supervisor may run other work
// meanwhile, so hold no lock here.
void Checkpoint(size_t bytes = 0);

// The same without unwinding, for a library's callback.
absl::Status AskSupervisors(size_t bytes = 0);

// Grows a vector or a string that may be long, passing checkpoints.
template <class List>
void ResizeInSteps(List& values, size_t size, typename List::value_type fill = {}) {
  constexpr size_t kStep = 1 << 18;
  if (size > kStep) Checkpoint(size * sizeof(fill));
  values.reserve(size);
  for (; values.size() + kStep < size; Checkpoint()) values.resize(values.size() + kStep, fill);
  values.resize(size, fill);
}

// Before adding up to `more` to a vector that may become large.
template <class T>
void CheckpointIfFull(const std::vector<T>& values, size_t more = 1) {
  if (values.size() + more > values.capacity()) Checkpoint(2 * values.size() * sizeof(T));
}

}  // namespace jerboa
