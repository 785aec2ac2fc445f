#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <random>

#include "service/catalog/folder_change.h"
#include "tests/service/catalog/catalog_fixture.h"

namespace jerboa {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

class CatalogPut : public CatalogFixture {
 protected:
  // Odd and even widths go as different formats, so that each change also removes a file.
  static absl::Status PutRow(Catalog& catalog, int width) {
    return (width % 2 == 0 ? catalog.Put({"a", "map", RowMap(width), SettingsFor(width)})
                           : catalog.Put({"a", "tmj", TiledRowMap(width), SettingsFor(width)}))
        .status();
  }

  void ExpectWhole(int width) {
    ASSERT_EQ(WidthOf("a"), width);
    EXPECT_TRUE(HasItsOwnSettings(*ListingOf("a").map.world));
    EXPECT_EQ(ListingOf("a").last_error, "");
    EXPECT_THAT(Files(), testing::UnorderedElementsAre(width % 2 == 0 ? "a.map" : "a.tmj",
                                                       "a.settings.json"));
  }

  // What a process leaves that is killed while it replaces width 2 with 3, after `steps` steps.
  void LeaveChangeBehind(int steps) {
    Write(".jerboa-lock", "");
    Write(".jerboa-new-map", TiledRowMap(3));
    Write(".jerboa-new-settings", SettingsFor(3));
    Write(".jerboa-new-journal", "jerboa journal 1\na.tmj\na.map\n");
    if (steps > 0) fs::rename(root_ / ".jerboa-new-journal", root_ / ".jerboa-journal");
    if (steps > 1) fs::rename(root_ / ".jerboa-new-map", root_ / "a.tmj");
    if (steps > 2) fs::rename(root_ / ".jerboa-new-settings", root_ / "a.settings.json");
    if (steps > 3) fs::remove(root_ / "a.map");
  }
};

TEST_F(CatalogPut, IsServedOnReturnAndAfterARestart) {
  Open();
  const auto version = catalog_->Put({"zone/deep/a", "map", RowMap(5), SettingsFor(5)});
  ASSERT_TRUE(version.ok()) << version.status();
  EXPECT_EQ(WidthOf("zone/deep/a"), 5);
  catalog_->Refresh();
  EXPECT_EQ(catalog_->Stats().loads, 1);
  Open();
  EXPECT_EQ(ListingOf("zone/deep/a").map.version, version->version);
}

TEST_F(CatalogPut, ReplacesAnyOldFormAndItsSettings) {
  for (const char* file : {"a/level.geojson", "a/unit.geojson", "a.obj", "a.settings.json"}) {
    Write(file, "{}");
  }
  Write("a.json", R"({"type":"tileset"})");
  Open();
  ASSERT_TRUE(catalog_->Put({"a", ".MAP", RowMap(4), ""}).ok());
  EXPECT_THAT(Files(), ElementsAre("a.json", "a.map"));
  EXPECT_TRUE(
      absl::IsFailedPrecondition(catalog_->Put({"a", "json", TiledRowMap(2), ""}).status()));
}

TEST_F(CatalogPut, WhatIsRefusedChangesNothing) {
  options_.limits.max_cells = 1000;
  Open();
  ASSERT_TRUE(PutRow(*catalog_, 2).ok());
  EXPECT_FALSE(catalog_->Put({"a", "map", "type octile\n", ""}).ok());
  EXPECT_FALSE(catalog_->Put({"a", "map", RowMap(4), "{\"what\":1}"}).ok());
  EXPECT_FALSE(catalog_->Put({"a", "map", RowMap(1001), ""}).ok());
  EXPECT_FALSE(catalog_->Put({"a", "json", "{}", ""}).ok());
  for (const char* extension : {"", "txt", "settings.json", "x/../a.map"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(catalog_->Put({"a", extension, RowMap(4), ""}).status()));
  }
  for (const char* name : {"a.settings", "a.graph"}) {
    EXPECT_TRUE(
        absl::IsInvalidArgument(catalog_->Put({name, "json", TiledRowMap(4), ""}).status()));
  }
  ExpectWhole(2);
}

TEST_F(CatalogPut, RefusesNamesThatLeaveTheFolder) {
  fs::create_directory(temp_.path() / "outside");
  Link("door", temp_.path() / "outside");
  Open();
  const std::vector<std::string> names = {"",
                                          "../a",
                                          "x/../../a",
                                          (temp_.path() / "a").native(),
                                          "x//a",
                                          "x/",
                                          ".a",
                                          "x\\a",
                                          "a\nb",
                                          std::string("a\0b", 3),
                                          std::string(300, 'a'),
                                          "door/a"};
  for (const std::string& name : names) {
    EXPECT_TRUE(absl::IsInvalidArgument(catalog_->Put({name, "map", RowMap(2), ""}).status()))
        << name;
    EXPECT_TRUE(absl::IsInvalidArgument(catalog_->Delete(name))) << name;
  }
  EXPECT_THAT(Files(), ElementsAre("door"));
  EXPECT_TRUE(fs::is_empty(temp_.path() / "outside"));
}

TEST_F(CatalogPut, HoldsToTheLimitOnMemory) {
  Open();
  ASSERT_TRUE(PutRow(*catalog_, 2).ok());
  options_.max_map_bytes = catalog_->Stats().map_bytes * 3 / 2;
  Open();
  EXPECT_TRUE(absl::IsResourceExhausted(catalog_->Put({"b", "map", RowMap(2), ""}).status()));
  EXPECT_TRUE(PutRow(*catalog_, 4).ok()) << "a replacement needs room only for itself";
  ExpectWhole(4);
}

TEST_F(CatalogPut, DeleteTakesTheSettingsToo) {
  Open();
  ASSERT_TRUE(PutRow(*catalog_, 2).ok());
  EXPECT_TRUE(catalog_->Delete("a").ok());
  EXPECT_EQ(WidthOf("a"), 0);
  EXPECT_THAT(Files(), IsEmpty());
  EXPECT_TRUE(absl::IsNotFound(catalog_->Delete("a")));
  EXPECT_TRUE(absl::IsNotFound(catalog_->Delete("no/such")));
}

TEST_F(CatalogPut, AChangeLeftAtAnyStepEndsWhollyOldOrWhollyNew) {
  for (int steps = 0; steps <= 4; ++steps) {
    SCOPED_TRACE(steps);
    ASSERT_TRUE(PutRow(*NewCatalog(), 2).ok());
    LeaveChangeBehind(steps);
    Open();
    ExpectWhole(steps == 0 ? 2 : 3);
    catalog_ = nullptr;
  }
}

TEST_F(CatalogPut, AWatcherLeavesAMapAloneWhileItsJournalExists) {
  Open();
  ASSERT_TRUE(PutRow(*catalog_, 2).ok());
  auto other_replica = FolderChange::Begin(root_, /*wait=*/true).value();
  LeaveChangeBehind(3);
  Write("b.map", RowMap(7));
  catalog_->Refresh();
  EXPECT_EQ(WidthOf("a"), 2);
  EXPECT_EQ(ListingOf("a").last_error, "");
  EXPECT_EQ(WidthOf("b"), 7);
  fs::remove(root_ / "b.map");
  other_replica = nullptr;
  ASSERT_TRUE(BecomesWidth("a", 3));
  ExpectWhole(3);
}

TEST_F(CatalogPut, AKillAtAnyMomentLosesNothingAcknowledged) {
  std::mt19937 random(1);
  for (int round = 0; round < 25; ++round) {
    int acknowledgements[2];
    ASSERT_EQ(pipe(acknowledgements), 0);
    const pid_t child = fork();
    if (child == 0) {
      const auto catalog = NewCatalog();
      for (int width = 2; PutRow(*catalog, width).ok(); ++width) {
        if (write(acknowledgements[1], &width, sizeof width) < 0) break;
      }
      _exit(1);
    }
    close(acknowledgements[1]);
    int acknowledged = 0;
    const auto next = [&] { return read(acknowledgements[0], &acknowledged, sizeof(int)) > 0; };
    EXPECT_TRUE(next());
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    while (next()) continue;
    close(acknowledgements[0]);

    Open();
    EXPECT_THAT(WidthOf("a"), testing::AnyOf(acknowledged, acknowledged + 1));
    ExpectWhole(WidthOf("a"));
    catalog_ = nullptr;
  }
}

TEST_F(CatalogPut, AWriteThatFindsNoSpaceLeavesTheOldMapWhole) {
  Open();
  ASSERT_TRUE(PutRow(*catalog_, 2).ok());
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const absl::Status for_map = PutRow(*catalog_, 2000);
  const auto for_settings = catalog_->Put({"a", "map", RowMap(4), "{}" + std::string(2000, ' ')});
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_TRUE(absl::IsResourceExhausted(for_map)) << for_map;
  EXPECT_TRUE(absl::IsResourceExhausted(for_settings.status())) << for_settings.status();
  ExpectWhole(2);
  Open();
  ExpectWhole(2);
}

TEST_F(CatalogPut, ReplicasThatWriteAtOnceServeOnlyWholeVersionsAndAgree) {
  options_.poll_interval = std::chrono::milliseconds(1);
  options_.on_event = [](const CatalogEvent& event) {
    EXPECT_NE(event.kind, CatalogEvent::Kind::kFailed) << event.message;
    EXPECT_TRUE(event.map.world == nullptr || HasItsOwnSettings(*event.map.world));
  };
  Open();
  const std::array writers = {NewCatalog(), NewCatalog()};
  {
    std::vector<std::jthread> threads;
    for (const int first : {2, 101}) {
      threads.emplace_back([&, first] {
        for (int i = 0; i < 40; ++i) EXPECT_TRUE(PutRow(*writers[first % 2], first + i).ok());
      });
    }
  }
  const int last = fs::exists(root_ / "a.map") ? 140 : 41;
  EXPECT_TRUE(BecomesWidth("a", last));
  for (const auto& writer : writers) {
    EXPECT_TRUE(
        Eventually([&] { return writer->List().at(0).map.version == ListingOf("a").map.version; }));
  }
}

TEST_F(CatalogPut, QueriesSeeOneVersionAndOldOnesAreFreed) {
  std::vector<std::weak_ptr<const World>> versions;
  options_.index = IndexMode::kBackground;
  options_.on_event = [&](const CatalogEvent& event) {
    if (event.kind == CatalogEvent::Kind::kLoaded) versions.push_back(event.map.world);
  };
  Open();
  ASSERT_TRUE(PutRow(*catalog_, 2).ok());
  const auto threads = [] { return std::distance(fs::directory_iterator("/proc/self/task"), {}); };
  std::jthread worker([&](const std::stop_token& stop) {
    Workspace workspace;
    Path path;
    while (!stop.stop_requested()) {
      const auto snapshot = catalog_->Pin();
      const World& world = *snapshot->Find("a")->world;
      const double end = world.info().width - 1;
      ASSERT_TRUE(world.FindPath({.goal = {end, 0}}, workspace, path).ok());
      ASSERT_EQ(path.cost, end);
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  });
  const auto threads_before = threads();
  for (int width = 3; width <= 102; ++width) ASSERT_TRUE(PutRow(*catalog_, width).ok());
  EXPECT_EQ(threads(), threads_before);
  EXPECT_TRUE(Eventually([&] {
    return std::ranges::count(versions, false, &std::weak_ptr<const World>::expired) == 1;
  }));
  worker = {};
  catalog_ = nullptr;
}

TEST_F(CatalogPut, KeepsTheSettingsOrSaysThatItRemovedThem) {
  Open();
  ASSERT_EQ(PutRow(*catalog_, 2), absl::OkStatus());
  EXPECT_FALSE(catalog_->Put({"a", "tmj", TiledRowMap(2), std::nullopt}).value().removed_settings);
  EXPECT_TRUE(HasItsOwnSettings(*ListingOf("a").map.world));
  EXPECT_TRUE(catalog_->Put({"a", "map", RowMap(2)}).value().removed_settings);
  EXPECT_FALSE(catalog_->Put({"a", "map", RowMap(2)}).value().removed_settings);
  EXPECT_THAT(Files(), ElementsAre("a.map"));
}

TEST_F(CatalogPut, LeavesKeptSettingsAloneThoughTheyChangeMeanwhile) {
  Write(".shared", SettingsFor(1));
  Link("a.settings.json", ".shared");
  options_.admit = [&, admit = options_.admit,
                    once = std::make_shared<std::once_flag>()](const ServedMap& map) {
    std::call_once(*once, [&] { Write(".shared", SettingsFor(2)); });
    return admit(map);
  };
  Open();
  ASSERT_TRUE(catalog_->Put({"a", "map", RowMap(2), std::nullopt}).ok());
  EXPECT_TRUE(fs::is_symlink(root_ / "a.settings.json"));
  EXPECT_TRUE(Eventually([&] { return HasItsOwnSettings(*ListingOf("a").map.world); }));
}

TEST_F(CatalogPut, ReplacesNoMapByATilesetAndNoTilesetForAMapThatHasNoPlace) {
  Write("forest.json", TiledRowMap(4));
  Write("t.tsx", kPlainTileset);
  fs::create_directory(root_ / "b.tmx");
  Open();
  const std::string over_map = MapWithTileset("forest.json");
  EXPECT_THAT(
      catalog_->Put({"a", "tmx", over_map, "", {{"forest.json", R"({"type":"tileset"})"}}, true})
          .status()
          .ToString(),
      HasSubstr("forest.json cannot be written"));
  EXPECT_EQ(ReadWhole(root_ / "forest.json"), TiledRowMap(4));
  const std::string map = MapWithTileset("t.tsx");
  EXPECT_FALSE(catalog_->Put({"b", "tmx", map, "", {{"t.tsx", kWallTileset}}, true}).ok());
  EXPECT_EQ(ReadWhole(root_ / "t.tsx"), kPlainTileset);
}

TEST_F(CatalogPut, WritesATilesetIntoTheCurrentFolder) {
  const fs::path before = fs::current_path();
  fs::current_path(root_);
  options_.folder = ".";
  Open();
  const std::string map = MapWithTileset("t.tsx");
  EXPECT_EQ(catalog_->Put({"a", "tmx", map, "", {{"t.tsx", kPlainTileset}}}).status(),
            absl::OkStatus());
  EXPECT_THAT(Files(), ElementsAre("a.tmx", "t.tsx"));
  catalog_ = nullptr;
  fs::current_path(before);
}

TEST_F(CatalogPut, WritesTheTilesetsThatAreMissingAndOthersOnlyIfTold) {
  Open();
  const std::string map = MapWithTileset("../sets/t.tsx");
  MapUpload upload{
      "zone/a", "tmx", map, "", {{"../sets/t.tsx", kPlainTileset}, {"unused.tsx", ""}}};
  const std::string plain = catalog_->Put(upload).value().version;
  EXPECT_THAT(Files(), ElementsAre("sets", "sets/t.tsx", "zone", "zone/a.tmx"));
  EXPECT_THAT(catalog_->Put(upload).value().kept_references, IsEmpty());

  upload.references["../sets/t.tsx"] = kWallTileset;
  EXPECT_THAT(catalog_->Put(upload).value().kept_references, ElementsAre("../sets/t.tsx"));
  EXPECT_EQ(ListingOf("zone/a").map.version, plain);
  upload.replace_references = true;
  const std::string walled = catalog_->Put(upload).value().version;
  EXPECT_NE(walled, plain);
  Open();
  EXPECT_EQ(ListingOf("zone/a").map.version, walled);
}

TEST_F(CatalogPut, WritesNoTilesetThatIsOutsideOrWouldBeSomethingElse) {
  options_.assets = {temp_.path() / "assets"};
  Open();
  for (const char* path : {"../t.tsx", "../assets/t.tsx", "b.tmx", "b.settings.json", ".hidden"}) {
    const std::string map = MapWithTileset(path);
    EXPECT_TRUE(absl::IsInvalidArgument(
        catalog_->Put({"a", "tmx", map, "", {{path, kPlainTileset}}}).status()))
        << path;
    EXPECT_FALSE(fs::exists(root_ / path)) << path;
  }
  EXPECT_THAT(Files(), IsEmpty());
}

TEST_F(CatalogPut, ThatFailsLeavesNoFolderAndNoTileset) {
  options_.max_maps = 1;
  Open();
  Write("in the way", "");
  const std::string map = MapWithTileset("../../sets/t.tsx");
  EXPECT_FALSE(
      catalog_->Put({"in the way/deep/a", "tmx", map, "", {{"../../sets/t.tsx", kPlainTileset}}})
          .ok());
  ASSERT_TRUE(catalog_->Put({"a", "map", RowMap(2)}).ok());
  EXPECT_FALSE(catalog_->Put({"zone/deep/b", "map", RowMap(2)}).ok());
  EXPECT_THAT(Files(), ElementsAre("a.map", "in the way"));
}

}  // namespace
}  // namespace jerboa
