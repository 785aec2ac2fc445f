#include "service/catalog/index_cache.h"

#include <pthread.h>
#include <sys/resource.h>

#include <array>
#include <csignal>
#include <latch>

#include "base/checkpoint.h"
#include "service/catalog/indexer.h"
#include "tests/service/catalog/blank_world.h"
#include "tests/service/catalog/catalog_fixture.h"

namespace jerboa {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Its index is `text`, and takes as many bytes.
class SavingWorld : public BlankWorld {
 public:
  explicit SavingWorld(std::string text) : text_(std::move(text)) {}

  absl::Status BuildIndex(const IndexBudget& budget) const override {
    if (text_.size() > budget.max_bytes) return absl::ResourceExhaustedError("too large");
    bytes_ = text_.size();
    return absl::OkStatus();
  }
  absl::StatusOr<std::string> SaveIndex() const override { return text_; }
  absl::Status RestoreIndex(std::string_view saved, const IndexBudget& budget) const override {
    return saved == text_ ? BuildIndex(budget) : absl::DataLossError("another layout");
  }
  size_t IndexBytes() const override { return bytes_; }

 private:
  const std::string text_;
  mutable size_t bytes_ = 0;
};

class CachedIndexes : public CatalogFixture {
 protected:
  static std::string VersionOf(char digit) {
    std::string version(16, digit);
    return version;
  }

  static ServedMap MapOf(char digit, size_t bytes = 60) {
    return {{digit}, VersionOf(digit), std::make_shared<SavingWorld>(std::string(bytes, digit))};
  }

  // How a map comes by its index.
  static std::string Index(Indexer& indexer, const ServedMap& map) {
    const IndexResult result = indexer.Build(map, [] { return false; });
    return result.state != IndexState::kReady ? "refused" : result.restored ? "restored" : "built";
  }

  // The same in a server that has just started.
  std::string Index(char digit, size_t bytes = 60) {
    Indexer indexer(1 << 20, std::chrono::minutes(1), &cache_);
    return Index(indexer, MapOf(digit, bytes));
  }

  // Empty if there is none.
  fs::path FileOf(char digit) const {
    for (const auto& entry : fs::directory_iterator(folder_)) {
      if (entry.path().filename().native().starts_with(VersionOf(digit))) return entry.path();
    }
    return {};
  }

  void Pass(fs::file_time_type::duration time) const {
    for (const auto& entry : fs::directory_iterator(folder_)) {
      fs::last_write_time(entry.path(), entry.last_write_time() - time);
    }
  }

  int64_t FileCount() const { return std::distance(fs::directory_iterator(folder_), {}); }

  const fs::path folder_ = temp_.path() / "not" / "yet";
  std::vector<std::string> warnings_;
  IndexCache cache_{folder_, [this](const std::string& message) { warnings_.push_back(message); }};
};

TEST_F(CachedIndexes, EachVersionIsBuiltOnce) {
  EXPECT_EQ(Index('a'), "built");
  EXPECT_EQ(Index('a'), "restored");
  EXPECT_EQ(Index('b'), "built");
  EXPECT_EQ(Index('a'), "restored");
  EXPECT_EQ(FileCount(), 2);
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(CachedIndexes, ABadFileIsRebuiltWithOneWarning) {
  Index('a');
  Index('b');
  const fs::path file = FileOf('a');
  const std::string good = ReadWhole(file);
  std::vector<std::string> bad = {good + "x", ReadWhole(FileOf('b')), std::string(500, 'z')};
  for (size_t i = 0; i < good.size(); i += 7) {
    bad.push_back(good.substr(0, i));
    bad.emplace_back(good)[i] ^= 0x40;
  }
  for (const std::string& content : bad) {
    WriteWhole(file, content);
    EXPECT_EQ(Index('a'), "built");
    EXPECT_EQ(Index('a'), "restored");
    EXPECT_THAT(std::exchange(warnings_, {}), ElementsAre(HasSubstr(file)));
  }
  EXPECT_EQ(Index('a', 61), "built");
  EXPECT_EQ(Index('a', 61), "restored");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("another layout")));
}

TEST_F(CachedIndexes, AFolderThatCannotBeWrittenIsOneWarning) {
  WriteWhole(folder_.parent_path(), "a file in the way");
  EXPECT_EQ(Index('a'), "built");
  EXPECT_EQ(Index('b'), "built");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr(folder_)));
  fs::remove(folder_.parent_path());
  EXPECT_EQ(Index('a'), "built");
  EXPECT_EQ(Index('a'), "restored");
}

