#include "service/api/memory_guard.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/catalog/catalog.h"
#include "service/telemetry/allocator.h"

namespace jerboa {
namespace {

// Work asks once for each so many bytes, so a door never does.
constexpr size_t kUnaskedBytes = size_t{1} << 20;

}  // namespace

MemoryGuard::Job::Job(MemoryGuard& guard) : guard_(guard), reported_(BytesAllocatedByThread()) {}

MemoryGuard::Job::~Job() {
  Report();
  guard_.promised_ -= promised_;
}

void MemoryGuard::Job::Report() {
  const size_t taken = BytesAllocatedByThread() - reported_;
  const size_t kept = std::min(taken, promised_);
  reported_ += taken;
  promised_ -= kept;
  guard_.estimate_ += taken;
  guard_.promised_ -= kept;
}

absl::Status MemoryGuard::Job::Ask(size_t bytes) {
  if (BytesAllocatedByThread() - reported_ + bytes < kUnaskedBytes) return absl::OkStatus();
  Report();
  const size_t more = bytes - std::min(bytes, promised_);
  JERBOA_RETURN_IF_ERROR(guard_.Promise(more));
  promised_ += more;
  return absl::OkStatus();
}

// What does not fit is never counted, or other work would be refused for it.
absl::Status MemoryGuard::Promise(size_t bytes) {
  for (size_t others = promised_;;) {
    JERBOA_RETURN_IF_ERROR(Fit(bytes, limit_));
    if (promised_.compare_exchange_strong(others, others + bytes)) break;
  }
  TellRoom();
  return absl::OkStatus();
}

absl::Status MemoryGuard::MayGrow(size_t bytes) {
  return Fit(bytes, bytes < kUnaskedBytes ? limit_ + limit_ / 32 : limit_);
}

void MemoryGuard::OnRoom(std::function<void(size_t)> listener) {
  {
    const std::lock_guard lock(listener_mutex_);
    listener_ = std::move(listener);
  }
  TellRoom();
}

void MemoryGuard::TellRoom() {
  const std::lock_guard lock(listener_mutex_);
  if (listener_) listener_(limit_ - std::min(limit_, estimate_ + promised_));
}

absl::Status MemoryGuard::Fit(size_t bytes, size_t limit) {
  const auto fits = [&] { return estimate_ + promised_ + bytes <= limit; };
  if (fits()) return absl::OkStatus();
  Measure();
  if (fits()) return absl::OkStatus();
  PurgeUnusedPages();
  Measure();
  if (fits()) return absl::OkStatus();
  relieve_();
  PurgeUnusedPages();
  Measure();
  if (fits()) return absl::OkStatus();
  return ShortOfMemoryError(
      absl::StrCat("the server would hold more than ", limit_, " bytes (--max-memory)"));
}

bool MemoryGuard::Measure() {
  const AllocatorStats stats = ReadAllocatorStats();
  estimate_ = stats.resident_bytes;
  TellRoom();
  return stats.allocated_bytes > limit_;
}

}  // namespace jerboa
