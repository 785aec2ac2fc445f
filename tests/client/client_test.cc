// The client against a scripted network, which can do what a real one does only now and then.

#include "client/client.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "client/npc/random.h"
#include "client/transport.h"
#include "tests/client/queries.h"

namespace jerboa {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Method = Transport::Method;

// Holds each call until the test ends it.
class ScriptedTransport final : public Transport {
 public:
  void Start(Call call) override {
    const std::lock_guard lock(mutex_);
    started_.push_back(std::move(call));
    changed_.notify_all();
  }

  void Poll(ClientClock::time_point until) override {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, std::min(until, ClientClock::now() + 1h),
                        [&] { return woken_ || !ended_.empty(); });
    woken_ = false;
    const auto ended = std::exchange(ended_, {});
    lock.unlock();
    for (const auto& [call, status] : ended) call.done(status);
  }

  void Wake() override {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    changed_.notify_all();
  }

  std::optional<Call> TryNext(std::chrono::microseconds timeout) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, timeout, [&] { return !started_.empty(); })) return std::nullopt;
    Call call = std::move(started_.front());
    started_.pop_front();
    return call;
  }
  Call Next() { return TryNext(kPatience).value(); }

  void End(Call call, absl::Status status = {}) {
    const std::lock_guard lock(mutex_);
    ended_.emplace_back(std::move(call), std::move(status));
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Call> started_;
  std::vector<std::pair<Call, absl::Status>> ended_;
  bool woken_ = false;
};

template <typename Request>
const Request& RequestOf(const Transport::Call& call) {
  return dynamic_cast<const Request&>(*call.request);
}

std::vector<float> GoalsOf(const Transport::Call& call) {
  std::vector<float> goals;
  for (const v1::Query& query : RequestOf<v1::BatchRequest>(call).queries()) {
    goals.push_back(query.find_path().goal().x());
  }
  return goals;
}

v1::Answer& AddAnswer(const Transport::Call& call) {
  return *dynamic_cast<v1::BatchResponse&>(*call.response).add_answers();
}

class ScriptedClient : public testing::Test {
 protected:
  ScriptedClient() { Open({}); }

  void Open(ClientOptions options) {
    options.address = "script";
    options.deadline = kPatience;
    options.min_backoff = std::min(options.min_backoff, 2ms);
    auto transport = std::make_unique<ScriptedTransport>();
    network_ = transport.get();
    client_ = Transport::MakeClient(options, std::move(transport));
  }

  // Each path costs its goal's x.
  void Answer(Transport::Call call) {
    for (const float goal : GoalsOf(call)) AddAnswer(call).mutable_find_path()->set_cost(goal);
    network_->End(std::move(call));
  }

  std::vector<Reply> Replies() {
    EXPECT_TRUE(client_->Wait(kPatience));
    return client_->Collect();
  }

  std::vector<double> Costs() {
    std::vector<double> costs;
    for (const Reply& reply : Replies()) costs.push_back(reply.answer.value().find_path().cost());
    return costs;
  }

  const InstanceName raid_{"keep", "raid"};
  ScriptedTransport* network_ = nullptr;
  std::unique_ptr<Client> client_;
};

TEST_F(ScriptedClient, SendsOneBatchForEachKeyAndRepliesInTheOrderAsked) {
  client_->Ask(PathTo(1));
  client_->Ask(PathTo(2), {.route = "north"});
  v1::Query field;
  field.mutable_get_flow_field()->set_map("keep");
  client_->Ask(field);
  client_->Ask(PathTo(3));
  EXPECT_FALSE(network_->TryNext(20ms));
  client_->Flush();
  const Transport::Call bulky = network_->Next();
  const Transport::Call keep = network_->Next();
  const Transport::Call north = network_->Next();
  EXPECT_EQ(keep.route, "keep");
  EXPECT_THAT(GoalsOf(keep), ElementsAre(1, 3));
  EXPECT_EQ(north.route, "north");
  EXPECT_TRUE(client_->Collect().empty());
  for (const Transport::Call& call : {north, keep, bulky}) Answer(call);
  EXPECT_THAT(Costs(), ElementsAre(1, 2, 0, 3));
  EXPECT_TRUE(client_->Collect().empty());
}

