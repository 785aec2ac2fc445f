#include <sys/stat.h>

#include <atomic>

#include "base/checkpoint.h"
#include "base/threads.h"
#include "service/catalog/folder_watch.h"
#include "tests/service/catalog/catalog_fixture.h"

namespace jerboa {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using CatalogReload = CatalogFixture;

constexpr char kTwoTileMap[] = R"(<map orientation="orthogonal" width="2" height="1" tilewidth="8"
  tileheight="8"><tileset firstgid="1" source="../sets/tiles.tsx"/>
  <layer name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer></map>)";

std::string TilesetBlocking(int tile) {
  return R"(<tileset name="t" tilewidth="8" tileheight="8"><tile id=")" + std::to_string(tile) +
         R"("><properties><property name="collides" type="bool" value="true"/></properties>
         </tile></tileset>)";
}

// A square of level ground.
std::string GroundObj(int side) {
  const std::string s = std::to_string(side);
  return "v 0 0 0\nv 0 0 " + s + "\nv " + s + " 0 " + s + "\nv " + s + " 0 0\nf 1 2 3 4\n";
}

TEST_F(CatalogReload, NamesMapsByTheirPathsAndIgnoresTheRest) {
  for (const char* file :
       {"a.map", "zone/b.v2.map", "LOUD.MAP", ".hidden.map", ".git/c.map", "a.map~", "notes.txt"}) {
    Write(file, RowMap(3));
  }
  Write("tiled.json", TiledRowMap(4));
  Write("tileset.json", R"({"type":"tileset","name":"map"})");
  Write("orphan.settings.json", "{}");
  Link("zone/loop", root_);
  Open();
  EXPECT_THAT(Names(), ElementsAre("LOUD", "a", "tiled", "zone/b.v2"));
  EXPECT_EQ(catalog_->Stats().maps, 4);
}

TEST_F(CatalogReload, NeedsAFolder) {
  options_.folder = root_ / "absent";
  EXPECT_THAT(std::string(Catalog::Open(options_).status().message()), HasSubstr("absent"));
}

TEST_F(CatalogReload, FollowsEachKindOfChange) {
  Open();
  Write("a.map", RowMap(2));
  EXPECT_TRUE(BecomesWidth("a", 2));
  Write("a.map", RowMap(3));
  EXPECT_TRUE(BecomesWidth("a", 3));
  Write(".next", RowMap(4));
  fs::rename(root_ / ".next", root_ / "a.map");
  EXPECT_TRUE(BecomesWidth("a", 4));
  for (const int width : {5, 6}) {
    const fs::path release = temp_.path() / std::to_string(width);
    WriteWhole(release, RowMap(width));
    Link("a.map", release);
    EXPECT_TRUE(BecomesWidth("a", width));
  }
  Write("a.settings.json", SettingsFor(6));
  EXPECT_TRUE(Eventually([&] { return HasItsOwnSettings(*ListingOf("a").map.world); }));
  fs::remove(root_ / "a.map");
  EXPECT_TRUE(Eventually([&] { return Names().empty(); }));
  EXPECT_EQ(WidthOf("a"), 0);
}

TEST_F(CatalogReload, SeesACopyThatKeepsSizeAndTime) {
  Write("a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
  Open();
  const std::string before = ListingOf("a").map.version;
  const auto time = fs::last_write_time(root_ / "a.map");
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // A tick of the file clock.
  Write("a.map", "type octile\nheight 1\nwidth 2\nmap\n.@\n");
  fs::last_write_time(root_ / "a.map", time);
  EXPECT_TRUE(Eventually([&] { return ListingOf("a").map.version != before; }));
}

TEST_F(CatalogReload, AKubernetesSwapChangesMapAndSettingsAsOne) {
  const auto publish = [&](int width) {
    const std::string folder = "..v" + std::to_string(width);
    Write(folder + "/a.map", RowMap(width));
    Write(folder + "/a.settings.json", SettingsFor(width));
    Link("..data", folder);
    fs::remove_all(root_ / ("..v" + std::to_string(width - 1)));
  };
  publish(1);
  Link("a.map", "..data/a.map");
  Link("a.settings.json", "..data/a.settings.json");
  options_.on_event = [](const CatalogEvent& event) {
    EXPECT_NE(event.kind, CatalogEvent::Kind::kFailed) << event.message;
    EXPECT_TRUE(event.map.world == nullptr || HasItsOwnSettings(*event.map.world));
  };
  Open();
  std::jthread looker([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) catalog_->Refresh();
  });
  for (int width = 2; width <= 200; ++width) publish(width);
  EXPECT_TRUE(BecomesWidth("a", 200));
}

