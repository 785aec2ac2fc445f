#include "service/catalog/indexer.h"

#include <atomic>

#include "base/checkpoint.h"
#include "tests/service/catalog/blank_world.h"
#include "tests/service/catalog/catalog_fixture.h"

namespace jerboa {
namespace {

using testing::HasSubstr;

// Its index takes `bytes`; if that is 0, the build never ends by itself.
class IndexedWorld : public BlankWorld {
 public:
  explicit IndexedWorld(size_t bytes) : bytes_(bytes) {}

  absl::Status BuildIndex(const IndexBudget& budget) const override {
    EXPECT_EQ(++building_, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    while (bytes_ == 0 && !budget.should_stop()) continue;
    --building_;
    if (bytes_ == 0) return absl::CancelledError();
    return bytes_ > budget.max_bytes ? absl::ResourceExhaustedError("too large") : absl::OkStatus();
  }
  size_t IndexBytes() const override { return bytes_; }

 private:
  static inline std::atomic<int> building_ = 0;
  size_t bytes_;
};

ServedMap MapWithIndexOf(const std::string& name, size_t bytes) {
  return {.name = name, .world = std::make_shared<IndexedWorld>(bytes)};
}

bool Never() { return false; }

TEST(Indexer, AllMapsShareOneBudget) {
  Indexer indexer(100, std::chrono::minutes(1));
  ServedMap a = MapWithIndexOf("a", 60);
  EXPECT_EQ(indexer.Build(a, Never).state, IndexState::kReady);
  const IndexResult refused = indexer.Build(MapWithIndexOf("b", 60), Never);
  EXPECT_EQ(refused.state, IndexState::kOverBudget);
  EXPECT_THAT(refused.note, HasSubstr("memory budget"));
  EXPECT_EQ(indexer.Build(MapWithIndexOf("a", 90), Never).state, IndexState::kReady);
  a = {};
  EXPECT_EQ(indexer.Build(MapWithIndexOf("b", 100), Never).state, IndexState::kReady);
}

TEST(Indexer, WhatAFailedBuildKeepsCountsAgainstTheBudget) {
  Indexer indexer(100, std::chrono::minutes(1));
  const ServedMap kept = MapWithIndexOf("a", 101);
  EXPECT_EQ(indexer.Build(kept, Never).state, IndexState::kOverBudget);
  EXPECT_EQ(indexer.Build(MapWithIndexOf("b", 1), Never).state, IndexState::kOverBudget);
}

TEST(Indexer, StopsAtTheTimeBudget) {
  const IndexResult result =
      Indexer(100, std::chrono::milliseconds(5)).Build(MapWithIndexOf("a", 0), Never);
  EXPECT_EQ(result.state, IndexState::kOverBudget);
  EXPECT_THAT(result.note, HasSubstr("time budget"));
}

TEST(Indexer, BuildsOneAtATimeAndCanBeAbandoned) {
  Indexer indexer(100, std::chrono::minutes(1));
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      int asked = 0;
      EXPECT_EQ(indexer.Build(MapWithIndexOf("a", 0), [&] { return ++asked > 100; }).state,
                IndexState::kWaiting);
    });
  }
}

class CatalogIndex : public CatalogFixture {
 protected:
  void OpenWith(IndexMode mode) {
    Write("a.map", "type octile\nheight 3\nwidth 5\nmap\n.@...\n.@.@.\n...@.\n");
    options_.index = mode;
    Open();
  }

  absl::Status AskTheIndex() {
    Workspace workspace;
    Path path;
    return ListingOf("a").map.world->FindPath({.goal = {4, 2}, .solver = Solver::kIndex}, workspace,
                                              path);
  }

  bool Becomes(const std::string& name, IndexState state) {
    return Eventually([&] { return ListingOf(name).index_state == state; });
  }
};

TEST_F(CatalogIndex, EagerBuildsBeforeServing) {
  OpenWith(IndexMode::kEager);
  EXPECT_EQ(ListingOf("a").index_state, IndexState::kReady);
  EXPECT_TRUE(AskTheIndex().ok());
  EXPECT_GT(catalog_->Stats().index_bytes, 0);
}

TEST_F(CatalogIndex, OffBuildsNothing) {
  OpenWith(IndexMode::kOff);
  EXPECT_EQ(ListingOf("a").index_state, IndexState::kNone);
  EXPECT_TRUE(absl::IsFailedPrecondition(AskTheIndex()));
}

TEST_F(CatalogIndex, AMapOverTheBudgetIsServedWithout) {
  options_.max_index_bytes = 1;
  OpenWith(IndexMode::kEager);
  EXPECT_EQ(ListingOf("a").index_state, IndexState::kOverBudget);
  EXPECT_THAT(ListingOf("a").index_note, HasSubstr("memory budget"));
  EXPECT_EQ(WidthOf("a"), 5);
}

TEST_F(CatalogIndex, IsTriedAgainAfterAShortageOfMemory) {
  // The first work is the load, and the second the index.
  options_.run = [runs = std::make_shared<std::atomic<int>>(0)](auto work) {
    const absl::Status answer = ++*runs == 2 ? ShortOfMemoryError("full") : absl::OkStatus();
    return Supervised([&](size_t) { return absl::Status(answer); }, work);
  };
  OpenWith(IndexMode::kBackground);
  EXPECT_TRUE(Becomes("a", IndexState::kOverBudget));
  EXPECT_TRUE(Becomes("a", IndexState::kReady));
}

TEST_F(CatalogIndex, BackgroundFollowsEachVersion) {
  OpenWith(IndexMode::kBackground);
  ASSERT_TRUE(Becomes("a", IndexState::kReady));
  EXPECT_TRUE(AskTheIndex().ok());
  ASSERT_TRUE(catalog_->Put({"a", "map", ReadWhole(root_ / "a.map"), "{}"}).ok());
  ASSERT_TRUE(Becomes("a", IndexState::kReady));
  EXPECT_TRUE(AskTheIndex().ok());
  EXPECT_EQ(catalog_->Stats().index_builds, 2);
}

}  // namespace
}  // namespace jerboa
