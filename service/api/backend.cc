#include "service/api/backend.h"

#include "absl/strings/str_cat.h"
#include "base/machine.h"
#include "base/status_macros.h"
#include "service/api/handlers.h"
#include "service/telemetry/allocator.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

// Of a compressed batch that is refused unread, enough to hold its id.
constexpr size_t kStreamHeadBytes = 4096;

ServiceOptions WithDefaults(ServiceOptions options) {
  const Machine machine = WithinCgroup(WholeMachine());
  if (options.workers == 0) options.workers = machine.cores;
  if (options.max_memory_bytes == 0) options.max_memory_bytes = machine.memory_bytes / 5 * 4;
  // Maps and indexes also arrive through the folder, where no call can be refused.
  CatalogOptions& catalog = options.catalog;
  catalog.max_map_bytes = std::min(catalog.max_map_bytes, options.max_memory_bytes);
  catalog.max_index_bytes = std::min(catalog.max_index_bytes, options.max_memory_bytes / 4);
  return options;
}

PoolOptions SideLane(const char* name, size_t threads, size_t max_queue, bool background = false) {
  return {.thread_name = name,
          .workers = threads,
          .max_queue = max_queue,
          .background = background,
          .on_idle = FlushThreadCache};
}

}  // namespace

Backend::Backend(const ServiceOptions& service_options)
    : options(WithDefaults(service_options)),
      metrics(options.workers),
      buffers(options.max_buffer_bytes),
      access(options.token_file, options.admin_token_file),
      memory(options.max_memory_bytes,
             [this] {
               paths.Clear();
               flow_fields.Clear();
               instances.Sweep();
             }),
      routes([this](auto work) { return Guarded([&] { return memory.Run(work); }); }),
      instances(
          options.instances, [this](size_t bytes) { return memory.MayGrow(bytes); },
          [this](const auto& world) { routes.OnInstanceChanged(world); }),
      paths(options.path_cache_bytes, /*shards=*/16),
      flow_fields(options.flow_cache_bytes, /*shards=*/1),
      workers({.workers = options.workers,
               .max_queue = options.max_queue,
               .max_workspace_bytes = options.max_workspace_bytes,
               .on_idle = FlushThreadCache}),
      long_changes(SideLane("long-changes", 2, 16'384, /*background=*/true)),
      changes(SideLane("changes", 2, 16'384)),
      bakes(SideLane("bakes", 2, 256, /*background=*/true)),
      long_uploads(SideLane("long-uploads", 2, 256, /*background=*/true)),
      uploads(SideLane("uploads", 1, 256)),
      reports(SideLane("reports", 1, 16'384)) {}

void Backend::Finish(Call& call, absl::StatusOr<std::string> reply) {
  metrics.CountCall(call.method(), reply.status().code(), Clock::now() - call.arrived);
  if (reply.ok()) return call.Finish(absl::OkStatus(), *std::move(reply));
  if (absl::IsInternal(reply.status())) {
    Log(LogLevel::kError, "internal_error",
        {{"call", NameOf(call.method())}, {"message", MessageOf(reply.status())}});
  }
  if (call.method() == Method::kStream) {
    // Of an oversized request, no more is searched for its id than a usual one could hold.
    call.Unpack(kStreamHeadBytes).IgnoreError();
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

std::pair<size_t, const char*> Backend::RequestLimit(Method method) const {
  if (method == Method::kPutMap) {
    return {options.max_request_bytes + options.catalog.limits.max_file_bytes, "--max-file-bytes"};
  }
  if (method == Method::kSetInstance || method == Method::kUpdateInstance) {
    return {options.instances.max_instance_bytes, "--max-instance-bytes"};
  }
  return {options.max_request_bytes, "--max-request-bytes"};
}

absl::Status Backend::Unpack(Call& call) {
  const auto [limit, flag] = RequestLimit(call.method());
  JERBOA_RETURN_IF_ERROR(call.Unpack(limit));
  if (call.request_bytes() > limit) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the request expands past the limit of ", limit, " bytes (", flag, ")"));
  }
  return Buffer(call, call.request_bytes() - std::min(call.request_bytes(), call.lease.bytes()));
}

std::string MessageOf(const absl::Status& status) {
  // A trailer may hold 8 KB. A bad byte becomes three, and each of those is escaped as three.
  constexpr size_t kMaxBytes = 800;
  const std::string_view message(status.message().data(), status.message().size());
  return ValidUtf8(message.substr(0, kMaxBytes)) + (message.size() > kMaxBytes ? "..." : "");
}

}  // namespace jerboa