TEST_F(CatalogReload, AHalfWrittenFileLeavesTheOldMapServing) {
  Write("a.map", RowMap(9));
  Write("b.json", TiledRowMap(9));
  Open();
  for (const size_t length : {30, 3, 0}) {
    Write("a.map", RowMap(9).substr(0, length));
    Write("b.json", TiledRowMap(9).substr(0, length));
    catalog_->Refresh();
    EXPECT_EQ(WidthOf("a"), 9);
    EXPECT_EQ(WidthOf("b"), 9);
    EXPECT_THAT(ListingOf("a").last_error, HasSubstr("a.map"));
    EXPECT_THAT(ListingOf("b").last_error, HasSubstr("b.json"));
  }
  Write("a.map", RowMap(9));
  catalog_->Refresh();
  EXPECT_EQ(ListingOf("a").last_error, "");
}

TEST_F(CatalogReload, SettingsThatAreEmptiedAreTakenToBeHalfWritten) {
  Write("a.map", RowMap(2));
  Write("a.settings.json", SettingsFor(2));
  Open();
  Write("a.settings.json", "");
  catalog_->Refresh();
  EXPECT_TRUE(HasItsOwnSettings(*ListingOf("a").map.world));
  EXPECT_THAT(ListingOf("a").last_error, HasSubstr("a.settings.json: emptied"));
  fs::remove(root_ / "a.settings.json");
  catalog_->Refresh();
  EXPECT_THAT(ListingOf("a").map.world->info().profiles, testing::IsEmpty());
}

TEST_F(CatalogReload, AtTheStartABadMapCostsOnlyItself) {
  Write("bad.map", "nonsense");
  Write("good.map", RowMap(2));
  Write("typo.map", RowMap(2));
  Write("typo.settings.json", R"({"cellsize": 2})");
  ASSERT_EQ(mkfifo((root_ / "pipe.map").c_str(), 0600), 0);
  Open();
  EXPECT_EQ(WidthOf("good"), 2);
  EXPECT_THAT(ListingOf("typo").last_error, HasSubstr("cellsize"));
  EXPECT_THAT(ListingOf("pipe").last_error, HasSubstr("not a regular file"));
  EXPECT_EQ(catalog_->Stats().broken_maps, 3);
}

TEST_F(CatalogReload, TwoFilesOfOneNameAreThatMapsError) {
  Write("a.map", RowMap(2));
  Open();
  Write("a.tmj", TiledRowMap(3));
  catalog_->Refresh();
  EXPECT_THAT(ListingOf("a").last_error, AllOf(HasSubstr("a.map"), HasSubstr("a.tmj")));
  EXPECT_EQ(WidthOf("a"), 2);
  fs::remove(root_ / "a.map");
  EXPECT_TRUE(BecomesWidth("a", 3));
}

TEST_F(CatalogReload, ANavmeshWinsOverItsObj) {
  Write("a.obj", GroundObj(8));
  Write("a.navmesh", "nonsense");
  Open();
  EXPECT_THAT(ListingOf("a").last_error, AllOf(HasSubstr("a.navmesh"), Not(HasSubstr("a.obj"))));
  fs::remove(root_ / "a.navmesh");
  catalog_->Refresh();
  ASSERT_EQ(ListingOf("a").last_error, "");
  EXPECT_EQ(ListingOf("a").map.world->info().kind, MapKind::kNavMesh);
}

