#include <atomic>
#include <thread>

#include "service/catalog/catalog.h"
#include "solvers/world/make_world.h"
#include "tests/maps/navmesh/mesh_checks.h"

namespace jerboa::navmesh {
namespace {

const PathQuery kAcrossYard{{3, 0, 3}, {21, 0, 3}};

// A yard with a wall that reaches `wall_end` of the way across it.
std::string WalledYard(double wall_end) {
  return LevelMaker().Floor(0, 0, 24, 24).Block(11, 0, 12, wall_end).text();
}

TEST(MeshReload, EachAnswerIsWhollyOneVersions) {
  MapReport report;
  const std::pair<std::string, std::string> versions[] = {
      {"obj", WalledYard(8)},
      {"navmesh", Must(BakeMeshFile(MemorySource("a.obj", {{"a.obj", WalledYard(18)}}), report))},
      {"navmesh", SaveAsRecastDemo(DrawTiles({"..#.", "...."}, 6, 2))}};
  const TempFolder folder;
  const auto catalog = Must(Catalog::Open({.folder = folder.path()}));
  std::map<std::string, std::vector<Point>> expected;
  for (const auto& [extension, content] : versions) {
    const std::string version = Must(catalog->Put({"yard", extension, content, ""})).version;
    expected[version] = Find(catalog->Pin()->Find("yard")->world, kAcrossYard).points;
    ASSERT_GT(expected[version].size(), 2);
  }
  ASSERT_EQ(expected.size(), 3);

  std::atomic<int> answers = 0;
  const auto ask = [&](const std::stop_token& stop) {
    Workspace workspace;
    Path path;
    while (!stop.stop_requested()) {
      const auto snapshot = catalog->Pin();
      const ServedMap& map = *snapshot->Find("yard");
      const WorldPtr instance = Must(map.world->Change({}, {{"a", kAcrossYard.goal}}));
      EXPECT_EQ(map.world->FindPath(kAcrossYard, workspace, path), absl::OkStatus());
      EXPECT_EQ(path.points, expected.at(map.version));
      EXPECT_FALSE(Must(instance->CheckPath({path.points}, workspace)).valid);
      ++answers;
    }
  };
  const std::jthread workers[] = {std::jthread(ask), std::jthread(ask), std::jthread(ask)};
  for (int round = 0; round < 30; ++round) {
    const auto& [extension, content] = versions[round % 3];
    Must(catalog->Put({"yard", extension, content, ""}));
    for (const int before = answers; answers < before + 20;) std::this_thread::yield();
  }

  // A file that is cut short leaves the old mesh in service.
  const std::string served = catalog->Pin()->Find("yard")->version;
  WriteWhole(folder.path() / "yard.navmesh", versions[1].second.substr(0, 500));
  catalog->Refresh();
  EXPECT_EQ(catalog->Pin()->Find("yard")->version, served);
  EXPECT_THAT(catalog->List().at(0).last_error, testing::HasSubstr("checksum"));
  WriteWhole(folder.path() / "yard.navmesh", versions[1].second);
  catalog->Refresh();
  EXPECT_NE(catalog->Pin()->Find("yard")->version, served);
}

TEST(MeshReload, ALevelThatMayBeHalfCopiedWaitsForTheRestButOpensAtTheStart) {
  const TempFolder folder;
  const std::string loose = WalledYard(8) + "v 0 9 0\nv 0 9 9\nv 9 9 9\n";
  auto catalog = Must(Catalog::Open({.folder = folder.path()}));
  WriteWhole(folder.path() / "yard.obj", loose);
  catalog->Refresh();
  EXPECT_EQ(catalog->Pin()->Find("yard"), nullptr);
  EXPECT_THAT(catalog->List().at(0).last_error, testing::HasSubstr("cut short"));

  catalog = Must(Catalog::Open({.folder = folder.path()}));
  EXPECT_NE(catalog->Pin()->Find("yard"), nullptr);
  WriteWhole(folder.path() / "yard.settings.json", R"({"radius": 0.5})");
  catalog->Refresh();
  EXPECT_EQ(catalog->List().at(0).last_error, "");
  EXPECT_EQ(catalog->Stats().loads, 2);
}

}  // namespace
}  // namespace jerboa::navmesh
