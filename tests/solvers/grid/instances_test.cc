#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

using ::testing::HasSubstr;

Scene Hall() { return Draw({"S...G", ".###.", "....."}, R"({"terrain": {"s": {"cost": 9}}})"); }

Patch Door(std::string id = "door") { return Wall(std::move(id), {2, 0}, {2, 0}); }

TEST(Instances, ADoorDoesNotLeak) {
  const Scene open = Hall();
  const Scene shut = open.With({Door()});
  EXPECT_EQ(shut.Find().cost, 8);
  EXPECT_EQ(open.Find().cost, 4);
  EXPECT_EQ(shut.With({}, {"door"}).Find().cost, 4);
  EXPECT_EQ(shut.Find().cost, 8);
}

TEST(Instances, RemovingAPatchUncoversTheOneBeneath) {
  EXPECT_EQ(Hall().With({Door("a"), Door("b")}).With({}, {"b"}).Find().cost, 8);
}

TEST(Instances, AddingAnIdAgainPutsItOnTop) {
  const Patch floor{.id = "floor", .min = Point{2, 0}, .terrain = "."};
  const Scene scene = Hall().With({floor, Door()});
  EXPECT_EQ(scene.Find().cost, 8);
  EXPECT_EQ(scene.With({floor}).Find().cost, 4);
  EXPECT_EQ(scene.With({floor}).world->patches().size(), 2);
}

TEST(Instances, JumpingReturnsWithTheLastSwampGone) {
  const Scene swamp = Hall().With({{.id = "swamp", .min = Point{2, 0}, .terrain = "s"}});
  EXPECT_EQ(swamp.Find().cost, 8);
  EXPECT_EQ(swamp.Find().solver, Solver::kAStar);
  EXPECT_TRUE(swamp.With({}, {"swamp"}).Refusal({.solver = Solver::kJpsBitPrunePre}).ok());
}

TEST(Instances, ASolverThatCannotSeePatchesIsRefused) {
  EXPECT_THAT(Hall().With({Door()}).Refusal({.solver = Solver::kJpsBitPre}).ToString(),
              HasSubstr("patches"));
}

TEST(Instances, ASealedGoalNeedsNoSearch) {
  const Scene scene =
      Draw(Rows(300, std::string(300, '.'))).With({Wall("a", {0, 200}, {299, 200})});
  const Path path = scene.Find({0, 0}, {0, 299});
  EXPECT_EQ(path.outcome, Outcome::kUnreachable);
  EXPECT_EQ(path.expanded, 0);
}

TEST(Instances, ABadPatchFailsTheWholeChangeByName) {
  const std::vector<std::pair<Patch, std::string>> cases = {
      {Wall("x", {5, 0}, {6, 0}), "the 5x3 map"},
      {{.id = "x", .min = Point{}, .cost = -1}, "cost"},
      {{.id = "x", .min = Point{}, .cost = 1e7}, "cost"},
      {{.id = "x", .min = Point{}, .terrain = ".", .cost = 2}, "cost"},
      {Wall("x", {2, 0}, {1, 0}), "min lies beyond max"},
      {Wall("", {0, 0}, {0, 0}), "its id"},
      {Door(), "used twice"},
      {{.id = "x"}, "min is missing"},
      {{.id = "x", .min = Point{0.5, 0}}, "whole cell numbers"},
      {{.id = "x", .min = Point{kNoWay, 0}}, "not finite"},
      {{.id = "x", .min = Point{}, .terrain = "lava"}, "no terrain \"lava\""},
      {{.id = "x", .min = Point{}, .rows = {"..", "."}}, "row 1 has 1 symbols"},
      {{.id = "x", .min = Point{}, .rows = {".?"}}, "unknown symbol '?'"},
      {{.id = "x", .feature = "gate"}, "none is named \"gate\""},
  };
  for (const auto& [patch, cause] : cases) {
    const absl::Status status = Hall().world->Change({}, {Door(), patch}).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status));
    EXPECT_THAT(status.ToString(), HasSubstr(cause));
  }
}

TEST(Instances, PatchesSurviveAMapThatShrinksAndLosesTheirTerrain) {
  const Scene before = Hall().With(
      {{.id = "swamp", .min = Point{1, 0}, .terrain = "s"}, Wall("far", {4, 0}, {4, 2})});
  Scene after = Draw({"S.G", "..."});
  after.world = after.world->Under(before.world->patches());
  EXPECT_EQ(after.Find().cost, 4);
  EXPECT_EQ(after.world->patches().size(), 2);
}