TEST_F(ScriptedClient, ANewerQuerySupersedesOneThatIsQueuedInFlightOrAnswered) {
  client_->Ask(PathTo(1), {.npc = 7});
  client_->Ask(PathTo(2), {.npc = 7});
  client_->Flush();
  const Transport::Call in_flight = network_->Next();
  EXPECT_THAT(GoalsOf(in_flight), ElementsAre(2));
  client_->Ask(PathTo(3), {.npc = 7});
  client_->Ask(PathTo(9), {.npc = 8});
  client_->Flush();
  Answer(network_->Next());
  Answer(in_flight);
  ASSERT_TRUE(client_->Wait(kPatience));
  client_->Cancel(8);
  client_->Ask(PathTo(4), {.npc = 7});
  client_->Flush();
  Answer(network_->Next());
  EXPECT_THAT(Costs(), ElementsAre(4));
  EXPECT_EQ(client_->pending(), 0);
  EXPECT_EQ(client_->stats().superseded_queries, 4);
}

TEST_F(ScriptedClient, ASlowServersAnswerDoesNotFollowTheTimeout) {
  client_->Ask(PathTo(1), {.deadline = 200ms});
  client_->Ask(PathTo(2));
  client_->Flush();
  const Transport::Call slow = network_->Next();
  std::vector<Reply> replies;
  for (; replies.empty(); replies = client_->Collect()) std::this_thread::sleep_for(5ms);
  EXPECT_EQ(replies[0].answer.status(),
            absl::DeadlineExceededError("no answer from script in 200 ms"));
  Answer(slow);
  EXPECT_THAT(Costs(), ElementsAre(2));
}

TEST_F(ScriptedClient, RetriesWaitLongerEachTimeAndARefusalIsNotRetried) {
  client_->Ask(PathTo(1));
  client_->Flush();
  Transport::Call call = network_->Next();
  for (auto least = 1ms; least <= 32ms; least *= 2) {
    const auto failed = ClientClock::now();
    network_->End(call, absl::ResourceExhaustedError("busy"));
    call = network_->Next();
    EXPECT_GE(ClientClock::now() - failed, least);
    EXPECT_THAT(GoalsOf(call), ElementsAre(1));
  }
  network_->End(call, absl::UnauthenticatedError("who?"));
  EXPECT_EQ(Replies().at(0).answer.status(), absl::UnauthenticatedError("who?"));
}

TEST_F(ScriptedClient, KeepsToItsLimits) {
  Open({.max_batch = 2, .max_calls_per_route = 1, .max_pending = 3});
  for (int goal = 1; goal <= 4; ++goal) client_->Ask(PathTo(goal));
  client_->Flush();
  EXPECT_TRUE(absl::IsResourceExhausted(client_->Collect().at(0).answer.status()));
  const Transport::Call first = network_->Next();
  EXPECT_THAT(GoalsOf(first), ElementsAre(1, 2));
  EXPECT_FALSE(network_->TryNext(20ms));
  network_->End(first);  // With no answers at all.
  Answer(network_->Next());
  const std::vector<Reply> replies = Replies();
  EXPECT_EQ(replies.at(1).answer.status().message(), "the server gave 0 answers to 2 queries");
  EXPECT_TRUE(replies.at(2).answer.ok());
}

