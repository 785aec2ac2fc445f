#include "service/api/service.h"

#include <future>
#include <optional>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "base/threads.h"
#include "service/api/handlers.h"
#include "service/api/janitor.h"

namespace jerboa {
namespace {

// A call that holds one query, or a closure.
class SingleTask : public Task {
 public:
  SingleTask(std::shared_ptr<Call> call, Backend& backend, const Service::Closure* closure)
      : call_(std::move(call)), backend_(backend), closure_(closure) {}

  bool Run(Turn& turn) override {
    std::string reply;
    absl::Status status = Poll(turn.now()) ? absl::CancelledError() : Answer(turn, reply);
    if (unfinished_ == nullptr) pins_.reset();  // So that no old version waits on the queue.
    if (absl::IsCancelled(status) && turn.interrupted()) return false;
    if (absl::IsCancelled(status) && Poll(turn.now())) {
      ++backend_.metrics.dropped;
      status = call_->Wanted(turn.now());
    }
    if (status.ok()) status = backend_.Buffer(*call_, reply.size());
    backend_.Finish(*call_, status.ok() ? absl::StatusOr<std::string>(std::move(reply)) : status);
    return true;
  }

  bool Poll(Clock::time_point now) override { return !call_->Wanted(now).ok(); }

 private:
  absl::Status Answer(Turn& turn, std::string& reply) {
    if (unfinished_ == nullptr) pins_.emplace(*backend_.catalog, backend_.instances);
    if (closure_ == nullptr) {
      JERBOA_RETURN_IF_ERROR(
          Guarded([&] { return OnWorker(turn, [&] { return backend_.Unpack(*call_); }); }));
      return AnswerQuery(call_->method(), call_->request(), backend_,
                         {*pins_, Crowds(), unfinished_}, turn, reply);
    }
    turn.BeginSearch(/*likely_long=*/false);
    absl::Status status = Guarded(
        [&] { return OnWorker(turn, [&] { return (*closure_)(*pins_, turn.workspace()); }); });
    turn.EndSearch();
    return status;
  }

  const std::shared_ptr<Call> call_;
  Backend& backend_;
  const Service::Closure* const closure_;
  std::optional<Pins> pins_;
  std::unique_ptr<PathsInProgress> unfinished_;
};

void RefuseForOverload(Call& call, Backend& backend) {
  ++backend.metrics.rejected;
  backend.Finish(call, absl::ResourceExhaustedError("the server is overloaded: its queue is full"));
}

// A call that searches nothing.
class ControlTask : public Task {
 public:
  // A call that proves to belong in a later lane starts again there.
  enum class Lane { kQuick, kLong, kBake };

  // Queues a call on the threads for its kind.
  static bool Submit(const std::shared_ptr<Call>& call, Backend& backend,
                     Lane lane = Lane::kQuick) {
    constexpr size_t kLongRequestBytes = 1 << 20;
    const Method method = call->method();
    if (call->request_bytes() > kLongRequestBytes) lane = std::max(lane, Lane::kLong);
    WorkerPool* pool = &backend.reports;
    if (!IsAdmin(method)) {
      pool = lane == Lane::kQuick ? &backend.changes : &backend.long_changes;
    } else if (method == Method::kPutMap || method == Method::kDeleteMap) {
      pool = lane == Lane::kQuick  ? &backend.uploads
             : lane == Lane::kLong ? &backend.long_uploads
                                   : &backend.bakes;
    }
    return pool->Submit(std::make_unique<ControlTask>(call, backend, lane));
  }

  ControlTask(std::shared_ptr<Call> call, Backend& backend, Lane lane)
      : call_(std::move(call)), backend_(backend), lane_(lane) {}

  bool Run(Turn& /*turn*/) override {
    const bool admin = IsAdmin(call_->method());
    const TimeAllowance allowance(std::chrono::milliseconds(admin ? 100 : 2), kLongestQuickWait);
    const auto supervisor = [&](size_t /*bytes*/) {
      return lane_ == Lane::kQuick && allowance.IsSpent() ? absl::AbortedError("")
                                                          : call_->Wanted(Clock::now());
    };
    const auto handle = [&]() -> absl::StatusOr<std::string> {
      JERBOA_RETURN_IF_ERROR(call_->Wanted(Clock::now()));
      JERBOA_RETURN_IF_ERROR(backend_.Unpack(*call_));
      if (lane_ == Lane::kLong && call_->method() == Method::kPutMap &&
          UploadsSlowFormat(call_->request())) {
        return absl::AbortedError("");
      }
      return (admin ? HandleAdminCall : HandleInstanceCall)(call_->method(), call_->request(),
                                                            backend_);
    };
    absl::StatusOr<std::string> reply = Guarded(
        [&] { return backend_.memory.Run([&] { return Supervised(supervisor, handle); }); });
    if (!absl::IsAborted(reply.status())) {
      backend_.Finish(*call_, std::move(reply));
    } else if (!Submit(call_, backend_, lane_ == Lane::kQuick ? Lane::kLong : Lane::kBake)) {
      RefuseForOverload(*call_, backend_);
    }
    return true;
  }

