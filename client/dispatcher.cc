#include "client/dispatcher.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace jerboa {
namespace {

// Under the 4 MiB that a gRPC server accepts by default.
constexpr size_t kMaxBatchBytes = size_t{3} << 20;

// Whether the same call might succeed later. Every call of ours is safe to repeat.
bool IsTransient(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsResourceExhausted(status) ||
         absl::IsDeadlineExceeded(status) || absl::IsCancelled(status) || absl::IsAborted(status);
}

// An instance that is past one of the server's limits must not slow its key's other traffic.
bool RestsAlone(Transport::Method method, const absl::Status& status) {
  return method != Transport::Method::kBatch && absl::IsResourceExhausted(status);
}

bool IsBulky(const v1::Query& query) { return query.has_get_flow_field() || query.has_get_map(); }

// Every kind of request has `map`, `instance` and `min_revision`.
template <typename Visitor>
void VisitRequest(v1::Query& query, Visitor visit) {
  switch (query.kind_case()) {
    case v1::Query::kFindPath:
      return visit(*query.mutable_find_path());
    case v1::Query::kRaycast:
      return visit(*query.mutable_raycast());
    case v1::Query::kNearestWalkable:
      return visit(*query.mutable_nearest_walkable());
    case v1::Query::kRandomPoint:
      return visit(*query.mutable_random_point());
    case v1::Query::kCheckPath:
      return visit(*query.mutable_check_path());
    case v1::Query::kSlide:
      return visit(*query.mutable_slide());
    case v1::Query::kGetFlowField:
      return visit(*query.mutable_get_flow_field());
    case v1::Query::kGetMap:
      return visit(*query.mutable_get_map());
    case v1::Query::kFindRoute:
      return visit(*query.mutable_find_route());
    case v1::Query::KIND_NOT_SET:
      return;
  }
}

// A call with messages of its own, for the instance `name`.
template <typename Response, typename Request>
Transport::Call InstanceCall(Transport::Method method, const InstanceName& name, Request request,
                             std::function<void(Transport::Method, const absl::Status&)> done) {
  request.set_map(name.map);
  request.set_instance(name.instance);
  auto messages = std::make_shared<std::pair<Request, Response>>(std::move(request), Response());
  return {.method = method,
          .request = &messages->first,
          .response = &messages->second,
          .done = [messages, method, done = std::move(done)](const absl::Status& status) {
            done(method, status);
          }};
}

}  // namespace

// While a batch is in flight, its queries' messages are in `request`.
struct Dispatcher::Batch {
  std::vector<QueryPtr> queries;
  v1::BatchRequest request;
  v1::BatchResponse response;
};

Dispatcher::Dispatcher(ClientOptions options, Transport& transport)
    : options_(std::move(options)), transport_(transport), jitter_(std::random_device()()) {}

void Dispatcher::Accept(Outbound outbound) {
  for (InstanceChange& change : outbound.changes) {
    const auto entry = instances_.try_emplace(change.name).first;
    entry->second.log.Apply(std::move(change));
    entry->second.refused_until = {};
    Sync(entry);
  }
  for (QueryPtr& query : outbound.queries) {
    if (!query->live()) continue;
    deadlines_.push(query);
    Route(std::move(query));
  }
}

ClientClock::time_point Dispatcher::Pump() {
  const auto now = ClientClock::now();
  while (!deadlines_.empty() &&
         (!deadlines_.top()->live() || deadlines_.top()->deadline() <= now)) {
    Expire(deadlines_.top());
    deadlines_.pop();
  }
  auto next = deadlines_.empty() ? ClientClock::time_point::max() : deadlines_.top()->deadline();
  for (; !resting_.empty() && resting_.begin()->first <= now; resting_.erase(resting_.begin())) {
    const auto instance = resting_.begin()->second;
    lanes_[instance->second.log.route()].instances.push_back(instance);
  }
  if (!resting_.empty()) next = std::min(next, resting_.begin()->first);
  for (auto entry = lanes_.begin(); entry != lanes_.end();) {
    Lane& lane = entry->second;
    const auto has_work = [&] { return !lane.instances.empty() || !lane.queries.empty(); };
    while (has_work() && lane.calls < options_.max_calls_per_route && lane.resume_at <= now) {
      // Taking turns, so that neither kind of call can starve the other.
      lane.instances_turn =
          lane.queries.empty() || (!lane.instances.empty() && !lane.instances_turn);
      lane.instances_turn ? SendInstance(entry) : SendBatch(entry);
    }
    if (lane.resume_at > now) next = std::min(next, lane.resume_at);
    const bool unused = !has_work() && lane.calls == 0 && lane.resume_at <= now;
    entry = unused ? lanes_.erase(entry) : std::next(entry);
  }
  return next;
}

