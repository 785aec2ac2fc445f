#include <gtest/gtest.h>

#include <map>
#include <queue>
#include <random>
#include <set>
#include <thread>

#include "memory/block_matrix.h"
#include "memory/bucket_queue.h"
#include "memory/heap.h"
#include "memory/lanes.h"
#include "memory/pool.h"
#include "memory/shared_array.h"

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

TEST(Lanes, PopInOrderWhetherOrNotTheirSeriesRise) {
  std::mt19937_64 random(1);
  MemoryBudget budget;
  Lanes lanes(budget);
  std::multiset<uint64_t> model;
  for (uint64_t i = 0; i < 100'000; ++i) {
    if (random() % 100 < (i / 5000 % 2 == 0 ? 60U : 35U)) {
      ASSERT_TRUE(lanes.Push(*model.insert(i + random() % 8), random() % 2));
    } else {
      ASSERT_EQ(lanes.Pop(),
                model.empty() ? Heap<uint64_t>::kNone : model.extract(model.begin()).value());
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

TEST(BlockMatrix, IsARowBetweenTwoUsesAsAMatrix) {
  MemoryBudget budget;
  BlockMatrix matrix(budget);
  ASSERT_TRUE(matrix.Reset(100, 100));
  *matrix.Slot(0, 0) = 5;
  ASSERT_TRUE(matrix.ResetRow(1'000'000));
  for (uint32_t x = 0; x < 1'000'000; x += 9'973)
    ASSERT_EQ(std::exchange(*matrix.Slot(x), x + 1), 0);
  for (uint32_t x = 0; x < 1'000'000; x += 9'973) ASSERT_EQ(*matrix.Slot(x), x + 1);
  EXPECT_LT(budget.used, 300'000);
  ASSERT_TRUE(matrix.Reset(100, 100));
  EXPECT_EQ(*matrix.Slot(0, 0), 0);
}

TEST(SharedArray, EqualValuesAreHeldOnceAndOutliveTheFirstHolder) {
  std::vector<uint32_t> values(700'000, 7);
  auto first = std::make_unique<SharedArray<uint32_t>>(values);
  const SharedArray<uint32_t> same(values);
  EXPECT_EQ(same.data(), first->data());
  EXPECT_EQ(same.Bytes(), 2'800'000);
  first.reset();
  EXPECT_EQ(SharedArray<uint32_t>(values).data(), same.data());
  values.back() = 8;
  const SharedArray<uint32_t> other(values);
  EXPECT_EQ(other[699'999], 8);
  EXPECT_EQ(same[699'999], 7);
  EXPECT_EQ(SharedArray<uint32_t>(std::vector<uint32_t>()).size(), 0);
}

TEST(SharedArray, ThreadsMakeAndDropTheSameOnes) {
  const auto churn = [] {
    for (uint32_t i = 0; i < 20'000; ++i)
      ASSERT_EQ(SharedArray<uint32_t>(std::vector<uint32_t>(9, i % 2))[8], i % 2);
  };
  const std::jthread other(churn);
  churn();
}

TEST(BucketQueue, DrainsBucketsInOrderHoweverFarApart) {
  std::mt19937 random(3);
  BucketQueue queue;
  for (const uint64_t reach : {3, 300, 1'000'000}) {
    std::map<uint64_t, std::multiset<uint32_t>> model = {{0, {7}}};
    queue.Push(5, 8);
    queue.Clear();
    queue.Push(0, 7);
    for (uint32_t pushed = 0; !model.empty(); model.erase(model.begin())) {
      const uint64_t lowest = model.begin()->first;
      ASSERT_EQ(queue.Lowest(), lowest);
      std::multiset<uint32_t> taken;
      ASSERT_TRUE(queue.Drain(lowest, [&](std::span<const uint32_t> batch) {
        taken.insert(batch.begin(), batch.end());
        for (size_t i = 0; i < 2 * batch.size() && pushed < 6000; ++i) {
          const uint64_t bucket = lowest + random() % reach;
          queue.Push(bucket, ++pushed);
          model[bucket].insert(pushed);
        }
        return true;
      }));
      ASSERT_EQ(taken, model.begin()->second);
    }
    EXPECT_EQ(queue.Lowest(), BucketQueue::kNone);
  }
}

}  // namespace
}  // namespace jerboa
