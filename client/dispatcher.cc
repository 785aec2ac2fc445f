#include "client/dispatcher.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "client/query_parts.h"

namespace jerboa {
namespace {

// Under the 4 MiB that a gRPC server accepts by default.
constexpr size_t kMaxBatchBytes = size_t{3} << 20;
constexpr size_t kMaxRidingBytes = size_t{256} << 10;  // Of a batch's changes.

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

Transport::Method MethodOf(const v1::Change& change) {
  using enum Transport::Method;
  if (change.has_set_instance()) return kSetInstance;
  return change.has_update_instance() ? kUpdateInstance : kDeleteInstance;
}

const google::protobuf::MessageLite& RequestOf(const v1::Change& change) {
  if (change.has_set_instance()) return change.set_instance();
  if (change.has_update_instance()) return change.update_instance();
  return change.delete_instance();
}

absl::Status StatusOf(const v1::Error& error) {
  const auto code = static_cast<absl::StatusCode>(error.code());
  return {code == absl::StatusCode::kOk ? absl::StatusCode::kUnknown : code, error.message()};
}

}  // namespace

// While a batch is in flight, its queries' messages are in `request`.
struct Dispatcher::Batch {
  // A change that goes with it.
  struct Rider {
    InstanceName name;
    uint64_t revision;
    uint64_t ride;
  };

  // Takes the query, with its crowd, unless that makes the batch too large or it holds the crowd as
  // of another tick.
  bool Add(QueryPtr& pending, size_t max_queries) {
    PendingQuery& query = *pending;
    const auto held = query.crowd != nullptr ? crowds.find(query.crowd->id()) : crowds.end();
    const bool brings_crowd = query.crowd != nullptr && held == crowds.end();
    const size_t more = (IsBulky(query.query) ? kMaxBatchBytes : query.query.ByteSizeLong() + 8) +
                        (brings_crowd ? query.crowd->ByteSizeLong() + 8 : 0);
    const bool full = bytes + more > kMaxBatchBytes || queries.size() == max_queries;
    if ((full && !queries.empty()) || (held != crowds.end() && held->second != query.crowd))
      return false;
    bytes += more;
    if (brings_crowd) {
      crowds.emplace(query.crowd->id(), query.crowd);
      *request.add_crowds() = *query.crowd;
    }
    deadline = std::max(deadline, query.deadline());
    request.add_queries()->Swap(&query.query);
    queries.push_back(std::move(pending));
    return true;
  }

