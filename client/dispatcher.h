#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <queue>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "client/client.h"
#include "client/instance_log.h"
#include "client/transport.h"

namespace jerboa {

using CrowdPtr = std::shared_ptr<const v1::Crowd>;

// A query on its way. The game's thread hands it over at Flush, and gets it back finished.
struct PendingQuery {
  v1::Query query;
  CrowdPtr crowd;  // The one that it names, if the client has it.
  std::string route;
  std::chrono::milliseconds timeout{0};
  ClientClock::time_point flushed;
  Reply reply;

  std::function<void(Reply&)> on_reply;  // The game's thread's throughout.
  std::atomic<bool> withdrawn = false;   // Set by the game's thread at any time.

  // The rest is the dispatcher's.
  bool finished = false;
  uint64_t revision = 0;  // Of its instance, that it must see; 0 if that is not this client's.
  uint64_t sync = 0;      // Instance::syncs when it was last cleared to go.
  uint64_t ride = 0;      // Of the change that it is in flight with, if any.
  int resends = 0;
  // A route's other instances: whether it has their revisions, and waits for one; and whether those
  // that live under other keys must go with it.
  bool knows_others = false;
  bool awaits_other = false;
  bool brings_others = false;
  absl::Status last_failure;

  bool live() const { return !finished && !withdrawn.load(std::memory_order_relaxed); }
  ClientClock::time_point deadline() const { return flushed + timeout; }
};
using QueryPtr = std::shared_ptr<PendingQuery>;

// What the game's thread gives the dispatcher at a Flush.
struct Outbound {
  std::vector<InstanceChange> changes;
  std::vector<QueryPtr> queries;
};

// What comes back.
struct Inbound {
  struct Verdict {
    InstanceName name;
    uint64_t revision;
    absl::Status status;
  };

  std::vector<QueryPtr> finished;
  std::vector<Verdict> verdicts;
};

// The client's network thread, less the thread: it batches, retries, enforces deadlines, and sends
// each query with the revision of the instance that it must see, or once the server has that.
class Dispatcher {
 public:
  Dispatcher(ClientOptions options, Transport& transport);

  void Accept(Outbound outbound);

  // Fails what is overdue and starts the calls that can start. Gives the time by which to call it
  // again, if no call has ended sooner.
  ClientClock::time_point Pump();

  Inbound TakeInbound() { return std::exchange(inbound_, {}); }
  const ClientStats& stats() const { return stats_; }

  // After Pump: whether every query is finished and every change settled.
  bool idle() const { return deadlines_.empty() && unsettled_ == 0; }

 private:
  struct Instance {
    InstanceLog log;
    uint64_t held = 0;      // The revision that the server is believed to have; 0 for none.
    uint64_t last_set = 0;  // The revision at which a server last took the whole of it.
    uint64_t syncs = 0;     // Calls that have succeeded.
    bool syncing = false;   // In a lane's queue, in a call, or resting.
    // Its change is in flight in a batch, as the ride of this number.
    uint64_t ride = 0;
    bool pipelined = false;   // That is a step, which `held` takes for granted.
    bool goes_alone = false;  // Its next change does.
    ClientClock::duration backoff{0};
    std::vector<QueryPtr> waiting;
    absl::Status last_failure;
    ClientClock::time_point refused_until;  // Until then, queries get `last_failure` at once.
  };
  using Instances = std::map<InstanceName, Instance>;

  // The traffic of one routing key, which backs off as one.
  struct Lane {
    std::deque<Instances::iterator> instances;
    std::deque<QueryPtr> queries;
    size_t calls = 0;
    bool instances_turn = false;
    ClientClock::duration backoff{0};
    ClientClock::time_point resume_at;
    absl::Status last_failure;
  };
  using Lanes = std::map<std::string, Lane>;

  struct Batch;

  Instances::iterator InstanceOf(PendingQuery& query);
  static void Clear(PendingQuery& query, const Instance& instance);  // To go.
  // Calls visit(v1::RouteInstance&, Instances::iterator) for this client's among a route's
  // `instances`.
  template <class Visit>
  void ForEachOther(v1::Query& query, Visit visit);
  // False if it has taken the query, to fail it or until the server has one of those.
  bool ClearOthers(QueryPtr& query);
  void BringOthers(Batch& batch, const std::string& route);
  void Await(QueryPtr query, Instances::iterator entry);
  void Route(QueryPtr query);
  void Finish(const QueryPtr& query, absl::StatusOr<v1::Answer> answer);
  void Expire(const QueryPtr& query);
  // Doubles `backoff`, within its bounds, and gives the time to try again.
  ClientClock::time_point Lengthen(ClientClock::duration& backoff);
  void BackOff(Lane& lane, const absl::Status& failure);
  // Starts a call, and keeps the lane's count of calls and its back-off.
  void Start(Lanes::iterator lane, Transport::Call call);

  // Sends the lane's next changes in one batch with its queries. False if either is lacking.
  bool SendTick(Lanes::iterator lane);
  void Ride(Instances::iterator entry, v1::Change change, uint64_t revision, Batch& batch);
  // Queues a pipelined instance again. The outcome of its ride no longer counts.
  void Unpipe(Instances::iterator entry);
  // Fills the batch up with the lane's queries.
  void SendBatch(Lanes::iterator lane, const std::shared_ptr<Batch>& batch);
  // Gives the rides that failed, in order.
  std::vector<uint64_t> OnRiders(const Batch& batch, const absl::Status& status);
  void OnBatch(Lane& lane, Batch& batch, const absl::Status& status);
  // Takes a server's word that it lacks the query's instance. False if we cannot help that.
  bool Resend(Lane& lane, PendingQuery& query, const absl::Status& error);

  void Sync(Instances::iterator instance);
  // With the revision that it leads to.
  static std::pair<v1::Change, uint64_t> NextChange(Instances::iterator entry);
  void SendInstance(Lanes::iterator lane);
  void SendAlone(Lanes::iterator lane, Instances::iterator entry, v1::Change change,
                 uint64_t revision);
  void OnInstance(Instances::iterator entry, Transport::Method method, uint64_t revision,
                  const absl::Status& status);

  struct Later {
    bool operator()(const QueryPtr& a, const QueryPtr& b) const {
      return a->deadline() > b->deadline();
    }
  };

  ClientOptions options_;
  Transport& transport_;
  std::minstd_rand jitter_;
  Instances instances_;
  size_t unsettled_ = 0;  // Instances that are syncing.
  std::multimap<ClientClock::time_point, Instances::iterator> resting_;
  Lanes lanes_;  // Those with anything queued or in flight.
  std::priority_queue<QueryPtr, std::vector<QueryPtr>, Later> deadlines_;
  uint64_t rides_ = 0;
  bool server_takes_changes_ = true;  // In a batch. An older one passes over them.
  Inbound inbound_;
  ClientStats stats_;
};

}  // namespace jerboa
