#include "service/api/memory_guard.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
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
  promised_ += more;
  guard_.promised_ += more;
  return guard_.MayGrow(0);
}

absl::Status MemoryGuard::MayGrow(size_t bytes) {
  const auto fits = [&] { return estimate_ + promised_ + bytes <= limit_; };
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
  return stats.allocated_bytes > limit_;
}

}  // namespace jerboa