TEST_F(CatalogReload, AVenuesFolderIsOneMap) {
  for (const char* file : {"mall/level.geojson", "mall/unit.geojson"}) Write(file, "{}");
  Open();
  EXPECT_THAT(Names(), ElementsAre("mall"));
}

TEST_F(CatalogReload, FollowsATilesetEvenOneThatIsMissing) {
  Write("zone/a.tmx", kTwoTileMap);
  Open();
  EXPECT_THAT(ListingOf("zone/a").last_error, HasSubstr("tiles.tsx"));
  for (const int blocked : {0, 1}) {
    Write("sets/tiles.tsx", TilesetBlocking(blocked));
    EXPECT_TRUE(Eventually([&] {
      const auto world = ListingOf("zone/a").map.world;
      return world != nullptr && world->View({})->grid->walkable[0] == (blocked == 0 ? 2 : 1);
    }));
  }
}

TEST_F(CatalogReload, RefusesAReferenceOutOfTheFolder) {
  WriteWhole(temp_.path() / "sets/tiles.tsx", TilesetBlocking(0));
  Write("a.tmx", kTwoTileMap);
  Write("zone/b.tmx", kTwoTileMap);
  Link("sets", temp_.path() / "sets");
  Open();
  EXPECT_THAT(ListingOf("a").last_error, HasSubstr("leads out of the maps folder"));
  EXPECT_THAT(ListingOf("zone/b").last_error, HasSubstr("leads out of the maps folder"));
}

TEST_F(CatalogReload, ATouchedFileKeepsItsWorld) {
  Write("a.map", RowMap(2));
  Open();
  const auto world = ListingOf("a").map.world;
  fs::last_write_time(root_ / "a.map", fs::file_time_type::clock::now() + std::chrono::hours(1));
  catalog_->Refresh();
  EXPECT_EQ(ListingOf("a").map.world, world);
  EXPECT_EQ(catalog_->Stats().loads, 1);
}

TEST_F(CatalogReload, AFolderThatCannotBeReadRemovesNothing) {
  Write("a.map", RowMap(2));
  Open();
  fs::rename(root_, temp_.path() / "away");
  catalog_->Refresh();
  EXPECT_EQ(WidthOf("a"), 2);
}

TEST_F(CatalogReload, SlowBakesHoldUpNoOtherMap) {
  Open();
  for (const char* file : {"x.obj", "y.obj", "z.obj"}) Write(file, GroundObj(2000));
  ASSERT_TRUE(Eventually([&] { return ListingOf("z").loading; }));
  Write("a.map", RowMap(2));
  EXPECT_TRUE(BecomesWidth("a", 2));
  EXPECT_TRUE(ListingOf("x").loading && ListingOf("y").loading);
}

TEST_F(CatalogReload, AMapPastALimitWaitsForRoom) {
  Write("a.map", RowMap(2));
  options_.max_maps = 1;
  Open();
  Write("b.map", RowMap(3));
  catalog_->Refresh();
  EXPECT_THAT(ListingOf("b").last_error, HasSubstr("the limit is 1 maps"));
  ASSERT_TRUE(catalog_->Delete("a").ok());
  EXPECT_TRUE(BecomesWidth("b", 3));
}

TEST_F(CatalogReload, APinnedVersionLivesOnAndIsThenFreed) {
  Write("a.map", RowMap(2));
  Open();
  auto pinned = catalog_->Pin();
  const std::weak_ptr<const World> old = pinned->Find("a")->world;
  Write("a.map", RowMap(3));
  catalog_->Refresh();
  EXPECT_EQ(pinned->Find("a")->world->info().width, 2);
  pinned = nullptr;
  EXPECT_TRUE(Eventually([&] { return old.expired(); }));
}

