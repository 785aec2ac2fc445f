#include "client/client.h"

#include <algorithm>
#include <condition_variable>
#include <iterator>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "client/dispatcher.h"
#include "client/query_parts.h"

namespace jerboa {
namespace {

// Longer times are cut to this, so that adding one to a clock cannot overflow.
constexpr std::chrono::milliseconds kLongestTimeout = std::chrono::hours(24);

template <typename T>
void MoveAppend(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  from.clear();
}

absl::Status NoSuchInstance(const InstanceName& name) {
  return absl::NotFoundError(absl::StrCat("this client has set no instance \"", name.instance,
                                          "\" of the map \"", name.map, "\""));
}

}  // namespace

struct Client::State {
  struct Instance {
    uint64_t revision = 0;
    uint64_t changed_in_flush = 0;
    Inbound::Verdict verdict = {};
  };

  // The network thread.
  void Run() {
    Dispatcher dispatcher(options, *transport);
    while (true) {
      std::unique_lock lock(mutex);
      if (stopping) return;
      std::vector<Outbound> flushed = std::exchange(outbox, {});
      lock.unlock();

      for (Outbound& outbound : flushed) dispatcher.Accept(std::move(outbound));
      const ClientClock::time_point next = dispatcher.Pump();
      Inbound inbound = dispatcher.TakeInbound();

      lock.lock();
      MoveAppend(inbound.finished, inbox.finished);
      MoveAppend(inbound.verdicts, inbox.verdicts);
      network_stats = dispatcher.stats();
      idle = outbox.empty() && dispatcher.idle();
      if (idle) became_idle.notify_all();
      lock.unlock();
      transport->Poll(next);
    }
  }

  // Gives the change the instance's next revision, unless this flush already has one.
  void Change(Instance& instance, InstanceChange change) {
    if (std::exchange(instance.changed_in_flush, flush) != flush) ++instance.revision;
    highest_revision = std::max(highest_revision, instance.revision);
    change.revision = instance.revision;
    queued.changes.push_back(std::move(change));
  }

  void Withdraw(PendingQuery& query) {
    query.withdrawn.store(true, std::memory_order_relaxed);
    query.on_reply = nullptr;
    --pending;
    ++stats.superseded_queries;
  }

  ClientOptions options;
  std::unique_ptr<Transport> transport;

  // The game's thread's.
  Outbound queued;
  std::vector<QueryPtr> refused;
  absl::flat_hash_map<uint64_t, QueryPtr> by_npc;
  std::map<InstanceName, Instance> instances;
  absl::flat_hash_map<std::string, CrowdPtr> crowds;
  Ticket last_ticket = 0;
  uint64_t flush = 1;
  uint64_t highest_revision = 0;
  size_t pending = 0;
  ClientStats stats;

  // Held only to move pointers, so neither thread waits on the other's work.
  std::mutex mutex;
  std::condition_variable became_idle;
  std::vector<Outbound> outbox;
  Inbound inbox;
  ClientStats network_stats;
  bool idle = true;
  bool stopping = false;