TEST_F(CachedIndexes, AWriteThatFailsMidwayLeavesNothing) {
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit small{50, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const std::string result = Index('a');
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(result, "built");
  EXPECT_EQ(warnings_.size(), 1);
  EXPECT_EQ(FileCount(), 0);
}

TEST_F(CachedIndexes, RestoringCountsAgainstTheBudget) {
  Index('a');
  Index('b');
  Indexer indexer(100, std::chrono::minutes(1), &cache_);
  ServedMap a = MapOf('a');
  EXPECT_EQ(Index(indexer, a), "restored");
  EXPECT_EQ(Index(indexer, MapOf('b')), "refused");
  a = {};
  EXPECT_EQ(Index(indexer, MapOf('b')), "restored");
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(CachedIndexes, AShortageOfMemoryPutsOffARestoreAndSkipsASave) {
  Index('a');
  Indexer indexer(100, std::chrono::minutes(1), &cache_);
  const auto when_short = [&](char digit) {
    const auto guard = [](size_t bytes) {
      return bytes < 60 ? absl::OkStatus() : ShortOfMemoryError("full");
    };
    return Supervised(guard, [&]() -> absl::StatusOr<IndexResult> {
      return indexer.Build(MapOf(digit), [] { return false; });
    });
  };
  const IndexResult put_off = when_short('a').value();
  EXPECT_EQ(put_off.state, IndexState::kOverBudget);
  EXPECT_TRUE(put_off.ended && put_off.wants_memory);
  EXPECT_EQ(when_short('b').value().state, IndexState::kReady);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("full")));
  EXPECT_EQ(Index('a'), "restored");
  EXPECT_EQ(Index('b'), "built");
}

TEST_F(CachedIndexes, AFileGoesOnceNoReplicaClaimsIt) {
  for (const char digit : {'a', 'b', 'c'}) Index(digit);
  IndexCache other(folder_, [](const std::string&) {});
  other.Tend({VersionOf('b')});
  EXPECT_FALSE(FileOf('c').empty()) << "it is too new to be claimed";

  cache_.Tend({VersionOf('a')});
  Pass(IndexCache::kGraceTime * 2);
  other.Tend({VersionOf('b')});
  EXPECT_FALSE(FileOf('a').empty());
  EXPECT_FALSE(FileOf('b').empty());
  EXPECT_TRUE(FileOf('c').empty());

  Pass(IndexCache::kLeaseTime * 2);
  cache_.Tend({VersionOf('a')});
  EXPECT_EQ(Index('a'), "restored");
  EXPECT_EQ(FileCount(), 2) << "that index, and one lease";
}

TEST_F(CachedIndexes, TendingRemovesOldDraftsAndNothingOfAnyoneElses) {
  for (const std::string& name :
       {VersionOf('1') + ".jerboa-draft", VersionOf('2') + ".txt",
        VersionOf('3') + ".jerboa-index/x", std::string("a copy that I made.jerboa-index")}) {
    WriteWhole(folder_ / name, "text");
  }
  Pass(IndexCache::kLeaseTime * 2);
  WriteWhole(folder_ / (VersionOf('4') + ".jerboa-draft"), "being written");
  cache_.Tend({});
  EXPECT_TRUE(FileOf('1').empty());
  EXPECT_EQ(FileCount(), 5);
}

TEST_F(CachedIndexes, ACatalogKeepsTheFilesOfItsMapsAndRemovesTheRest) {
  Write("row.map", RowMap(3));
  Open();
  const std::string version = ListingOf("row").map.version;
  cache_.Save(version, *MapOf('a').world);
  Index('b');
  Pass(IndexCache::kLeaseTime * 2);
  options_.index = IndexMode::kBackground;
  options_.index_cache = folder_;
  // The builder is held up, so that the file is still unread when the folder is tended.
  std::latch tended(1);
  options_.run = [&](auto work) {
    std::array<char, 16> thread{};
    pthread_getname_np(pthread_self(), thread.data(), thread.size());
    if (thread.data() == std::string("jerboa-index")) tended.wait();
    return work();
  };
  Open();
  EXPECT_TRUE(Eventually([&] { return FileOf('b').empty(); }));
  EXPECT_TRUE(cache_.Read(version).has_value());
  tended.count_down();
  catalog_ = nullptr;
}

}  // namespace
}  // namespace jerboa
