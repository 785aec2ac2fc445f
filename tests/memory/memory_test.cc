#include <gtest/gtest.h>

#include <map>
#include <queue>
#include <random>
#include <set>

#include "memory/block_matrix.h"
#include "memory/bucket_queue.h"
#include "memory/heap.h"
#include "memory/pool.h"

namespace jerboa {
namespace {

TEST(Pool, FillsItsBudgetAndNoMore) {
  MemoryBudget budget{.limit = 4000};
  {
    Pool<uint32_t> pool(budget);
    while (pool.Reserve(1)) pool.Add(static_cast<uint32_t>(pool.size()));
    EXPECT_EQ(pool.size(), 1000);
    EXPECT_EQ(pool[999], 999);
    EXPECT_EQ(budget.used, 4000);
  }
  EXPECT_EQ(budget.used, 0);
}

TEST(Heap, PopsAsAPriorityQueueDoes) {
  std::mt19937_64 random(1);
  MemoryBudget budget;
  Heap<uint64_t> heap(budget);
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> model;
  for (int i = 0; i < 100'000; ++i) {
    // The odds swing, so that the heap both grows deep and runs dry.
    if (random() % 100 < (i / 5000 % 2 == 0 ? 60U : 35U)) {
      const uint64_t key = random() % 500;
      model.push(key);
      ASSERT_TRUE(heap.Push(key));
    } else if (model.empty()) {
      ASSERT_EQ(heap.Pop(), Heap<uint64_t>::kNone);
    } else {
      ASSERT_EQ(heap.Pop(), model.top());
      model.pop();
    }
  }
}

TEST(BlockMatrix, HoldsWhatAMapWouldAcrossResetsToOtherSizes) {
  std::mt19937 random(2);
  MemoryBudget budget;
  BlockMatrix matrix(budget);
  for (int round = 0; round < 50; ++round) {
    const uint32_t width = 1 + random() % 300;
    const uint32_t height = 1 + random() % 300;
    ASSERT_TRUE(matrix.Reset(width, height));
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> model;
    for (uint32_t i = 1; i < 500; ++i) {
      const std::pair<uint32_t, uint32_t> at{random() % width, random() % height};
      uint32_t* const slot = matrix.Slot(at.first, at.second);
      ASSERT_EQ(*slot, model[at]);
      *slot = model[at] = i;
    }
  }
}

TEST(BlockMatrix, GrowsWithWhatIsTouchedAndNotWithTheMap) {
  MemoryBudget budget;
  BlockMatrix matrix(budget);
  ASSERT_TRUE(matrix.Reset(2000, 2000));
  for (uint32_t i = 0; i < 200; ++i) ASSERT_NE(matrix.Slot(i, i), nullptr);
  EXPECT_LT(budget.used, 30'000);
}

TEST(BucketQueue, PopsBucketsInOrderAsItsRingWraps) {
  std::mt19937 random(3);
  BucketQueue queue(300);
  std::map<size_t, std::multiset<uint32_t>> model = {{0, {7}}};
  queue.Start(7);
  for (uint32_t i = 0; !model.empty(); ++i) {
    const auto values = queue.Pop();
    ASSERT_EQ(queue.bucket(), model.begin()->first);
    ASSERT_EQ(std::multiset(values.begin(), values.end()), model.begin()->second);
    model.erase(model.begin());
    for (int pushes = i < 3000 ? 2 : 0; pushes > 0; --pushes) {
      const size_t bucket = queue.bucket() + 1 + random() % 300;
      queue.Push(bucket, i);
      model[bucket].insert(i);
    }
  }
  EXPECT_TRUE(queue.Pop().empty());
}

}  // namespace
}  // namespace jerboa