TEST_F(ScriptedClient, ATicksChangesCrowdAndQueriesAreOneMessage) {
  client_->SetInstance(raid_, {WallAt("a", 1)}, {.route = "zone 9"});
  client_->Flush();
  network_->End(network_->Next());
  v1::Query query = PathTo(1, raid_);
  query.mutable_find_path()->set_crowd("yard");
  const auto tick = [&](float body) {
    client_->Ask(query, {.route = "elsewhere"});
    EXPECT_TRUE(client_->UpdateInstance(raid_, {}, {WallAt("b", 2), WallAt("c", 3)}).ok());
    EXPECT_TRUE(client_->UpdateInstance(raid_, {"a", "b"}, {}).ok());
    for (const char* id : {"yard", "unused"}) {
      v1::Crowd crowd;
      crowd.set_id(id);
      crowd.add_x(body);
      client_->SetCrowd(crowd);
    }
    client_->Flush();
    return network_->Next();
  };
  // The second does not wait for the first to be answered.
  const std::array calls = {tick(5), tick(6)};
  EXPECT_FALSE(network_->TryNext(20ms));
  EXPECT_TRUE(absl::IsUnavailable(client_->InstanceStatus(raid_)));
  for (const int i : {1, 0}) {
    const auto& batch = RequestOf<v1::BatchRequest>(calls[i]);
    EXPECT_EQ(calls[i].route, "zone 9");
    ASSERT_TRUE(batch.changes_size() == 1 && batch.crowds_size() == 1);
    const v1::UpdateInstanceRequest& step = batch.changes(0).update_instance();
    EXPECT_THAT(step.remove(), ElementsAre("a", "b"));
    EXPECT_EQ(step.add_size(), 1);
    EXPECT_EQ(step.revision(), client_->InstanceRevision(raid_) - 1 + i);
    EXPECT_THAT(batch.crowds(0).x(), ElementsAre(5 + i));
    EXPECT_EQ(batch.queries(0).find_path().min_revision(), step.revision());
    dynamic_cast<v1::BatchResponse&>(*calls[i].response).add_changes();
    Answer(calls[i]);
  }
  EXPECT_THAT(Costs(), ElementsAre(1, 1));
  EXPECT_TRUE(client_->InstanceStatus(raid_).ok());
}

TEST_F(ScriptedClient, AServerThatPassesOverABatchsChangesGetsThemInCallsOfTheirOwn) {
  client_->SetInstance(raid_, {WallAt("a", 1)});
  client_->Ask(PathTo(1, raid_));
  client_->Flush();
  const Transport::Call ignored = network_->Next();
  AddAnswer(ignored).mutable_find_path()->set_cost(99);
  network_->End(ignored);
  const Transport::Call change = network_->Next();
  EXPECT_EQ(change.method, Method::kSetInstance);
  network_->End(change);
  Answer(network_->Next());
  EXPECT_THAT(Costs(), ElementsAre(1));
}

TEST_F(ScriptedClient, AnInstancePastALimitFailsOnlyItsOwnQueries) {
  Open({.min_backoff = 2ms, .max_backoff = 2ms});
  client_->SetInstance(raid_, {});
  client_->Ask(PathTo(1, raid_), {.deadline = 300ms});
  client_->Flush();
  std::vector<Reply> replies;
  for (; replies.empty(); replies = client_->Collect()) {
    network_->End(network_->Next(), absl::ResourceExhaustedError("too many patches"));
  }
  EXPECT_THAT(replies[0].answer.status().ToString(), HasSubstr("too many patches"));
  EXPECT_THAT(client_->InstanceStatus(raid_).ToString(), HasSubstr("too many patches"));
}

// A server's handling of one instance, as the API describes it. Its answer to a path is the ids of
// the patches, bottom first, in `map_version`.
struct ModelReplica {
  absl::Status Serve(const Transport::Call& call) {
    if (call.method == Method::kBatch) {
      for (const v1::Change& change : RequestOf<v1::BatchRequest>(call).changes()) {
        v1::ChangeResult& result = *dynamic_cast<v1::BatchResponse&>(*call.response).add_changes();
        const absl::Status status =
            change.has_set_instance()
                ? Serve({.method = Method::kSetInstance, .request = &change.set_instance()})
                : Serve({.method = Method::kUpdateInstance, .request = &change.update_instance()});
        if (!status.ok()) result.mutable_error()->set_code(status.raw_code());
      }
      for (const v1::Query& query : RequestOf<v1::BatchRequest>(call).queries()) {
        v1::Answer& answer = AddAnswer(call);
        if (revision == 0 || revision < query.find_path().min_revision()) {
          answer.mutable_error()->set_code(5);
          answer.mutable_error()->set_resend_instance(true);
        } else {
          answer.mutable_find_path()->set_map_version(ids);
          answer.mutable_find_path()->set_revision(revision);
        }
      }
    } else if (call.method == Method::kSetInstance) {
      const auto& request = RequestOf<v1::SetInstanceRequest>(call);
      if (request.revision() < revision) return absl::FailedPreconditionError("old");
      *this = {request.revision()};
      for (const v1::Patch& patch : request.patches()) ids += patch.id();
    } else {
      const auto& request = RequestOf<v1::UpdateInstanceRequest>(call);
      if (request.revision() != revision + 1) return absl::FailedPreconditionError("not next");
      ++revision;
      for (const std::string& id : request.remove()) std::erase(ids, id[0]);
      for (const v1::Patch& patch : request.add()) Put(patch.id()[0]);
    }
    return absl::OkStatus();
  }