  std::vector<QueryPtr> queries;
  std::vector<Rider> riders;
  std::map<std::string, CrowdPtr> crowds;
  size_t bytes = 0;
  ClientClock::time_point deadline;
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
    // The next step need not wait for the slowest query that the last one went with.
    if (entry->second.pipelined && !entry->second.log.deleted()) Unpipe(entry);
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
      if (SendTick(entry)) continue;
      // Taking turns, so that neither kind of call can starve the other.
      lane.instances_turn =
          lane.queries.empty() || (!lane.instances.empty() && !lane.instances_turn);
      lane.instances_turn ? SendInstance(entry) : SendBatch(entry, std::make_shared<Batch>());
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

void Dispatcher::Clear(PendingQuery& query, const Instance& instance) {
  query.sync = instance.syncs;
  VisitRequest(query.query, [&](auto& request) {
    request.set_min_revision(std::max(request.min_revision(), query.revision));
  });
}

template <class Visit>
void Dispatcher::ForEachOther(v1::Query& query, Visit visit) {
  if (!query.has_find_route()) return;
  for (v1::RouteInstance& named : *query.mutable_find_route()->mutable_instances()) {
    const auto entry = instances_.find({named.map(), named.instance()});
    if (entry != instances_.end()) visit(named, entry);
  }
}

bool Dispatcher::ClearOthers(QueryPtr& query) {
  const bool is_first = !std::exchange(query->knows_others, true);
  auto awaited = instances_.end();
  ForEachOther(query->query, [&](v1::RouteInstance& named, Instances::iterator entry) {
    const InstanceLog& log = entry->second.log;
    if (is_first) named.set_min_revision(std::max(named.min_revision(), log.revision()));
    if (query->route.empty()) query->route = log.route();
    if (log.deleted() || entry->second.held < std::min(named.min_revision(), log.revision()))
      awaited = entry;
  });
  query->awaits_other = awaited != instances_.end();
  if (!query->awaits_other) return true;
  Await(std::move(query), awaited);
  return false;
}

void Dispatcher::BringOthers(Batch& batch, const std::string& route) {
  // No DeleteInstance will follow them there.
  constexpr double kIdleSeconds = 600;
  std::set<InstanceName> brought;
  for (int i = 0; i < batch.request.queries_size(); ++i) {
    if (!batch.queries[i]->brings_others) continue;
    ForEachOther(*batch.request.mutable_queries(i), [&](const auto&, Instances::iterator entry) {
      const InstanceLog& log = entry->second.log;
      if (log.route() == route || log.deleted() || !brought.insert(entry->first).second) return;
      v1::SetInstanceRequest& copy = *batch.request.add_changes()->mutable_set_instance() =
          log.Whole();
      copy.set_map(entry->first.map);
      copy.set_instance(entry->first.instance);
      if (copy.idle_seconds() == 0) copy.set_idle_seconds(kIdleSeconds);
    });
  }
}

void Dispatcher::Await(QueryPtr query, Instances::iterator entry) {
  Instance& instance = entry->second;
  if (instance.log.deleted()) {
    return Finish(query, absl::NotFoundError(absl::StrCat("instance \"", entry->first.instance,
                                                          "\" has been deleted")));
  }
  if (ClientClock::now() < instance.refused_until) return Finish(query, instance.last_failure);
  if (instance.waiting.size() == instance.waiting.capacity()) {
    std::erase_if(instance.waiting, [](const QueryPtr& other) { return !other->live(); });
  }
  query->last_failure.Update(instance.last_failure);
  instance.waiting.push_back(std::move(query));
  Sync(entry);
}

void Dispatcher::Route(QueryPtr query) {
  if (!query->live() || !ClearOthers(query)) return;
  const auto entry = InstanceOf(*query);
  if (entry == instances_.end()) {
    VisitRequest(query->query, [&](const auto& request) {
      if (query->route.empty()) query->route = request.map();
    });
  } else {
    const Instance& instance = entry->second;
    query->route = instance.log.route();
    if (query->revision == 0) query->revision = instance.log.revision();
    if (instance.log.deleted() || instance.held < query->revision)
      return Await(std::move(query), entry);
    Clear(*query, instance);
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

bool Dispatcher::SendTick(Lanes::iterator lane) {
  auto& instances = lane->second.instances;
  const auto may_ride = [&](Instances::iterator entry) {
    return !entry->second.goes_alone && entry->second.log.route() == lane->first;
  };
  const auto is_awaited = [&](Instances::iterator entry) {
    return std::ranges::any_of(entry->second.waiting, &PendingQuery::live);
  };
  if (!server_takes_changes_ || instances.empty() || !may_ride(instances.front())) return false;
  if (std::ranges::none_of(instances, is_awaited) &&
      (lane->second.queries.empty() || IsBulky(lane->second.queries.back()->query))) {
    return false;
  }
  auto batch = std::make_shared<Batch>();
  while (!instances.empty() && may_ride(instances.front()) && batch->bytes < kMaxRidingBytes &&
         batch->riders.size() < options_.max_batch) {
    const auto entry = instances.front();
    instances.pop_front();
    auto [change, revision] = NextChange(entry);
    if (change.ByteSizeLong() > kMaxRidingBytes) {
      SendAlone(lane, entry, std::move(change), revision);
      break;
    }
    Ride(entry, std::move(change), revision, *batch);
  }
  if (!batch->riders.empty()) SendBatch(lane, batch);
  return true;
}

void Dispatcher::Ride(Instances::iterator entry, v1::Change change, uint64_t revision,
                      Batch& batch) {
  Instance& instance = entry->second;
  // A server that took the last revision takes the step from it, or else says that it lacks it.
  instance.pipelined = change.has_update_instance() && revision == instance.log.revision();
  if (instance.pipelined) instance.held = revision;
  batch.riders.push_back({entry->first, revision, instance.ride = ++rides_});
  batch.bytes += change.ByteSizeLong() + 8;
  batch.deadline = std::max(batch.deadline, ClientClock::now() + options_.deadline);
  const bool deleting = change.has_delete_instance();
  *batch.request.add_changes() = std::move(change);
  // Those that do not fit wait for the outcome, as another batch might overtake this one.
  for (QueryPtr& query : instance.waiting) {
    if (deleting || !query->live() || query->awaits_other || query->revision > revision ||
        IsBulky(query->query))
      continue;
    Clear(*query, instance);
    query->ride = instance.ride;
    if (!batch.Add(query, options_.max_batch)) break;
  }
  std::erase(instance.waiting, nullptr);
}

void Dispatcher::Unpipe(Instances::iterator entry) {
  entry->second.pipelined = false;
  entry->second.ride = 0;
  lanes_[entry->second.log.route()].instances.push_back(entry);
}

void Dispatcher::SendBatch(Lanes::iterator lane, const std::shared_ptr<Batch>& batch) {
  auto& queue = lane->second.queries;
  const auto is_bulky = [](const QueryPtr& query) { return IsBulky(query->query); };
  // Bulky queries stand first, and keep their place if there are changes.
  const auto first =
      batch->riders.empty() ? queue.begin() : std::ranges::find_if_not(queue, is_bulky);
  auto next = first;
  while (next != queue.end() && (!(*next)->live() || batch->Add(*next, options_.max_batch))) ++next;
  queue.erase(first, next);
  if (batch->queries.empty() && batch->riders.empty()) return;
  BringOthers(*batch, lane->first);
  ++stats_.batches;
  Start(lane, {.method = Transport::Method::kBatch,
               .route = lane->first,
               .deadline = batch->deadline,
               .request = &batch->request,
               .response = &batch->response,
               .done = [this, lane, batch](const absl::Status& status) {
                 OnBatch(lane->second, *batch, status);
               }});
}

std::vector<uint64_t> Dispatcher::OnRiders(const Batch& batch, const absl::Status& status) {
  const bool judged = status.ok() && batch.response.changes_size() == batch.request.changes_size();
  if (status.ok() && !judged) server_takes_changes_ = false;
  std::vector<uint64_t> failed;
  for (int i = 0; i < std::ssize(batch.riders); ++i) {
    const auto& [name, revision, ride] = batch.riders[i];
    const bool refused = judged && batch.response.changes(i).has_error();
    if (!judged || refused) failed.push_back(ride);
    const auto entry = instances_.find(name);
    if (entry == instances_.end() || entry->second.ride != ride) continue;
    Instance& instance = entry->second;
    instance.ride = 0;
    instance.pipelined = false;
    // What stopped the batch need not stop the change.
    instance.goes_alone = !judged;
    absl::Status verdict = refused ? StatusOf(batch.response.changes(i).error()) : absl::OkStatus();
    if (!judged) verdict = absl::UnavailableError(status.message());
    OnInstance(entry, MethodOf(batch.request.changes(i)), revision, verdict);
  }
  return failed;
}

void Dispatcher::OnBatch(Lane& lane, Batch& batch, const absl::Status& status) {
  const std::vector<uint64_t> failed_rides = OnRiders(batch, status);
  const int count = batch.request.queries_size();
  for (int i = 0; i < count; ++i) {
    const QueryPtr& query = batch.queries[i];
    if (!query->live()) continue;
    const uint64_t ride = std::exchange(query->ride, 0);
    if (status.ok() && std::ranges::binary_search(failed_rides, ride)) {
      // Whatever it was answered on, that was not this client's instance.
      query->query.Swap(batch.request.mutable_queries(i));
      Route(query);
      continue;
    }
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
      failure = StatusOf(error);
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
  ForEachOther(query.query, [&](const auto&, Instances::iterator other) {
    query.brings_others = true;
    if (other->second.log.route() == query.route) other->second.held = 0;
  });
  if (entry == instances_.end() && !query.brings_others) return false;
  // Otherwise the news is older than our last call, and the query need only be tried again.
  if (entry != instances_.end() && query.sync == entry->second.syncs) entry->second.held = 0;
  // Twice over, as behind a proxy that ignores the routing key: do not spin.
  if (++query.resends > 1) BackOff(lane, error);
  return true;
}

void Dispatcher::Sync(Instances::iterator instance) {
  if (std::exchange(instance->second.syncing, true)) return;
  ++unsettled_;
  lanes_[instance->second.log.route()].instances.push_back(instance);
}

std::pair<v1::Change, uint64_t> Dispatcher::NextChange(Instances::iterator entry) {
  InstanceLog& log = entry->second.log;
  auto step = log.TakeStepAfter(entry->second.held);
  const uint64_t revision = step ? step->revision() : log.revision();
  const auto name = [&](auto& request) {
    request.set_map(entry->first.map);
    request.set_instance(entry->first.instance);
  };
  v1::Change change;
  if (log.deleted()) {
    name(*change.mutable_delete_instance());
  } else if (step) {
    name(*change.mutable_update_instance() = *std::move(step));
  } else {
    name(*change.mutable_set_instance() = log.Whole());
  }
  return {std::move(change), revision};
}

void Dispatcher::SendInstance(Lanes::iterator lane) {
  const auto entry = lane->second.instances.front();
  lane->second.instances.pop_front();
  auto [change, revision] = NextChange(entry);
  SendAlone(lane, entry, std::move(change), revision);
}

void Dispatcher::SendAlone(Lanes::iterator lane, Instances::iterator entry, v1::Change change,
                           uint64_t revision) {
  // Each of the three replies is a ChangeResult on the wire.
  const auto messages = std::make_shared<std::pair<v1::Change, v1::ChangeResult>>(
      std::move(change), v1::ChangeResult());
  entry->second.goes_alone = false;
  Start(lane, {.method = MethodOf(messages->first),
               .route = entry->second.log.route(),  // Not the lane's, if SetInstance changed it.
               .deadline = ClientClock::now() + options_.deadline,
               .request = &RequestOf(messages->first),
               .response = &messages->second,
               .done = [this, entry, revision, messages](const absl::Status& status) {
                 OnInstance(entry, MethodOf(messages->first), revision, status);
               }});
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
