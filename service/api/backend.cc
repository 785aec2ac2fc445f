#include "service/api/backend.h"

#include <sched.h>
#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "service/api/handlers.h"
#include "service/telemetry/allocator.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

ServiceOptions WithDefaults(ServiceOptions options) {
  if (options.workers == 0) {
    cpu_set_t cores;
    options.workers = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  }
  if (options.max_memory_bytes == 0) {
    options.max_memory_bytes = sysconf(_SC_PHYS_PAGES) / 5 * 4 * sysconf(_SC_PAGESIZE);
  }
  // Maps and indexes also arrive through the folder, where no call can be refused.
  CatalogOptions& catalog = options.catalog;
  catalog.max_map_bytes = std::min(catalog.max_map_bytes, options.max_memory_bytes);
  catalog.max_index_bytes = std::min(catalog.max_index_bytes, options.max_memory_bytes / 4);
  return options;
}

}  // namespace

Backend::Backend(const ServiceOptions& service_options)
    : options(WithDefaults(service_options)),
      metrics(options.workers),
      buffers(options.max_buffer_bytes),
      instances(options.instances, [this](size_t bytes) { return MayGrow(bytes); }),
      paths(options.path_cache_bytes, /*shards=*/16),
      flow_fields(options.flow_cache_bytes, /*shards=*/1),
      workers({.workers = options.workers,
               .max_queue = options.max_queue,
               .max_workspace_bytes = options.max_workspace_bytes,
               .on_idle = FlushThreadCache}),
      control({.thread_name = "control",
               .workers = 2,
               .max_queue = 16'384,
               .on_idle = FlushThreadCache}),
      uploads({.thread_name = "uploads", .max_queue = 256, .on_idle = FlushThreadCache}) {}

void Backend::Finish(Call& call, absl::StatusOr<std::string> reply) {
  metrics.CountCall(call.method(), reply.status().code(), Clock::now() - call.arrived);
  if (reply.ok()) return call.Finish(absl::OkStatus(), *std::move(reply));
  if (absl::IsInternal(reply.status())) {
    Log(LogLevel::kError, "internal_error",
        {{"call", NameOf(call.method())}, {"message", MessageOf(reply.status())}});
  }
  if (call.method() == Method::kStream) {
    // Of an oversized request, no more is searched for its id than a usual one could hold.
    const std::string_view request = call.request().substr(0, options.max_request_bytes);
    return call.Finish(absl::OkStatus(), FailedStreamReply(request, reply.status()));
  }
  call.Finish(absl::Status(reply.status().code(), MessageOf(reply.status())), "");
}

absl::Status Backend::Buffer(Call& call, size_t bytes) {
  if (call.lease.Take(bytes)) return absl::OkStatus();
  ++metrics.rejected;
  return absl::ResourceExhaustedError(
      absl::StrCat("requests and replies on their way would hold more than ",
                   options.max_buffer_bytes, " bytes (--buffer-memory)"));
}

absl::Status Backend::CheckReplySize(size_t bytes) const {
  if (bytes <= options.max_reply_bytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the reply would have ", bytes, " bytes or more, above the limit of ",
      options.max_reply_bytes, " (--max-reply-bytes); ask for a smaller window or batch"));
}

absl::Status Backend::MayGrow(size_t bytes) {
  const auto fits = [&] { return (memory_estimate_ += bytes) <= options.max_memory_bytes; };
  if (fits()) return absl::OkStatus();
  MeasureMemory();  // The estimate knows nothing of what has been freed.
  if (fits()) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the server would hold more than ", options.max_memory_bytes, " bytes (--max-memory)"));
}

bool Backend::MeasureMemory() {
  const size_t allocated = ReadAllocatorStats().allocated_bytes;
  memory_estimate_ = allocated;
  return allocated > options.max_memory_bytes;
}

std::string MessageOf(const absl::Status& status) {
  // A trailer may hold 8 KB. A bad byte becomes three, and each of those is escaped as three.
  constexpr size_t kMaxBytes = 800;
  const std::string_view message(status.message().data(), status.message().size());
  return ValidUtf8(message.substr(0, kMaxBytes)) + (message.size() > kMaxBytes ? "..." : "");
}

}  // namespace jerboa
