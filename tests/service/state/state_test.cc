#include <gmock/gmock.h>

#include <thread>

#include "base/checkpoint.h"
#include "service/state/answer_cache.h"
#include "service/state/instance_store.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

using std::chrono::seconds;

constexpr InstanceStore::TimePoint kDawn{};

ServedMap Keep(InstanceStore& store, const Rows& rows = {".....", ".###.", "....."}) {
  ServedMap map{.name = "keep", .world = Draw(rows).world};
  map.ticket = store.Admit(map).value();
  return map;
}

std::vector<Patch> Gate() { return {Wall("gate", {2, 0}, {2, 0})}; }

double CostAcross(const InstanceView& view) {
  Workspace workspace;
  Path path;
  EXPECT_TRUE(view.world->FindPath({.start = {0, 0}, .goal = {4, 0}}, workspace, path).ok());
  return path.cost;
}

TEST(InstanceStore, KeepsAnInstanceReadyOnEachVersionThatMayBePinned) {
  InstanceStore store({});
  const ServedMap old_map = Keep(store);
  ASSERT_TRUE(store.Set(old_map, "raid", 1, Gate(), 0, kDawn).ok());
  const ServedMap new_map = Keep(store, {".....", ".###.", ".###.", "....."});
  ASSERT_TRUE(store.Set(old_map, "late", 1, Gate(), 0, kDawn).ok());
  const auto cost = [&](const ServedMap& map, const char* name) {
    const auto no_work = [](size_t) { return absl::AbortedError("it painted"); };
    return CostAcross(Supervised(no_work, [&] { return store.Find(map, name, kDawn); }).value());
  };
  EXPECT_EQ(cost(new_map, "raid"), 10);
  EXPECT_EQ(cost(new_map, "late"), 10);
  EXPECT_EQ(cost(old_map, "raid"), 8);
  ASSERT_TRUE(store.Update(new_map, "raid", 2, {"gate"}, {}, kDawn).ok());
  EXPECT_EQ(cost(new_map, "raid"), 4);
  EXPECT_EQ(cost(old_map, "raid"), 4);
}

TEST(InstanceStore, LetsGoOfAMapThatIsReplacedOrGone) {
  InstanceStore store({});
  ServedMap map = Keep(store);
  ASSERT_TRUE(store.Set(map, "raid", 1, Gate(), 0, kDawn).ok());
  const std::weak_ptr<const World> first = store.Find(map, "raid", kDawn)->world;
  map = Keep(store);
  store.Sweep();
  EXPECT_TRUE(first.expired());

  const std::weak_ptr<const World> second = store.Find(map, "raid", kDawn)->world;
  map = {};
  store.Sweep();
  EXPECT_TRUE(second.expired());
  EXPECT_EQ(CostAcross(store.Find(Keep(store), "raid", kDawn).value()), 8);
  EXPECT_TRUE(store.Delete("keep", "raid").ok());
  EXPECT_EQ(store.Bytes(), 0);
}