TEST(Instances, HoldLittleAndGiveItBack) {
  const Scene base = Draw(Rows(1024, std::string(1024, '.')));
  Scene scene = base;
  std::vector<std::string> ids;
  for (int i = 0; i < 10; ++i) {
    ids.push_back(absl::StrCat(i));
    scene = scene.With({Wall(ids.back(), {i * 99, i * 77}, {i * 99 + 3, i * 77})});
  }
  EXPECT_LT(scene.world->Bytes(), 50'000);
  EXPECT_LT(scene.With({}, ids).world->Bytes(), 4'000);
}

TEST(Instances, TakeAStackOfManyPatchesOverTheWholeMap) {
  std::vector<Patch> patches;
  patches.reserve(20'000);
  for (int i = 0; i < 20'000; ++i) patches.push_back(Wall(absl::StrCat(i), {0, 1}, {1023, 1023}));
  const Scene scene = Draw(Rows(1024, std::string(1024, '.'))).With(std::move(patches));
  EXPECT_EQ(scene.With({}, {"7"}).Find({0, 0}, {5, 5}).outcome, Outcome::kGoalBlocked);
}

TEST(PatchSet, KeepsTheOrderOfAListThroughManyChanges) {
  std::mt19937 random(4);
  PatchSet set;
  std::vector<std::string> model;
  for (int i = 0; i < 3000; ++i) {
    const std::vector gone = {absl::StrCat(Pick(random, 600))};
    const std::string added = absl::StrCat(Pick(random, 600));
    std::vector<PatchSet::Entry> touched;
    set = set.Change(gone, {Door(added)}, touched);
    const size_t left = std::erase(model, gone[0]) + std::erase(model, added);
    model.push_back(added);
    ASSERT_EQ(touched.size(), left + 1);
  }
  std::vector<std::string> ids;
  set.ForEach([&](const PatchSet::Entry& patch) { ids.push_back(patch->id); });
  EXPECT_EQ(ids, model);
  EXPECT_EQ(set.size(), model.size());
}

TEST(PatchSet, FindsByPlaceAndByDifferenceOnlyWhatItHolds) {
  std::mt19937 random(5);
  const auto any_box = [&] {
    const Cell at{Pick(random, 200), Pick(random, 200)};
    const int most = Pick(random, 50) == 0 ? 40 : 3;
    return Box{at, {at.x + Pick(random, most), at.y + Pick(random, most)}};
  };
  PatchSet set;
  for (int i = 0; i < 2000; ++i) {
    std::vector<std::string> gone(i % 100 == 0 ? 40 : 1);
    for (std::string& id : gone) id = absl::StrCat(Pick(random, 900));
    const Box box = any_box();
    std::vector<PatchSet::Entry> touched;
    const PatchSet before = set;
    set = set.Change(gone, {Wall(absl::StrCat(Pick(random, 900)), box.min, box.max)}, touched);
    ASSERT_TRUE(std::ranges::is_permutation(set.DifferenceFrom(before), touched));

    const Box asked = any_box();
    std::vector<const Patch*> expected;
    set.ForEach([&](const PatchSet::Entry& patch) {
      ASSERT_TRUE(std::ranges::count(gone, patch->id) == 0 || patch == touched.back());
      if (!ExtentOf(*patch).Intersect(asked).empty()) expected.push_back(patch.get());
    });
    std::vector<const Patch*> met;
    set.ForEachMeeting(asked, [&](const Patch& patch) { met.push_back(&patch); });
    ASSERT_EQ(met, expected);
  }
  EXPECT_GT(set.size(), 200);
}

// Two cells are in one region just when Dijkstra joins them, across the seams of many tiles.
TEST(Regions, AreTheConnectedPiecesInABaseAndInAnInstance) {
  for (uint32_t seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    Rows rows(130, std::string(135, '.'));
    for (std::string& row : rows) {
      for (char& cell : row) cell = Pick(random, 100) < (seed % 2 == 0 ? 40 : 58) ? '#' : '.';
    }
    Scene scene = Draw(rows, seed % 2 == 0 ? "" : R"({"corner_rule": "always"})");
    Reference rules = scene.Rules();
    for (int i = seed % 4 < 2 ? 0 : 20; i > 0; --i) {
      const Cell at{62 + Pick(random, 4), Pick(random, 130)};
      const Patch patch{
          .id = absl::StrCat(i), .min = AsPoint(at), .terrain = i % 2 == 0 ? "." : "#"};
      rules.Paint(patch);
      scene = scene.With({patch});
    }
    const std::vector<uint32_t> regions = scene.world->View({.regions = true})->grid->regions;
    for (int i = 0; i < 10; ++i) {
      const Cell start{60 + Pick(random, 8), Pick(random, 130)};
      if (!rules.IsFree(start)) continue;
      const std::vector<double> costs = rules.CostsFrom(start);
      for (size_t cell = 0; cell < costs.size(); ++cell) {
        ASSERT_EQ(regions[cell] == regions[rules.IndexOf(start)], costs[cell] != kNoWay) << seed;
      }
    }
  }
}

TEST(View, PacksAWindowWithoutPadding) {
  std::mt19937 random(5);
  const Scene scene = Draw(RandomRows(random, 150, 40));
  const Reference rules = scene.Rules();
  const GridView view = *scene.world->View({.window = Box{{3, -5}, {139, 20}}})->grid;
  ASSERT_EQ(view.window, (Box{{3, 0}, {139, 20}}));
  ASSERT_EQ(view.walkable.size(), (137 * 21 + 7) / 8);
  size_t i = 0;
  view.window.ForEach([&](Cell cell) {
    EXPECT_EQ((view.walkable[i / 8] >> i % 8 & 1) != 0, rules.IsFree(cell));
    ++i;
  });
  EXPECT_FALSE(scene.world->View({.window = Box{{150, 0}, {160, 5}}}).ok());
}

TEST(LargeMovers, MeetAPatchedMapAsTheyWouldTheSameMapDrawn) {
  std::mt19937 random(5);
  for (const int size : {1, 2, 3, 7, 16, 32}) {
    const std::string settings = absl::StrCat(
        R"({"terrain":{"m":{"cost":3},"r":{"cost":0.5},"n":{"cost":3}},"profiles":{"big":{"size":)",
        size, "}}}");
    Rows rows(140, std::string(150, '.'));
    rows[70][63] = '@';
    rows[20][100] = 'm';
    Scene patched = Draw(rows, settings);
    const size_t bare_bytes = patched.With({}).world->Bytes();
    std::vector<std::string> ids;
    for (int i = 0; i < 30; ++i) {
      const Cell min{Pick(random, 150), Pick(random, 140)};
      const int side = i % 3 == 0 ? 80 : 4;
      const Cell max{std::min(149, min.x + Pick(random, side)),
                     std::min(139, min.y + Pick(random, side))};
      Patch patch = Wall(ids.emplace_back(absl::StrCat(i)), min, max);
      patch.terrain = std::string(1, ".mrn@"[Pick(random, side == 4 ? 5 : 4)]);
      Box{min, max}.ForEach([&](Cell cell) { rows[cell.y][cell.x] = patch.terrain[0]; });
      patched = patched.With({patch});
    }
    const ViewQuery query{.profile = "big", .costs = true};
    const Reference rules = Draw(rows, settings).Rules("big");
    const GridView view = patched.world->View(query).value().grid.value();
    EXPECT_EQ(view.costs, Draw(rows, settings).world->View(query).value().grid.value().costs)
        << size;
    Box{{0, 0}, {149, 139}}.ForEach([&](Cell cell) {
      ASSERT_EQ(view.costs[rules.IndexOf(cell)] > 0, rules.IsFree(cell)) << size;
    });
    EXPECT_LT(patched.With({}, ids).world->Bytes(), bare_bytes + 1024) << size;
  }
}

TEST(LongWork, OnAGridPassesCheckpointsInProportion) {
  const Scene scene = Draw(Rows(1024, std::string(1024, '.')));
  const auto checkpoints = [](auto work) {
    int count = 0;
    const auto counter = [&](size_t) {
      ++count;
      return absl::OkStatus();
    };
    EXPECT_EQ(Supervised(counter, work), absl::OkStatus());
    return count;
  };
  const Scene walled = scene.With({Wall("all", {1, 0}, {1023, 1023})});
  EXPECT_GT(checkpoints([&] {
              return scene.world->Change({}, {Wall("all", {1, 0}, {1023, 1023})}).status();
            }),
            1000);
  EXPECT_GT(checkpoints([&] { return scene.world->View({.regions = true}).status(); }), 1000);
  // The first query of a revision that needs its regions works them out.
  EXPECT_EQ(checkpoints([&] { return walled.Refusal({}); }), 0);
  EXPECT_GT(checkpoints([&] { return walled.Refusal({.solver = Solver::kAStar}); }), 10);
}

TEST(LongWork, OfARevisionsFirstQueryIsNotLostWhenThatIsStopped) {
  const Scene scene = Draw(Rows(1024, std::string(1024, '.')));
  const Scene walled = scene.With({Wall("most", {0, 1}, {1023, 1023})});
  absl::Status status = absl::CancelledError();
  int tries = 0;
  for (; !status.ok() && tries < 1000; ++tries) {
    int checkpoints = 0;
    status = Supervised(
        [&](size_t) { return ++checkpoints > 10 ? absl::CancelledError() : absl::OkStatus(); },
        [&] {
          EXPECT_EQ(walled.Find({0, 0}, {900, 0}, {.solver = Solver::kJpsBit}).cost, 900);
          return absl::OkStatus();
        });
  }
  EXPECT_EQ(status, absl::OkStatus());
  EXPECT_GT(tries, 1);
}

TEST(Under, AnotherInstancesPatchesReplacesItsOwn) {
  const Scene scene = Draw({"S...G", ".###.", "....."});
  const Scene upper = scene.With({Wall("upper", {2, 0}, {2, 0})});
  const Scene lower = scene.With({Wall("lower", {2, 2}, {2, 2})});
  Scene moved = upper;
  moved.world = upper.world->Under(lower.world->patches());
  EXPECT_EQ(moved.Find().cost, 4);
  EXPECT_EQ(moved.Find({0, 2}, {4, 2}).cost, 8);
}

}  // namespace
}  // namespace jerboa