 private:
  const std::shared_ptr<Call> call_;
  Backend& backend_;
  const Lane lane_;
};

// A call from this process, whose caller waits.
class WaitedCall : public Call {
 public:
  WaitedCall(Method method, std::string request, Clock::duration timeout)
      : Call(method), request_(std::move(request)) {
    deadline = Clock::now() + timeout;
  }

  size_t request_bytes() const override { return request_.size(); }
  std::string_view request() override { return request_; }
  bool cancelled() const override { return false; }

  void Finish(const absl::Status& status, std::string reply) override {
    promise_.set_value(status.ok() ? absl::StatusOr<std::string>(std::move(reply)) : status);
  }

  absl::StatusOr<std::string> Wait() { return result_.get(); }

 private:
  const std::string request_;
  std::promise<absl::StatusOr<std::string>> promise_;
  std::future<absl::StatusOr<std::string>> result_ = promise_.get_future();
};

}  // namespace

absl::StatusOr<std::unique_ptr<Service>> Service::Open(const ServiceOptions& options) {
  std::unique_ptr<Service> service(new Service(options));
  Backend& backend = *service->backend_;
  JERBOA_RETURN_IF_ERROR(backend.access.Read().status());
  backend.memory.Measure();
  CatalogOptions catalog = service->options().catalog;
  catalog.on_event = [janitor = service->janitor_.get()](const CatalogEvent& event) {
    janitor->OnCatalogEvent(event);
  };
  catalog.admit = [&backend](const ServedMap& map) { return backend.instances.Admit(map); };
  catalog.run = [&backend](auto work) { return Guarded([&] { return backend.memory.Run(work); }); };
  JERBOA_ASSIGN_OR_RETURN(backend.catalog, Catalog::Open(std::move(catalog)));
  backend.routes.Start(*backend.catalog);
  service->janitor_->Start();
  return service;
}

Service::Service(const ServiceOptions& options) : backend_(std::make_unique<Backend>(options)) {
  janitor_ = std::make_unique<Janitor>(*backend_);
}

Service::~Service() {
  janitor_->Stop();
  backend_->routes.Stop();
}

void Service::Submit(const Caller& caller, const std::shared_ptr<Call>& call) {
  Submit(caller, call, nullptr);
}

absl::StatusOr<std::string> Service::Ask(const Caller& caller, Method method, std::string request,
                                         Clock::duration timeout) {
  if (method == Method::kClosure) return absl::InvalidArgumentError("a closure has no request");
  const auto call = std::make_shared<WaitedCall>(method, std::move(request), timeout);
  Submit(caller, call);
  return call->Wait();
}

absl::Status Service::Run(const Caller& caller, const Closure& closure, Clock::duration timeout) {
  const auto call = std::make_shared<WaitedCall>(Method::kClosure, "", timeout);
  Submit(caller, call, &closure);
  return call->Wait().status();
}

absl::Status Service::OpenStream(const Caller& caller) {
  absl::Status status = access().Check(caller, /*admin=*/false);
  if (status.ok() && ++backend_->metrics.streams > options().max_streams) {
    CloseStream();
    ++backend_->metrics.rejected;
    status = absl::ResourceExhaustedError(
        absl::StrCat("the server already has ", options().max_streams, " streams (--max-streams)"));
  }
  if (!status.ok()) backend_->metrics.CountCall(Method::kStream, status.code(), {});
  return status;
}

void Service::CloseStream() { --backend_->metrics.streams; }

std::string Service::MetricsText() const { return Exposition(*backend_); }

size_t Service::MaxRequestBytes(Method method) const {
  return backend_->RequestLimit(method).first;
}

void Service::OnRoom(std::function<void(size_t)> listener) {
  backend_->memory.OnRoom(std::move(listener));
}

const Access& Service::access() const { return backend_->access; }

CatalogStats Service::MapStats() const { return backend_->catalog->Stats(); }

std::vector<MapListing> Service::Maps() const { return backend_->catalog->List(); }

const ServiceOptions& Service::options() const { return backend_->options; }

absl::Status Service::Admit(const Caller& caller, Call& call) {
  const Method method = call.method();
  JERBOA_RETURN_IF_ERROR(access().Check(caller, IsAdmin(method)));
  const size_t bytes = call.request_bytes();
  if (const auto [limit, flag] = backend_->RequestLimit(method); bytes > limit) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "the request has ", bytes, " bytes, above the limit of ", limit, " (", flag, ")"));
  }
  return backend_->Buffer(call, bytes);
}

void Service::Submit(const Caller& caller, const std::shared_ptr<Call>& call,
                     const Closure* closure) {
  Backend& backend = *backend_;
  call->arrived = Clock::now();
  call->lease.Open(backend.buffers);
  if (absl::Status admitted = Admit(caller, *call); !admitted.ok()) {
    return backend.Finish(*call, std::move(admitted));
  }
  const Method method = call->method();
  bool queued = false;
  if (IsQuery(method) || closure != nullptr) {
    queued = backend.workers.Submit(std::make_unique<SingleTask>(call, backend, closure));
  } else if (method == Method::kBatch || method == Method::kStream) {
    queued = backend.workers.Submit(MakeBatchTask(call, backend));
  } else {
    queued = ControlTask::Submit(call, backend);
  }
  if (!queued) RefuseForOverload(*call, backend);
}

}  // namespace jerboa