Dispatcher::Instances::iterator Dispatcher::InstanceOf(PendingQuery& query) {
  auto entry = instances_.end();
  VisitRequest(query.query, [&](const auto& request) {
    if (!request.instance().empty()) entry = instances_.find({request.map(), request.instance()});
  });
  return entry;
}

void Dispatcher::Route(QueryPtr query) {
  if (!query->live()) return;
  const auto entry = InstanceOf(*query);
  if (entry == instances_.end()) {
    VisitRequest(query->query, [&](const auto& request) {
      if (query->route.empty()) query->route = request.map();
    });
  } else if (entry->second.log.deleted()) {
    return Finish(query, absl::NotFoundError(absl::StrCat("instance \"", entry->first.instance,
                                                          "\" has been deleted")));
  } else {
    Instance& instance = entry->second;
    query->route = instance.log.route();
    if (query->revision == 0) query->revision = instance.log.revision();
    if (instance.held < query->revision) {
      if (ClientClock::now() < instance.refused_until) return Finish(query, instance.last_failure);
      if (instance.waiting.size() == instance.waiting.capacity()) {
        std::erase_if(instance.waiting, [](const QueryPtr& other) { return !other->live(); });
      }
      query->last_failure.Update(instance.last_failure);
      instance.waiting.push_back(std::move(query));
      return Sync(entry);
    }
    query->sync = instance.syncs;
    VisitRequest(query->query, [&](auto& request) {
      request.set_min_revision(std::max(request.min_revision(), query->revision));
    });
  }
  Lane& lane = lanes_[query->route];
  if (IsBulky(query->query)) {
    lane.queries.push_front(std::move(query));  // Where it does not cut the tick's batch in two.
  } else {
    lane.queries.push_back(std::move(query));
  }
}

void Dispatcher::Finish(const QueryPtr& query, absl::StatusOr<v1::Answer> answer) {
  if (!query->live()) return;
  query->finished = true;
  query->reply.answer = std::move(answer);
  query->reply.latency =
      std::chrono::duration_cast<std::chrono::microseconds>(ClientClock::now() - query->flushed);
  inbound_.finished.push_back(query);
}

void Dispatcher::Expire(const QueryPtr& query) {
  if (!query->live()) return;
  absl::Status cause = query->last_failure;
  if (const auto lane = lanes_.find(query->route); lane != lanes_.end()) {
    cause.Update(lane->second.last_failure);
  }
  Finish(query, absl::DeadlineExceededError(absl::StrCat(
                    "no answer from ", options_.address, " in ", query->timeout.count(), " ms",
                    cause.ok() ? "" : "; the last failure was " + cause.ToString())));
}

ClientClock::time_point Dispatcher::Lengthen(ClientClock::duration& backoff) {
  backoff =
      std::clamp<ClientClock::duration>(backoff * 2, options_.min_backoff, options_.max_backoff);
  return ClientClock::now() + backoff - backoff / 2048 * static_cast<int>(jitter_() % 1024);
}

void Dispatcher::BackOff(Lane& lane, const absl::Status& failure) {
  lane.last_failure = failure;
  // Calls that fail together count once.
  if (ClientClock::now() >= lane.resume_at) lane.resume_at = Lengthen(lane.backoff);
}

void Dispatcher::Start(Lanes::iterator lane, Transport::Call call) {
  ++lane->second.calls;
  call.done = [this, lane, method = call.method,
               done = std::move(call.done)](const absl::Status& status) {
    --lane->second.calls;
    if (!IsTransient(status)) {
      lane->second.backoff = {};
      lane->second.last_failure = absl::OkStatus();
    } else if (!RestsAlone(method, status)) {
      BackOff(lane->second, status);
    }
    done(status);
  };
  transport_.Start(std::move(call));
}

void Dispatcher::SendBatch(Lanes::iterator lane) {
  auto batch = std::make_shared<Batch>();
  ClientClock::time_point deadline;
  size_t bytes = 0;
  for (auto& queue = lane->second.queries; !queue.empty(); queue.pop_front()) {
    PendingQuery& query = *queue.front();
    if (!query.live()) continue;
    bytes += IsBulky(query.query) ? kMaxBatchBytes : query.query.ByteSizeLong() + 8;
    const bool full = bytes > kMaxBatchBytes || batch->queries.size() == options_.max_batch;
    if (full && !batch->queries.empty()) break;
    deadline = std::max(deadline, query.deadline());
    batch->request.add_queries()->Swap(&query.query);
    batch->queries.push_back(std::move(queue.front()));
  }
  if (batch->queries.empty()) return;
  ++stats_.batches;
  Start(lane, {.method = Transport::Method::kBatch,
               .route = lane->first,
               .deadline = deadline,
               .request = &batch->request,
               .response = &batch->response,
               .done = [this, lane, batch](const absl::Status& status) {
                 OnBatch(lane->second, *batch, status);
               }});
}

