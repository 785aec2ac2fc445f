#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "service/api/access.h"
#include "service/api/call.h"
#include "service/api/memory_guard.h"
#include "service/api/metrics.h"
#include "service/api/options.h"
#include "service/api/route_mender.h"
#include "service/pool/worker_pool.h"
#include "service/state/answer_cache.h"

namespace jerboa {

// The parts of a Service that its handlers share. Any thread may use any of them.
class Backend {
 public:
  // `catalog` is left for the caller to open.
  explicit Backend(const ServiceOptions& service_options);

  // Counts the call and sends its reply. A batch of a stream that fails gets a reply that says so.
  void Finish(Call& call, absl::StatusOr<std::string> reply);

  // Borrows the bytes of a request or reply for `call`, or gives RESOURCE_EXHAUSTED.
  absl::Status Buffer(Call& call, size_t bytes);

  // RESOURCE_EXHAUSTED for a reply that is too large to send.
  absl::Status CheckReplySize(size_t bytes) const;

  // The largest request that is taken for `method`, and the flag that sets it.
  std::pair<size_t, const char*> RequestLimit(Method method) const;

  // Expands a compressed request, within that limit. A task calls it before it reads the request.
  absl::Status Unpack(Call& call);

  const ServiceOptions options;  // With every 0 that stands for a default replaced.
  Metrics metrics;
  ByteBudget buffers;
  Access access;
  MemoryGuard memory;
  RouteMender routes;
  InstanceStore instances;
  AnswerCache paths;
  AnswerCache flow_fields;
  std::unique_ptr<Catalog> catalog;  // Its threads use all of the above.
  std::atomic<Clock::time_point> last_slow_line = Clock::time_point();

  // Last, so that their tasks end before anything that they use. Each kind of call has threads of
  // its own, and gets through when others are refused. A change or an upload that proves long is
  // dropped and started again in the background, so that it holds up no short one.
  WorkerPool workers;
  WorkerPool long_changes;
  WorkerPool changes;
  WorkerPool bakes;  // Long uploads in the formats that may take minutes.
  WorkerPool long_uploads;
  WorkerPool uploads;
  WorkerPool reports;
};

// A status's message as a caller gets it: valid UTF-8, and short enough for a gRPC trailer.
std::string MessageOf(const absl::Status& status);

// What `handle` returns; or, if it throws, as on a failed allocation, an error for this request.
template <class Handle>
auto Guarded(Handle handle) -> decltype(handle()) {
  try {
    return handle();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("the server is out of memory");
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  }
}

}  // namespace jerboa
