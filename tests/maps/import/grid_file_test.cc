#include "maps/formats/jgrid/grid_file.h"

#include <gmock/gmock.h>

#include "absl/strings/escaping.h"
#include "solvers/load/load_world.h"
#include "tests/files.h"

namespace jerboa {
namespace {

using testing::HasSubstr;

absl::StatusOr<std::shared_ptr<const World>> Open(const std::string& bytes,
                                                  const std::string& settings = "") {
  return ReadWorld(MemorySource("a.jgrid", {{"a.jgrid", bytes}}, settings));
}

// Two sheets of one floor, a million cells apart, and one of another.
GridFile Islands() {
  return {.has_floors = true,
          .sheets = {{0, {{10, 10}, {12, 10}}},
                     {0, {{1'000'000, -5}, {1'000'001, -5}}},
                     {-2, {{10, 10}, {10, 11}}}},
          .symbols = {'.', '.', '.', '.', '.', '.', '@'},
          .walls = {0, 1 << 0, 0, 0, 0, 0, 0}};
}

void ExpectIslands(const std::string& bytes) {
  const auto world = Open(bytes, R"({"links": [
      {"id": "boat", "from": {"x": 10, "y": 10, "z": 0}, "to": {"x": 1000000, "y": -5, "z": 0}, "cost": 9}]})")
                         .value();
  EXPECT_LT(world->Bytes(), 100'000);
  Workspace workspace;
  Path path;
  const auto find = [&](const PathQuery& query) {
    EXPECT_EQ(world->FindPath(query, workspace, path), absl::OkStatus());
    return path.outcome;
  };
  EXPECT_EQ(find({{12, 10}, {1'000'001, -5}}), Outcome::kFound);
  EXPECT_EQ(path.cost, 12);
  EXPECT_EQ(find({{10, 10}, {12, 10}}), Outcome::kUnreachable) << "a one-way wall";
  EXPECT_EQ(find({{10, 10}, {10, 10, -2}}), Outcome::kUnreachable);
  EXPECT_EQ(find({{10, 10}, {500, 0}}), Outcome::kGoalBlocked) << "between sheets";
  EXPECT_EQ(find({{10, 10}, {10, 10, -1}}), Outcome::kGoalBlocked) << "a floor with no sheet";
  EXPECT_EQ(find({{10, 10}, {10, 10, 1}}), Outcome::kOutOfBounds);
  EXPECT_EQ(
      find({.start = {10, 10}, .goal = {500, 0}, .allow_partial = true, .range = GoalRange{0, 3}}),
      Outcome::kPartial);
  EXPECT_EQ(path.points.back(), (Point{11, 10}));
  std::vector<Path> paths;
  EXPECT_EQ(world->Surround({{500, 0}, {{10, 10}}, {0, 2}}, workspace, paths), absl::OkStatus());
  EXPECT_EQ(paths[0].outcome, Outcome::kPartial);
}

TEST(GridFile, ASparseMapPaysOnlyForItsGround) { ExpectIslands(WriteGridFile(Islands())); }

TEST(GridFile, VersionOneStaysReadable) {
  std::string bytes;
  ASSERT_TRUE(absl::Base64Unescape(
      "SkVSQkdSSUQBAAAAD4OP0gMAAAADAAAAAAAAAAAAAAAKAAAACgAAAAMAAAABAAAAAAAAAEBCDwD7////"
      "AgAAAAEAAAD+////CgAAAAoAAAABAAAAAgAAABAAAAAAAAAAKLUv/SAHOQAALi4uLi4uQBAAAAAAAAAA"
      "KLUv/SAHOQAAAAEAAAAAAA==",
      &bytes));
  ExpectIslands(bytes);
}

TEST(GridFile, AnyDamageIsFound) {
  const std::string whole = WriteGridFile(Islands());
  for (size_t i = 0; i < whole.size(); ++i) {
    std::string bytes = whole;
    bytes[i] ^= 1;
    EXPECT_THAT(Open(bytes).status().ToString(), HasSubstr("INVALID_ARGUMENT: a.jgrid: ")) << i;
    EXPECT_THAT(Open(whole.substr(0, i)).status().ToString(),
                HasSubstr("INVALID_ARGUMENT: a.jgrid: "))
        << i;
  }
  std::string later = whole;
  later[8] = 2;
  EXPECT_THAT(Open(later).status().ToString(), HasSubstr("version 2"));
}

TEST(GridFile, SheetsMayNotOverlap) {
  GridFile file = Islands();
  file.sheets[2].floor = 0;
  EXPECT_THAT(Open(WriteGridFile(file)).status().ToString(), HasSubstr("damaged"));
}

}  // namespace
}  // namespace jerboa
