#include <csignal>

#include "tests/service/requests.h"

namespace jerboa {
namespace {

// One worker, and a map on which a search can take it a good part of a second.
class Overload : public testing::Test {
 protected:
  void Serve(std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"--workers", "1", "--index", "off", "--path-cache", "0"});
    server_.emplace(std::map<std::string, std::string>{{"plain.map", OpenMapFile(1500, 1500)},
                                                       {"keep.map", MapFile(kKeep)}},
                    flags);
  }
  const Connection& api() const { return server_->api(); }
  v1::GetStatsResponse Stats() const { return server_->Stats(); }

  const v1::FindPathRequest slow_ =
      PathRequest("plain", {0, 0}, {1499, 1499}, R"("solver": "SOLVER_DIJKSTRA")");
  std::optional<RealServer> server_;
};

TEST_F(Overload, ALongSearchIsSuspendedForShortOnes) {
  Serve();
  const auto stream = api().Open("Stream");
  ASSERT_TRUE(stream->Write(StreamBatch(1, slow_)));
  ASSERT_TRUE(stream->Write(StreamBatch(2, slow_)));
  ASSERT_TRUE(stream->Write(StreamBatch(3, AcrossKeep(), 200)));
  const v1::StreamResponse first = NextAnswers(*stream);
  ASSERT_EQ(first.id(), 3);
  EXPECT_EQ(first.answers(199).find_path().cost(), 4);
  // Neither the one that was suspended nor the one that was cut short is the worse for it.
  for (int i = 0; i < 2; ++i) {
    EXPECT_NEAR(NextAnswers(*stream).answers(0).find_path().cost(), 1499 * std::sqrt(2), 1e-6);
  }
  EXPECT_EQ(Stats().queries(), 202);
  EXPECT_TRUE(Eventually([&] { return Stats().workspace_bytes() < 4 << 20; }));
}

TEST_F(Overload, DeadWorkIsNotSearched) {
  Serve();
  std::vector<std::unique_ptr<OpenCall>> calls(1000);
  for (auto& call : calls) call = api().Start(slow_);
  ASSERT_TRUE(Eventually([&] {
    const v1::GetStatsResponse stats = Stats();
    return stats.queue_depth() + stats.queries() >= 999;
  }));
  calls.clear();
  EXPECT_EQ(CostOf(api(), AcrossKeep()), 4);
  ASSERT_TRUE(Eventually([&] { return Stats().dropped() + Stats().queries() == 1001; }));
  EXPECT_GT(Stats().dropped(), 950);
}

TEST_F(Overload, ABatchStopsAtItsDeadline) {
  Serve();
  const Connection hasty(server_->address(), {.timeout = std::chrono::milliseconds(500)});
  EXPECT_EQ(StatusOf(hasty, Repeated(slow_, 1000)).code(), Code::kDeadlineExceeded);
  ASSERT_TRUE(Eventually([&] { return Stats().dropped() + Stats().queries() == 1000; }));
  EXPECT_GT(Stats().dropped(), 950);
}

TEST_F(Overload, AFullQueueRefusesSearchesButNotDoors) {
  Serve({"--max-queue", "2"});
  std::vector<std::unique_ptr<OpenCall>> calls(10);
  for (auto& call : calls) call = api().Start(Repeated(slow_, 1000));
  ASSERT_TRUE(Eventually([&] { return Stats().rejected() >= 6; }));
  // Calls may overtake each other, so it is not known which of those were refused. A probe gets in
  // if it comes just as the worker tries a waiting call beside its own.
  const Connection hasty(server_->address(), {.timeout = std::chrono::seconds(1)});
  absl::Status probe;
  ASSERT_TRUE(Eventually([&] {
    probe = StatusOf(hasty, Repeated(slow_, 1000));
    return probe.code() != Code::kDeadlineExceeded;
  }));
  EXPECT_THAT(probe, Fails(Code::kResourceExhausted, "queue is full"));
  EXPECT_EQ(SetKeep(api(), "raid", 1, kGate), absl::OkStatus());
  calls.clear();
  ASSERT_TRUE(Eventually([&] { return Stats().queue_depth() == 0; }));
  EXPECT_EQ(CostOf(api(), AcrossKeep("raid")), 8);
}

TEST_F(Overload, AStreamThatIsNotReadIsNotFed) {
  Serve();
  const std::string batch = StreamBatch(
      1, PathRequest("plain", {0, 0}, {1499, 0}, R"("shape": "SHAPE_CELLS")"), 50);  // 600 KB back.
  const uint64_t before = Stats().allocated_bytes();
  auto stream = api().Open("Stream");
  int written = 0;
  while (written < 50'000 && stream->Write(batch, std::chrono::milliseconds(500))) ++written;
  EXPECT_LT(written, 50'000);
  EXPECT_LT(Stats().queries(), 50 * 100);
  EXPECT_LE(Stats().allocated_bytes(), before + (64 << 20));
  EXPECT_EQ(CostOf(api(), AcrossKeep()), 4);
  stream.reset();
  EXPECT_TRUE(Eventually([&] { return Stats().streams() == 0; }));
}

TEST_F(Overload, SigtermAnswersWhatWasAccepted) {
  Serve({"--drain-seconds", "100"});
  const auto call = api().Start(slow_);
  const auto stream = api().Open("Stream");
  ASSERT_TRUE(stream->Write(StreamBatch(1, slow_)));
  ASSERT_TRUE(stream->Write(StreamBatch(2, AcrossKeep())));
  ASSERT_EQ(NextAnswers(*stream).id(), 2);

  kill(server_->process().pid(), SIGTERM);
  EXPECT_EQ(call->Finish().status(), absl::OkStatus());
  EXPECT_EQ(NextAnswers(*stream).answers(0).find_path().outcome(), v1::OUTCOME_FOUND);
  EXPECT_THAT(stream->Finish().status(), Fails(Code::kUnavailable, "stopping"));
}

TEST_F(Overload, SigtermGivesUpOnEndlessWork) {
  Serve({"--drain-seconds", "0.1"});
  const auto call = api().Start(Repeated(slow_, 10'000));
  EXPECT_EQ(CostOf(api(), AcrossKeep()), 4);
  EXPECT_EQ(server_->Stop(SIGTERM), 0);
  EXPECT_FALSE(call->Finish().ok());
}

}  // namespace
}  // namespace jerboa
