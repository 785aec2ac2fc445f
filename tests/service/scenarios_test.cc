#include <fstream>
#include <span>

#include "maps/formats/moving_ai/scenario.h"
#include "maps/formats/table.h"
#include "tests/service/requests.h"

namespace jerboa {
namespace {

void ExpectPublishedLengths(const std::filesystem::path& file) {
  SCOPED_TRACE(file);
  const auto grid = ReadMap<GridData>(DiskSource(file));
  const auto scenario = ParseScenario(ReadWhole(file.string() + ".scen"), file);
  ASSERT_TRUE(grid.ok() && scenario.ok());
  const Reference rules(*grid);
  const RealServer server({{"zone.map", ReadWhole(file)}});

  constexpr size_t kBatchSize = 128;
  for (size_t first = 0; first < scenario->queries.size(); first += kBatchSize) {
    const std::span rest = std::span(scenario->queries).subspan(first);
    const std::span queries = rest.first(std::min(kBatchSize, rest.size()));
    v1::BatchRequest batch;
    for (const ScenarioQuery& query : queries) {
      *batch.add_queries()->mutable_find_path() = PathRequest("zone", query.start, query.goal);
    }
    const auto response = server.api().Get<v1::BatchResponse>(batch);
    ASSERT_EQ(response.answers_size(), queries.size());
    for (size_t i = 0; i < queries.size(); ++i) {
      const Path path = AsPath(response.answers(i).find_path());
      ASSERT_EQ(path.outcome, Outcome::kFound) << "query " << first + i;
      ASSERT_NEAR(path.cost, queries[i].length, queries[i].tolerance) << "query " << first + i;
      ASSERT_EQ(path.points.front(), AsPoint(queries[i].start));
      ASSERT_EQ(path.points.back(), AsPoint(queries[i].goal));
      ASSERT_TRUE(rules.Walks(path)) << "query " << first + i;
    }
  }
}

TEST(Scenarios, HaveThePublishedLengthsOverGrpc) {
  SKIP_WITHOUT_TEST_DATA();
  int maps = 0;
  for (const auto& entry : std::filesystem::directory_iterator(TestData() / "grids")) {
    if (entry.path().extension() != ".map") continue;
    ExpectPublishedLengths(entry.path());
    ++maps;
  }
  EXPECT_GT(maps, 0);
}

// The patches of the Grid-based Path Planning Competition's dynamic track, by number.
std::vector<v1::Patch> ReadPatchFile(const std::filesystem::path& file) {
  std::vector<v1::Patch> patches;
  std::ifstream in(file);
  int height = 0;
  for (std::string word; in >> word;) {
    if (word == "height") in >> height;
    if (word != "map") continue;
    v1::Patch& patch = patches.emplace_back();
    for (int y = 0; y < height; ++y) in >> *patch.add_rows();
  }
  return patches;
}

TEST(Scenarios, ReplayThroughAnInstance) {
  SKIP_WITHOUT_TEST_DATA();
  const std::vector<v1::Patch> patches = ReadPatchFile(TestData() / "dynamic/dao_arena2.patch");
  std::ifstream in(TestData() / "dynamic/dao_arena2.scen");
  int width = 0;
  int height = 0;
  for (std::string word; in >> word && word != "commands";) {
    if (word == "width") in >> width;
    if (word == "height") in >> height;
  }
  const RealServer server({{"keep.map", OpenMapFile(width, height)}});
  ASSERT_EQ(SetKeep(server.api(), "run", 0, ""), absl::OkStatus());

  auto update = MessageFrom<v1::UpdateInstanceRequest>(R"({"map": "keep", "instance": "run"})");
  int queries = 0;
  int bucket = 0;
  for (std::string command; in >> command >> bucket;) {
    Cell at;
    if (command == "P") {
      size_t number = 0;
      in >> number >> at.x >> at.y;
      update.set_revision(update.revision() + 1);
      update.clear_add();
      v1::Patch& patch = *update.add_add() = patches.at(number);
      patch.set_id(absl::StrCat(update.revision()));
      patch.mutable_min()->set_x(at.x);
      patch.mutable_min()->set_y(at.y);
      ASSERT_EQ(StatusOf(server.api(), update), absl::OkStatus());
      continue;
    }
    Cell goal;
    double length = 0;
    in >> at.x >> at.y >> goal.x >> goal.y >> length;
    v1::FindPathRequest request = PathRequest("keep", at, goal);
    request.set_instance("run");
    ASSERT_NEAR(CostOf(server.api(), request), length, 1e-6) << "query " << queries;
    ++queries;
  }
  EXPECT_EQ(queries, 2000);
}

}  // namespace
}  // namespace jerboa