void Dispatcher::OnBatch(Lane& lane, Batch& batch, const absl::Status& status) {
  const int count = batch.request.queries_size();
  for (int i = 0; i < count; ++i) {
    const QueryPtr& query = batch.queries[i];
    if (!query->live()) continue;
    absl::Status failure = status;
    bool again = IsTransient(status);
    if (status.ok() && batch.response.answers_size() != count) {
      failure = absl::InternalError(absl::StrCat("the server gave ", batch.response.answers_size(),
                                                 " answers to ", count, " queries"));
    } else if (status.ok() && !batch.response.answers(i).has_error()) {
      Finish(query, std::move(*batch.response.mutable_answers(i)));
      continue;
    }
    query->query.Swap(batch.request.mutable_queries(i));
    if (failure.ok()) {
      const v1::Error& error = batch.response.answers(i).error();
      const auto code = static_cast<absl::StatusCode>(error.code());
      failure = {code == absl::StatusCode::kOk ? absl::StatusCode::kUnknown : code,
                 error.message()};
      again = error.resend_instance() && Resend(lane, *query, failure);
    }
    if (again) {
      ++stats_.retried_queries;
      query->last_failure = failure;
      Route(query);
    } else {
      Finish(query, failure);
    }
  }
}

bool Dispatcher::Resend(Lane& lane, PendingQuery& query, const absl::Status& error) {
  const auto entry = InstanceOf(query);
  if (entry == instances_.end()) return false;
  Instance& instance = entry->second;
  // Otherwise the news is older than our last call, and the query need only be tried again.
  if (query.sync == instance.syncs) instance.held = 0;
  // Twice over, as behind a proxy that ignores the routing key: do not spin.
  if (++query.resends > 1) BackOff(lane, error);
  return true;
}

void Dispatcher::Sync(Instances::iterator instance) {
  if (std::exchange(instance->second.syncing, true)) return;
  ++unsettled_;
  lanes_[instance->second.log.route()].instances.push_back(instance);
}

void Dispatcher::SendInstance(Lanes::iterator lane) {
  using enum Transport::Method;
  const auto entry = lane->second.instances.front();
  lane->second.instances.pop_front();
  InstanceLog& log = entry->second.log;
  auto step = log.TakeStepAfter(entry->second.held);
  const auto done = [this, entry, revision = step ? step->revision() : log.revision()](
                        Transport::Method method, const absl::Status& status) {
    OnInstance(entry, method, revision, status);
  };
  Transport::Call call =
      log.deleted() ? InstanceCall<v1::DeleteInstanceResponse>(kDeleteInstance, entry->first,
                                                               v1::DeleteInstanceRequest(), done)
      : step        ? InstanceCall<v1::UpdateInstanceResponse>(kUpdateInstance, entry->first,
                                                               *std::move(step), done)
             : InstanceCall<v1::SetInstanceResponse>(kSetInstance, entry->first, log.Whole(), done);
  call.route = log.route();  // Not the lane's, if SetInstance changed it meanwhile.
  call.deadline = ClientClock::now() + options_.deadline;
  Start(lane, std::move(call));
}

void Dispatcher::OnInstance(Instances::iterator entry, Transport::Method method, uint64_t revision,
                            const absl::Status& status) {
  Instance& instance = entry->second;
  const bool deleting = method == Transport::Method::kDeleteInstance;
  const bool latest = revision == instance.log.revision();
  // A step can fail for no fault in the instance, which is then sent, and judged, as a whole.
  const bool step_refused =
      method == Transport::Method::kUpdateInstance && !status.ok() && !IsTransient(status);
  if (status.ok() && method == Transport::Method::kSetInstance) {
    stats_.instance_resends +=
        std::exchange(instance.last_set, revision) >= instance.log.set_revision();
  }
  instance.held = status.ok() && !deleting ? revision : 0;
  instance.syncs += status.ok();
  instance.last_failure = {
      status.code(), absl::StrCat("instance \"", entry->first.instance, "\": ", status.message())};

  if (latest && !deleting && !step_refused) {
    absl::Status verdict = instance.last_failure;
    if (IsTransient(status)) {
      verdict = absl::UnavailableError(verdict.message());
    } else if (!status.ok()) {
      instance.refused_until = ClientClock::now() + options_.max_backoff;
    }
    inbound_.verdicts.push_back({entry->first, revision, std::move(verdict)});
  }

  if (RestsAlone(method, status)) {
    resting_.emplace(Lengthen(instance.backoff), entry);
  } else {
    instance.backoff = {};
    instance.syncing = false;
    --unsettled_;
    if (IsTransient(status) || step_refused || !latest) Sync(entry);
  }
  for (QueryPtr& query : std::exchange(instance.waiting, {})) {
    if (!status.ok()) query->last_failure = instance.last_failure;
    Route(std::move(query));
  }
  if (deleting && !instance.syncing) instances_.erase(entry);
}

}  // namespace jerboa
