#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "base/machine.h"
#include "jerboa/v1/fields.pb.h"
#include "service/api/wire.h"
#include "tests/files.h"

namespace jerboa {
namespace {

TEST(Wire, WritesFieldsOfAnyNumber) {
  for (const int number : {1, 15, 16, 2048, 536'870'911}) {
    std::string bytes;
    AppendField(number, std::string(200, 'a'), bytes);
    EXPECT_EQ(bytes.size(), DelimitedSize(number, 200));
    WireField field;
    ASSERT_TRUE(WireReader(bytes).Next(field));
    EXPECT_EQ(field.number, number);
    EXPECT_EQ(field.bytes.size(), 200);
  }
}

TEST(Wire, WritesLongListsAsProtobufDoes) {
  std::vector<uint32_t> regions;
  std::vector<float> costs;
  for (uint32_t i = 0; i < 50'000; ++i) {
    regions.push_back(i * i * i);
    costs.push_back(static_cast<float>(i) / 3);
  }
  std::string bytes;
  AppendField(v1::GetMapResponse::kCostsFieldNumber, costs, bytes);
  AppendField(v1::GetMapResponse::kRegionsFieldNumber, regions, bytes);
  v1::GetMapResponse response;
  ASSERT_EQ(ParseRequest(bytes, response), absl::OkStatus());
  EXPECT_THAT(response.regions(), testing::ElementsAreArray(regions));
  EXPECT_THAT(response.costs(), testing::ElementsAreArray(costs));
  EXPECT_FALSE(ParseRequest(bytes.substr(0, bytes.size() - 1), response).ok());
}

std::pair<size_t, size_t> LimitsIn(const std::map<std::string, std::string>& files) {
  const TempFolder root;
  for (const auto& [name, content] : files) WriteWhole(root.path() / name, content);
  const Machine machine = WithinCgroup({.cores = 64, .memory_bytes = 9000}, root.path());
  return {machine.cores, machine.memory_bytes};
}

TEST(Cgroups, LimitCoresAndMemoryInEitherVersion) {
  using testing::Pair;
  EXPECT_THAT(LimitsIn({}), Pair(64, 9000));
  EXPECT_THAT(LimitsIn({{"proc/self/cgroup", "0::/\n"},
                        {"sys/fs/cgroup/cpu.max", "250000 100000\n"},
                        {"sys/fs/cgroup/memory.max", "max\n"}}),
              Pair(3, 9000));
  // A slice above it has the limit.
  EXPECT_THAT(LimitsIn({{"proc/self/cgroup", "0::/games/jerboa\n"},
                        {"sys/fs/cgroup/games/memory.max", "500\n"},
                        {"sys/fs/cgroup/games/jerboa/memory.max", "700\n"},
                        {"sys/fs/cgroup/games/jerboa/cpu.max", "max 100000\n"}}),
              Pair(64, 500));
  // The container sees only its own cgroup, under the host's name for it.
  EXPECT_THAT(LimitsIn({{"proc/self/cgroup", "4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f\n"},
                        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "800\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}),
              Pair(1, 800));
}

}  // namespace
}  // namespace jerboa