  void Put(char id) {
    std::erase(ids, id);
    ids += id;
  }

  uint64_t revision = 0;
  std::string ids = {};
};

TEST_F(ScriptedClient, NoDoorIsLostAndNoAnswerComesTwiceWhateverTheNetworkDoes) {
  Open({.min_backoff = 1ms, .max_backoff = 1ms});
  npc::Random random(1);
  ModelReplica truth;
  ModelReplica replicas[2];
  size_t serving = 0;
  std::map<uint64_t, std::string> history;  // The patches at each revision.
  std::map<Ticket, uint64_t> owed;          // The revision that each query must see.
  std::map<uint64_t, Ticket> latest;        // By NPC.
  std::vector<Transport::Call> in_flight;
  client_->SetInstance(raid_, {});

  for (int tick = 0; tick < 1500 || !owed.empty(); ++tick) {
    const bool stormy = tick < 1500;
    for (uint32_t changes = stormy ? random.Below(3) : 0; changes > 0; --changes) {
      const std::string gone(1, 'a' + random.Below(6));
      const std::string added(1, 'a' + random.Below(6));
      ASSERT_TRUE(client_->UpdateInstance(raid_, {gone}, {WallAt(added, 0)}).ok());
      std::erase(truth.ids, gone[0]);
      truth.Put(added[0]);
    }
    history[client_->InstanceRevision(raid_)] = truth.ids;
    if (stormy) {
      const uint64_t npc = random.Below(200);
      owed.erase(latest[npc]);
      latest[npc] = client_->Ask(PathTo(1, raid_), {.npc = npc});
      owed[latest[npc]] = client_->InstanceRevision(raid_);
    }
    client_->Flush();

    while (auto call = network_->TryNext(200us)) in_flight.push_back(*std::move(call));
    for (uint32_t ends = random.Below(5); ends > 0 && !in_flight.empty(); --ends) {
      std::swap(in_flight[random.Below(in_flight.size())], in_flight.back());
      const uint32_t fate = stormy ? random.Below(40) : 40;
      if (fate == 0) replicas[serving] = {};  // A restart.
      if (fate == 1) serving ^= 1;            // Another replica takes over.
      absl::Status status = absl::UnavailableError("lost");
      if (fate != 2) status = replicas[serving].Serve(in_flight.back());
      if (fate == 3) status = absl::DeadlineExceededError("done, but never acknowledged");
      network_->End(in_flight.back(), status);
      in_flight.pop_back();
    }

    for (const Reply& reply : client_->Collect()) {
      ASSERT_TRUE(reply.answer.ok()) << reply.answer.status();
      const auto debt = owed.extract(reply.ticket);
      ASSERT_TRUE(debt) << "a second reply, or one to a superseded query";
      const v1::FindPathResponse& path = reply.answer->find_path();
      ASSERT_GE(path.revision(), debt.mapped());
      ASSERT_EQ(path.map_version(), history.at(path.revision()));
    }
  }
  EXPECT_GT(client_->stats().instance_resends, 0);
  EXPECT_EQ(client_->pending(), 0);
}

}  // namespace
}  // namespace jerboa
