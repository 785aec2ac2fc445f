#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "service/api/byte_budget.h"
#include "service/api/method.h"
#include "service/pool/turn.h"

namespace jerboa {

// One request awaiting its reply, as a transport hands it to the Service. Both are serialized
// messages, so that workers, not the transport's threads, do the parsing. The transport should
// keep the call until the reply has left: its bytes count against the server's budget till then.
class Call {
 public:
  explicit Call(Method method) : method_(method) {}
  virtual ~Call() = default;

  virtual size_t request_bytes() const = 0;

  // If the request is compressed, expands it, but stops soon after `max_bytes`. It passes
  // checkpoints.
  virtual absl::Status Unpack(size_t /*max_bytes*/) { return absl::OkStatus(); }
  // Valid until Finish. The first call may copy.
  virtual std::string_view request() = 0;

  // Whether the caller has gone. Asked often, from any thread.
  virtual bool cancelled() const = 0;

  // Called once a batch has made its changes, unless it is finished first. A transport that submits
  // no further batch of a stream until then keeps that stream's changes in order.
  virtual void OnChangesMade() {}

  // Called once, from any thread. `reply` is empty unless `status` is OK.
  virtual void Finish(const absl::Status& status, std::string reply) = 0;

  // OK while an answer is still wanted; otherwise CANCELLED or DEADLINE_EXCEEDED.
  absl::Status Wanted(Clock::time_point now) const {
    if (now >= deadline) return absl::DeadlineExceededError("the deadline has passed");
    return cancelled() ? absl::CancelledError("the caller has gone") : absl::OkStatus();
  }

  Method method() const { return method_; }

  Clock::time_point deadline = Clock::time_point::max();

  // The Service sets these.
  Clock::time_point arrived;
  ByteBudget::Lease lease;

 private:
  const Method method_;
};

}  // namespace jerboa