TEST_F(CatalogReload, AssetsMayLieOutsideTheFolderAndAreFollowed) {
  Write("a.tmx", MapWithTileset("../sets/t.tsx"));
  Write("../sets/t.tsx", kPlainTileset);
  Open();
  EXPECT_THAT(ListingOf("a").last_error, testing::HasSubstr("--assets"));
  options_.assets = {temp_.path() / "sets"};
  Open();
  const std::string version = ListingOf("a").map.version;
  ASSERT_NE(version, "");
  Write("../sets/t.tsx", kWallTileset);
  EXPECT_TRUE(Eventually([&] { return ListingOf("a").map.version != version; }));
}

TEST_F(CatalogReload, StrictKeepsTheOldVersionOfAMapThatGetsAWarning) {
  options_.strict = true;
  Write("a.tmx", MapWithTileset("t.tsx"));
  Write("t.tsx", kWallTileset);
  Open();
  const std::string version = ListingOf("a").map.version;
  ASSERT_NE(version, "");
  Write("t.tsx", kPlainTileset);
  catalog_->Refresh();
  EXPECT_EQ(ListingOf("a").map.version, version);
  EXPECT_THAT(ListingOf("a").last_error, testing::HasSubstr("--strict"));
  EXPECT_FALSE(catalog_->Put({"b", "tmx", MapWithTileset("t.tsx")}).ok());
}

TEST_F(CatalogReload, LongLoadsOfAnyKindHoldUpNoQuickOne) {
  std::atomic<int> endless = 0;
  options_.admit = [&](const ServedMap& map) -> std::shared_ptr<const void> {
    if (map.name == "quick") return nullptr;
    for (++endless;; std::this_thread::yield()) Checkpoint();
  };
  Open();
  for (const char* file : {"a.map", "b.map", "c.map"}) Write(file, RowMap(2));
  ASSERT_TRUE(Eventually([&] { return endless >= 3; }));
  Write("quick.map", RowMap(3));
  EXPECT_TRUE(BecomesWidth("quick", 3));
  catalog_ = nullptr;
}

TEST_F(CatalogReload, AMapThatChangesFasterThanItLoadsIsStillServed) {
  std::atomic<int> written = 1;
  // No load ends until the file has been replaced again, and the catalog has had time to see that.
  options_.admit = [&](const ServedMap&) -> std::shared_ptr<const void> {
    const auto work = [&] {
      for (int i = 0; i < 10; ++i, std::this_thread::sleep_for(options_.poll_interval))
        Checkpoint();
    };
    work();
    Write(".new", RowMap(++written));
    std::filesystem::rename(root_ / ".new", root_ / "a.map");
    work();
    return nullptr;
  };
  Open();
  Write("a.map", RowMap(1));
  EXPECT_TRUE(Eventually([&] { return WidthOf("a") >= 4; }));
  catalog_ = nullptr;
}

TEST_F(CatalogReload, ALoadThatWasShortOfMemoryIsTriedAgain) {
  std::atomic<int> refusals = 2;
  options_.run = [&](auto work) { return refusals-- > 0 ? ShortOfMemoryError("later") : work(); };
  Write("a.map", RowMap(2));
  Open();
  EXPECT_TRUE(BecomesWidth("a", 2));
  catalog_ = nullptr;
}

TEST_F(CatalogReload, ACostlyLookIsRepeatedOnlyForAChange) {
  Write("a.map", RowMap(2));
  FolderWatch watch;
  const auto look = [&](std::chrono::milliseconds cost) {
    watch.BeginLook();
    for (const TimeAllowance allowance(cost); !allowance.IsSpent();) continue;
    watch.EndLook({root_});
  };
  look({});
  EXPECT_TRUE(watch.WantsLook());  // It was not being watched yet.
  look(std::chrono::milliseconds(200));
  EXPECT_FALSE(watch.WantsLook());
  Write("a.map", RowMap(3));
  EXPECT_TRUE(watch.WantsLook());
}

}  // namespace
}  // namespace jerboa
