#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "client/client.h"

namespace jerboa {

using ClientClock = std::chrono::steady_clock;

// Carries a client's calls: gRPC in earnest, and a script in tests. Only Wake is thread-safe.
// Destroying it abandons the calls in flight, without calling their `done`.
class Transport {
 public:
  enum class Method { kBatch, kSetInstance, kUpdateInstance, kDeleteInstance };

  // `done` must keep both messages alive.
  struct Call {
    Method method;
    std::string route;
    ClientClock::time_point deadline;
    const google::protobuf::MessageLite* request;
    google::protobuf::MessageLite* response;
    std::function<void(const absl::Status&)> done;
  };

  static std::unique_ptr<Client> MakeClient(const ClientOptions& options,
                                            std::unique_ptr<Transport> transport) {
    return std::unique_ptr<Client>(new Client(options, std::move(transport)));
  }

  virtual ~Transport() = default;

  virtual void Start(Call call) = 0;

  // Blocks until a call ends, Wake is or has been called, or the time comes. Runs the `done` of
  // each call that has ended.
  virtual void Poll(ClientClock::time_point until) = 0;

  virtual void Wake() = 0;
};

}  // namespace jerboa
