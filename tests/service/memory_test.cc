#include <array>
#include <random>

#include "tests/service/requests.h"

namespace jerboa {
namespace {

constexpr uint64_t kMegabyte = 1 << 20;

TEST(Memory, LevelsOffOverReloadsAndInstances) {
  RealServer server;
  const std::array uploads = {Upload("keep", OpenMapFile(32, 32)),
                              Upload("keep", OpenMapFile(32, 33))};
  auto set = MessageFrom<v1::SetInstanceRequest>(
      absl::StrCat(R"({"map":"keep", "patches":[)", kGate, "]}"));
  v1::DeleteInstanceRequest deletion;
  deletion.set_map("keep");
  const auto churn = [&](int reloads) {
    for (int i = 0; i < reloads; ++i) {
      server.api().Get<v1::PutMapResponse>(uploads[i % 2]);
      std::vector<std::unique_ptr<OpenCall>> calls;
      for (int k = 0; k < 10; ++k) {
        set.set_instance(absl::StrCat(i, "-", k));
        calls.push_back(server.api().Start(set));
      }
      for (int k = 0; k < 10; ++k) {
        ASSERT_EQ(calls[k]->Finish().status(), absl::OkStatus());
        deletion.set_instance(absl::StrCat(i, "-", k));
        calls[k] = server.api().Start(deletion);
      }
      for (const auto& call : calls) ASSERT_EQ(call->Finish().status(), absl::OkStatus());
    }
  };
  churn(50);
  const uint64_t bytes = server.Stats().allocated_bytes();
  const long threads = server.process().Status("Threads");
  churn(1000);
  EXPECT_TRUE(Eventually([&] { return server.Stats().allocated_bytes() <= bytes + kMegabyte; }));
  EXPECT_TRUE(ThreadsLevelAt(server, threads));
  EXPECT_EQ(server.Stats().instance_bytes(), 0);
}

TEST(Memory, AndThreadsDoNotFollowTheNumberOfClients) {
  RealServer server({{"keep.map", MapFile(kKeep)}});
  std::vector<Connection> clients;
  const auto connect_up_to = [&](size_t count) {
    while (clients.size() < count) {
      ASSERT_EQ(CostOf(clients.emplace_back(server.address()), AcrossKeep()), 4);
    }
  };
  connect_up_to(10);
  const uint64_t bytes = server.Stats().allocated_bytes();
  const long threads = server.process().Status("Threads");
  connect_up_to(900);  // Short of the usual limit on this process's open files.
  EXPECT_TRUE(ThreadsLevelAt(server, threads));
  RecordProperty("bytes_per_client", (server.Stats().allocated_bytes() - bytes) / 890);
  clients.clear();
  EXPECT_TRUE(
      Eventually([&] { return server.Stats().allocated_bytes() <= bytes + 2 * kMegabyte; }));
}

TEST(Memory, OfSixteenWorkspacesFitsFourMegabytes) {
  std::string map = OpenMapFile(2000, 2000);
  std::mt19937 random(1);
  const size_t first_cell = map.find('.');
  constexpr int kBlocks = 8000;
  for (int block = 0; block < kBlocks; ++block) {
    const size_t corner = first_cell + random() % 1990 * 2001 + random() % 1990;
    for (size_t y = 0; y < 6; ++y) map.replace(corner + y * 2001, 6, 6, '@');
  }
  const RealServer server({{"land.map", map}}, {"--workers", "16", "--index", "off"});
  if (!CountsMemory(server)) GTEST_SKIP() << "this build has no jemalloc";

  // The transport's buffers are not workspace, so they are filled first.
  const auto no_searches = Repeated(PathRequest("none", {1, 1}, {2, 2}), 4000);
  for (int round = 0; round < 3; ++round) server.api().Get<v1::BatchResponse>(no_searches);
  const uint64_t before = server.Stats().allocated_bytes();

  v1::BatchRequest batch;
  for (int i = 0; i < 4000; ++i) {
    const Cell start = {static_cast<int>(random() % 1800), static_cast<int>(random() % 1800)};
    *batch.add_queries()->mutable_find_path() =
        PathRequest("land", start, {start.x + 180, start.y + 50});
  }
  for (int round = 0; round < 3; ++round) server.api().Get<v1::BatchResponse>(batch);
  const uint64_t workspace_bytes = server.Stats().workspace_bytes();
  RecordProperty("workspace_bytes", workspace_bytes);
  EXPECT_GT(workspace_bytes, 0);
  ASSERT_LE(workspace_bytes, 4'000'000);
  EXPECT_TRUE(Eventually([&] { return server.Stats().allocated_bytes() <= before + 4'000'000; }));
  RecordProperty("allocated_bytes_more", server.Stats().allocated_bytes() - before);
}

}  // namespace
}  // namespace jerboa