  std::thread thread;
};

Client::Client(const ClientOptions& options, std::unique_ptr<Transport> transport)
    : state_(std::make_unique<State>()) {
  state_->options = options;
  state_->options.deadline = std::min(options.deadline, kLongestTimeout);
  state_->transport = std::move(transport);
  state_->thread = std::thread(&State::Run, state_.get());
}

Client::~Client() {
  {
    const std::lock_guard lock(state_->mutex);
    state_->stopping = true;
  }
  state_->transport->Wake();
  state_->thread.join();
}

Ticket Client::Ask(v1::Query query, AskOptions options) {
  State& state = *state_;
  auto pending = std::make_shared<PendingQuery>();
  pending->query = std::move(query);
  pending->route = std::move(options.route);
  pending->timeout = std::clamp(options.deadline.value_or(state.options.deadline),
                                std::chrono::milliseconds(0), kLongestTimeout);
  pending->on_reply = std::move(options.on_reply);
  pending->reply.ticket = ++state.last_ticket;
  pending->reply.npc = options.npc;
  if (options.npc) {
    const QueryPtr older = std::exchange(state.by_npc[*options.npc], pending);
    if (older != nullptr) state.Withdraw(*older);
  }
  if (state.pending++ < state.options.max_pending) {
    state.queued.queries.push_back(std::move(pending));
  } else {
    pending->reply.answer = absl::ResourceExhaustedError(absl::StrCat(
        "the client already has its limit of ", state.options.max_pending, " queries unanswered"));
    state.refused.push_back(std::move(pending));
  }
  return state.last_ticket;
}

void Client::Cancel(uint64_t npc) {
  if (const auto node = state_->by_npc.extract(npc)) state_->Withdraw(*node.mapped());
}

bool Client::IsPending(uint64_t npc) const { return state_->by_npc.contains(npc); }

void Client::Flush() {
  State& state = *state_;
  if (state.queued.queries.empty() && state.queued.changes.empty()) return;
  ++state.flush;
  const auto now = ClientClock::now();
  for (const QueryPtr& query : state.queued.queries) {
    query->flushed = now;
    if (state.crowds.empty()) continue;
    const auto crowd = state.crowds.find(CrowdNamedBy(query->query));
    if (crowd != state.crowds.end()) query->crowd = crowd->second;
  }
  {
    const std::lock_guard lock(state.mutex);
    state.outbox.push_back(std::exchange(state.queued, {}));
    state.idle = false;
  }
  state.transport->Wake();
}

std::vector<Reply> Client::Collect() {
  State& state = *state_;
  std::unique_lock lock(state.mutex);
  Inbound inbound = std::exchange(state.inbox, {});
  state.network_stats.superseded_queries = state.stats.superseded_queries;
  state.stats = state.network_stats;
  lock.unlock();
  state.stats.queries = state.last_ticket;

  for (Inbound::Verdict& verdict : inbound.verdicts) {
    const auto found = state.instances.find(verdict.name);
    if (found != state.instances.end()) found->second.verdict = std::move(verdict);
  }
  MoveAppend(state.refused, inbound.finished);
  std::sort(inbound.finished.begin(), inbound.finished.end(),
            [](const QueryPtr& a, const QueryPtr& b) { return a->reply.ticket < b->reply.ticket; });
  std::vector<Reply> replies;
  for (const QueryPtr& query : inbound.finished) {
    if (query->withdrawn.load(std::memory_order_relaxed)) continue;
    --state.pending;
    if (query->reply.npc) state.by_npc.erase(*query->reply.npc);
    if (query->on_reply) {
      std::exchange(query->on_reply, nullptr)(query->reply);
    } else {
      replies.push_back(std::move(query->reply));
    }
  }
  return replies;
}

bool Client::Wait(std::chrono::milliseconds timeout) {
  Flush();
  state_->transport->Wake();  // It may be waiting on a query that has been cancelled since.
  std::unique_lock lock(state_->mutex);
  return state_->became_idle.wait_for(lock, std::min(timeout, kLongestTimeout),
                                      [this] { return state_->idle; });
}

void Client::SetInstance(const InstanceName& name, std::vector<v1::Patch> patches,
                         InstanceOptions options) {
  const auto [entry, is_new] = state_->instances.try_emplace(name);
  if (is_new) {
    const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
        std::chrono::system_clock::now().time_since_epoch());
    entry->second.revision = std::max<uint64_t>(now.count(), state_->highest_revision);
  }
  state_->Change(entry->second, {.kind = InstanceChange::Kind::kSet,
                                 .name = name,
                                 .add = std::move(patches),
                                 .options = std::move(options)});
}

absl::Status Client::UpdateInstance(const InstanceName& name, std::vector<std::string> remove,
                                    std::vector<v1::Patch> add) {
  const auto entry = state_->instances.find(name);
  if (entry == state_->instances.end()) return NoSuchInstance(name);
  state_->Change(entry->second, {.kind = InstanceChange::Kind::kUpdate,
                                 .name = name,
                                 .remove = std::move(remove),
                                 .add = std::move(add)});
  return absl::OkStatus();
}

absl::Status Client::DeleteInstance(const InstanceName& name) {
  const auto node = state_->instances.extract(name);
  if (!node) return NoSuchInstance(name);
  state_->Change(node.mapped(), {.kind = InstanceChange::Kind::kDelete, .name = name});
  return absl::OkStatus();
}

uint64_t Client::InstanceRevision(const InstanceName& name) const {
  const auto entry = state_->instances.find(name);
  return entry == state_->instances.end() ? 0 : entry->second.revision;
}

absl::Status Client::InstanceStatus(const InstanceName& name) const {
  const auto entry = state_->instances.find(name);
  if (entry == state_->instances.end()) return NoSuchInstance(name);
  const State::Instance& instance = entry->second;
  if (instance.verdict.revision == instance.revision) return instance.verdict.status;
  return absl::UnavailableError("the server has not yet taken the latest change");
}

void Client::SetCrowd(v1::Crowd crowd) {
  CrowdPtr& held = state_->crowds[crowd.id()];
  held = std::make_shared<const v1::Crowd>(std::move(crowd));
}

void Client::DeleteCrowd(const std::string& id) { state_->crowds.erase(id); }

size_t Client::pending() const { return state_->pending; }

const ClientStats& Client::stats() const { return state_->stats; }

}  // namespace jerboa
