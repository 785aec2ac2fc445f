#include <atomic>
#include <thread>

#include "tests/service/requests.h"

namespace jerboa {
namespace {

TEST(Reload, LeavesEachBatchWhollyOneVersions) {
  const RealServer server({}, {"--workers", "3"});
  std::map<std::string, double> costs;
  const auto put = [&](const char* rows) {
    return server.api().Get<v1::PutMapResponse>(Upload("keep", MapFile(rows))).map_version();
  };
  costs[put(kKeep)] = 4;
  costs[put(kShutKeep)] = 8;

  std::atomic<int> batches = 0;
  const std::jthread asker([&](const std::stop_token& stop) {
    for (const auto batch = Repeated(AcrossKeep(), 500); !stop.stop_requested(); ++batches) {
      const auto answers = server.api().Get<v1::BatchResponse>(batch).answers();
      EXPECT_EQ(answers.size(), 500);
      for (const v1::Answer& answer : answers) {
        EXPECT_EQ(answer.find_path().map_version(), answers[0].find_path().map_version());
        EXPECT_EQ(answer.find_path().cost(), costs.at(answer.find_path().map_version()));
      }
    }
  });
  for (int i = 0; i < 40 || batches < 20; ++i) put(i % 2 == 0 ? kKeep : kShutKeep);
}

TEST(Reload, KeepsTheOldMapWhileTheFileIsBad) {
  const RealServer server({{"keep.map", MapFile(kKeep)}, {"ruin.map", "type octile\n"}});
  const auto listed = [&] { return server.api().Get<v1::ListMapsResponse>().maps(); };
  EXPECT_THAT(listed()[1].last_error(), testing::HasSubstr("ruin.map"));

  const std::string shut = MapFile(kShutKeep);
  EXPECT_EQ(StatusOf(server.api(), Upload("keep", "nonsense")).code(), Code::kInvalidArgument);
  EXPECT_EQ(StatusOf(server.api(), Upload("../keep", shut)).code(), Code::kInvalidArgument);
  WriteWhole(server.folder() / "keep.map", shut.substr(0, shut.size() - 4));
  EXPECT_TRUE(Eventually([&] { return !listed()[0].last_error().empty(); }));
  EXPECT_EQ(CostOf(server.api(), AcrossKeep()), 4);

  WriteWhole(server.folder() / "keep.map", shut);
  EXPECT_TRUE(Eventually([&] { return CostOf(server.api(), AcrossKeep()) == 8; }));
  EXPECT_TRUE(Eventually([&] { return listed()[0].last_error().empty(); }));
}

}  // namespace
}  // namespace jerboa