TEST(InstanceStore, RefusesAVersionOnWhichItsInstancesWouldNotFit) {
  InstanceStore store({.max_total_bytes = 200'000});
  const ServedMap map = Keep(store);
  for (int i = 0; store.Set(map, std::to_string(i), 1, Gate(), 0, kDawn).ok();) ++i;
  const size_t full = store.Bytes();
  const auto wider = Draw({".....", ".###.", "....."}, R"({"profiles":{"a":{},"b":{}}})").world;
  EXPECT_THAT(store.Admit({.name = "keep", .world = wider}).status().message(),
              testing::HasSubstr("--instance-memory"));
  store.Sweep();
  EXPECT_EQ(store.Bytes(), full);
  EXPECT_EQ(CostAcross(store.Find(Keep(store), "0", kDawn).value()), 8);
}

TEST(InstanceStore, GivesUpAPatchOnceItPassesTheLimit) {
  InstanceStore store({.max_instance_bytes = 10'000});
  const ServedMap map = Keep(store, Rows(1024, std::string(1024, '.')));
  size_t taken = 0;
  const auto count = [&](size_t bytes) {
    taken += bytes;
    return absl::OkStatus();
  };
  const absl::Status status = Supervised(count, [&] {
    return store.Set(map, "raid", 1, {Wall("all", {0, 0}, {1023, 1023})}, 0, kDawn);
  });
  EXPECT_THAT(status.message(), testing::HasSubstr("--max-instance-bytes"));
  EXPECT_LE(taken, 10'000);
}

TEST(InstanceStore, ExpiresWhatHasNotBeenUsed) {
  InstanceStore store({});
  const ServedMap map = Keep(store);
  for (const char* name : {"queried", "changed", "left"}) {
    ASSERT_TRUE(store.Set(map, name, 1, {}, /*idle_seconds=*/10, kDawn).ok());
  }
  ASSERT_TRUE(store.Find(map, "queried", kDawn + seconds(5)).ok());
  ASSERT_TRUE(store.Update(map, "changed", 2, {}, Gate(), kDawn + seconds(5)).ok());
  EXPECT_EQ(store.Expire(kDawn + seconds(9)), 0);
  EXPECT_EQ(store.Expire(kDawn + seconds(11)), 1);
  EXPECT_FALSE(store.Find(map, "left", kDawn).ok());
  EXPECT_EQ(store.Expire(kDawn + seconds(16)), 2);
}

TEST(InstanceStore, KeepsToItsBytesButAlwaysLetsAnInstanceShrink) {
  bool full = false;
  InstanceStore store({.max_instance_bytes = 100'000, .max_total_bytes = 200'000}, [&](size_t) {
    return full ? absl::ResourceExhaustedError("full") : absl::OkStatus();
  });
  const ServedMap map = Keep(store);
  std::vector<Patch> many;
  many.reserve(1000);
  for (int i = 0; i < 1000; ++i) many.push_back(Wall(std::to_string(i), {2, 0}, {2, 0}));
  EXPECT_TRUE(absl::IsResourceExhausted(store.Set(map, "large", 1, many, 0, kDawn)));
  many.resize(50);
  for (int i = 0; i < 1000 && store.Set(map, std::to_string(i), 1, many, 0, kDawn).ok();) ++i;
  EXPECT_GT(store.size(), 1);
  EXPECT_LE(store.Bytes(), 200'000);
  full = true;
  EXPECT_TRUE(store.Update(map, "0", 2, {"1", "2"}, {}, kDawn).ok());
  EXPECT_EQ(store.Update(map, "0", 3, {}, Gate(), kDawn).message(), "full");
}

TEST(InstanceStore, TakesEachRevisionOnceAmidQueriesAndReloads) {
  InstanceStore store({});
  const std::array versions = {Keep(store), Keep(store)};
  const auto map = [&](uint64_t i) -> const ServedMap& { return versions[i % 2]; };
  ASSERT_TRUE(store.Set(map(0), "raid", 0, {}, 0, kDawn).ok());
  constexpr uint64_t kRevisions = 400;
  std::atomic<uint64_t> accepted = 0;
  {
    const std::jthread reloader([&](const std::stop_token& stop) {
      for (uint64_t i = 0; !stop.stop_requested(); ++i) {
        const InstanceView view =
            store.Find(i % 2 == 0 ? Keep(store) : map(i / 2), "raid", kDawn).value();
        EXPECT_EQ(CostAcross(view), view.revision % 2 == 1 ? 8 : 4);
      }
    });
    // Two rivals send different content under each revision.
    const auto rival = [&](const std::string& mark) {
      for (uint64_t next = 1; next <= kRevisions; ++next) {
        const std::vector<Patch> add = next % 2 == 1 ? Gate() : std::vector<Patch>();
        accepted += store.Update(map(next), "raid", next, {"gate", mark}, add, kDawn).ok() ? 1 : 0;
      }
    };
    const std::jthread first(rival, "first");
    rival("second");
    while (store.Find(map(0), "raid", kDawn)->revision < kRevisions) std::this_thread::yield();
  }
  EXPECT_EQ(accepted, kRevisions);
}

TEST(AnswerCache, EvictsTheLeastRecentlyUsed) {
  AnswerCache cache(/*max_bytes=*/3000, /*shards=*/1);
  const auto source = std::make_shared<int>();
  const auto insert = [&](const char* key, size_t bytes) {
    cache.Insert(key, {std::string(bytes, key[0])}, source);
  };
  insert("a", 1000);
  insert("b", 1000);
  ASSERT_NE(cache.Find("a"), nullptr);
  insert("c", 1000);
  insert("too large", 3000);
  EXPECT_EQ(cache.Find("b"), nullptr);
  EXPECT_EQ(cache.Find("too large"), nullptr);
  EXPECT_EQ(cache.Find("a")->reply, std::string(1000, 'a'));
  EXPECT_EQ(cache.Stats().entries, 2);
}

TEST(AnswerCache, StaysWithinItsBudgetAndForgetsDeadSources) {
  AnswerCache cache(/*max_bytes=*/20'000, /*shards=*/4);
  const auto use = [&](unsigned seed) {
    std::mt19937 random(seed);
    const auto source = std::make_shared<int>();
    for (int i = 0; i < 5000; ++i) {
      const std::string key = std::to_string(Pick(random, 200));
      const auto found = cache.Find(key);
      if (found == nullptr) cache.Insert(key, {key}, source);
      EXPECT_TRUE(found == nullptr || found->reply == key);
      if (i % 100 == 0) cache.Sweep();
      EXPECT_LE(cache.Stats().bytes, 20'000);
    }
  };
  {
    const std::jthread other(use, 1);
    use(2);
  }
  EXPECT_GT(cache.Stats().hits, 1000);
  cache.Sweep();
  EXPECT_EQ(cache.Stats().bytes, 0);
}

}  // namespace
}  // namespace jerboa
