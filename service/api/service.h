#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/api/access.h"
#include "service/api/call.h"
#include "service/api/options.h"
#include "service/api/pins.h"

namespace jerboa {

class Backend;
class Janitor;

// Jerboa's API behind any transport: tokens, limits, queues, workers, maps and instances. Any
// thread may call any method.
class Service {
 public:
  // Returns once the maps are loaded.
  static absl::StatusOr<std::unique_ptr<Service>> Open(const ServiceOptions& options);

  // Finishes the calls that it holds. No Call may outlive it.
  ~Service();

  // Finishes `call` exactly once: at once if it is refused, and otherwise from a worker.
  void Submit(const Caller& caller, const std::shared_ptr<Call>& call);

  // Submits a serialized request, and waits for the serialized reply.
  absl::StatusOr<std::string> Ask(const Caller& caller, Method method, std::string request,
                                  Clock::duration timeout);

  // Runs `closure` on a worker, queued like a query but with the rights of an admin call, and waits
  // for it. The closure must pass on a world's CANCELLED, and may then be run again from the start.
  using Closure = std::function<absl::Status(Pins&, Workspace&)>;
  absl::Status Run(const Caller& caller, const Closure& closure, Clock::duration timeout);

  // A stream needs a place before it submits batches, and gives it back when it ends.
  absl::Status OpenStream(const Caller& caller);
  void CloseStream();

  // In Prometheus's text format.
  std::string MetricsText() const;

  // The largest request that is taken for `method`.
  size_t MaxRequestBytes(Method method) const;

  // From now on `listener` is told, from any thread, how many bytes are left of --max-memory.
  void OnRoom(std::function<void(size_t)> listener);

  const Access& access() const;
  CatalogStats MapStats() const;
  std::vector<MapListing> Maps() const;
  const ServiceOptions& options() const;

 private:
  explicit Service(const ServiceOptions& options);

  absl::Status Admit(const Caller& caller, Call& call);
  void Submit(const Caller& caller, const std::shared_ptr<Call>& call, const Closure* closure);

  // The catalog reports to the janitor until it is closed, so the janitor is destroyed last.
  std::unique_ptr<Janitor> janitor_;
  std::unique_ptr<Backend> backend_;
};

}  // namespace jerboa
