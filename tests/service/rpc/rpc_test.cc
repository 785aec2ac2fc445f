// The server's gRPC threads and the client's, in this process, where a sanitizer can watch them.

#include <gmock/gmock.h>

#include <atomic>
#include <set>
#include <thread>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "client/client.h"
#include "service/rpc/rpc_server.h"
#include "tests/client/queries.h"
#include "tests/eventually.h"
#include "tests/files.h"
#include "tests/service/connection.h"

namespace jerboa {
namespace {

constexpr int kCallers = 4;
constexpr int kQueriesInBatch = 20;

class ServedInProcess : public testing::Test {
 protected:
  ServedInProcess() {
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);  // As the program does.
    // From (0,0) to (4,0) costs 4; with (2,0) shut, 8.
    WriteWhole(maps_.path() / "keep.map",
               "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n");
    service_ = Service::Open({.catalog = {.folder = maps_.path()}, .workers = 4}).value();
    server_ = RpcServer::Start("127.0.0.1:0", /*loopback=*/true,
                               {.io_threads = 2, .drain_seconds = 120}, *service_)
                  .value();
    address_ = absl::StrCat("127.0.0.1:", server_->port());
  }

  // Runs `caller` on kCallers threads, until the result is destroyed.
  static std::vector<std::jthread> Callers(const std::function<void(int)>& caller) {
    std::vector<std::jthread> threads;
    threads.reserve(kCallers);
    for (int i = 0; i < kCallers; ++i) threads.emplace_back(caller, i);
    return threads;
  }

  // Each path of the batch costs `id` % 5.
  static std::string Batch(uint64_t id) {
    v1::StreamRequest batch;
    batch.set_id(id);
    for (int i = 0; i < kQueriesInBatch; ++i) *batch.add_queries() = PathTo(id % 5);
    return batch.SerializeAsString();
  }

  static uint64_t CheckedId(const std::string& reply) {
    v1::StreamResponse response;
    EXPECT_TRUE(response.ParseFromString(reply));
    EXPECT_EQ(response.answers_size(), kQueriesInBatch);
    for (const v1::Answer& answer : response.answers()) {
      EXPECT_EQ(answer.find_path().cost(), response.id() % 5);
    }
    return response.id();
  }

  bool Reports(const std::string& sample) const {
    return absl::StrContains(service_->MetricsText(), absl::StrCat("\njerboa_", sample, "\n"));
  }

  TempFolder maps_;
  std::unique_ptr<Service> service_;
  std::unique_ptr<RpcServer> server_;
  std::string address_;
};

TEST_F(ServedInProcess, StreamsAnswerEachBatchOnceThoughMoreAreSentThanMayBeOpen) {
  Callers([&](int) {
    constexpr size_t kBatches = 50;
    const Connection api(address_);
    const auto stream = api.Open("Stream");
    for (uint64_t id = 0; id < kBatches; ++id) ASSERT_TRUE(stream->Write(Batch(id)));
    stream->EndWrites();
    std::set<uint64_t> answered;
    while (const auto reply = stream->Read())
      EXPECT_TRUE(answered.insert(CheckedId(*reply)).second);
    EXPECT_EQ(answered.size(), kBatches);
    EXPECT_EQ(stream->Finish().status(), absl::OkStatus());
  });
}

TEST_F(ServedInProcess, StreamsThatAreCancelledWithBatchesOpenLeaveNothingBehind) {
  Callers([&](int) {
    const Connection api(address_);
    for (int round = 0; round < 12; ++round) {
      const auto stream = api.Open("Stream");
      for (int id = 0; id <= round; ++id) ASSERT_TRUE(stream->Write(Batch(id)));
      if (round % 2 == 0) CheckedId(stream->Read().value());
    }
  });
  EXPECT_TRUE(Eventually(
      [&] { return Reports("streams 0") && Reports(R"(memory_bytes{part="buffers"} 0)"); }));
}

TEST_F(ServedInProcess, StoppingEndsBusyStreamsAsUnavailable) {
  std::atomic<int> busy = 0;
  const auto callers = Callers([&](int) {
    const Connection api(address_);
    const auto stream = api.Open("Stream");
    uint64_t id = 0;
    while (id < 4) ASSERT_TRUE(stream->Write(Batch(id++)));
    while (const auto reply = stream->Read()) {
      if (CheckedId(*reply) == 0) ++busy;
      if (!stream->Write(Batch(id++))) break;
    }
    EXPECT_EQ(stream->Finish().status().code(), absl::StatusCode::kUnavailable);
  });
  EXPECT_TRUE(Eventually([&] { return busy == kCallers; }));
  server_.reset();
  EXPECT_TRUE(Reports("streams 0"));
}

TEST_F(ServedInProcess, ClientsSeeTheirOwnDoorsAndMayGoWithCallsInFlight) {
  Callers([&](int caller) {
    const auto client = Client::Connect({.address = address_, .deadline = kPatience}).value();
    const InstanceName raid{"keep", absl::StrCat("raid-", caller)};
    for (int tick = 0; tick < 20; ++tick) {
      const bool shut = tick % 2 == 1;
      client->SetInstance(raid, shut ? std::vector{WallAt("gate", 2)} : std::vector<v1::Patch>());
      // The second of each NPC's queries supersedes the first, wherever that has got to.
      for (const int goal : {1, 4}) {
        for (uint64_t npc = 0; npc < 10; ++npc) client->Ask(PathTo(goal, raid), {.npc = npc});
        client->Flush();
      }
      ASSERT_TRUE(client->Wait(kPatience));
      const std::vector<Reply> replies = client->Collect();
      ASSERT_EQ(replies.size(), 10);
      for (const Reply& reply : replies) {
        EXPECT_EQ(reply.answer.value().find_path().cost(), shut ? 8 : 4);
      }
    }
    for (int i = 0; i < 500; ++i) client->Ask(PathTo(4, raid));
    client->Flush();
  });
}

}  // namespace
}  // namespace jerboa
