#include <gtest/gtest.h>

#include <random>

#include "maps/graph/graph.h"
#include "maps/graph/point_tree.h"
#include "maps/venue/polygon_locator.h"
#include "maps/venue/wall_index.h"

namespace jerboa::indoor {
namespace {

TEST(WallIndex, AgreesWithWalkingTheWayInSmallSteps) {
  std::mt19937_64 random(1);
  const auto within = [&](double size) {
    std::uniform_real_distribution along(-size, size);
    return Vec{along(random), along(random)};
  };
  std::vector<Segment> walls;
  for (int i = 0; i < 30; ++i) {
    const Vec a = within(15);
    const Vec span = within(4);
    walls.push_back({a, a + Vec{i % 3 == 0 ? 0 : span.x, i % 3 == 1 ? 0 : span.y}});
  }
  const WallIndex index(walls, {}, 0.5);
  int clear = 0;
  for (int i = 0; i < 1000; ++i) {
    const Vec a = within(20);
    const Vec span = within(6);
    const Segment way{a, a + Vec{i % 5 == 0 ? 0 : span.x, i % 7 == 0 ? 0 : span.y}};
    double gap = kInfinity;
    for (int step = 0; step <= 400; ++step) {
      for (const Segment& wall : walls) gap = std::min(gap, wall.DistanceTo(way.At(step / 400.0)));
    }
    if (std::abs(gap - 0.5) < 0.02) continue;
    EXPECT_EQ(index.IsClear(way, 0.5), gap > 0.5) << i;
    clear += gap > 0.5 ? 1 : 0;
  }
  EXPECT_GT(clear, 200);
  EXPECT_LT(clear, 900);
}

TEST(WallIndex, AThresholdMayBeNearedButNotCrossed) {
  const WallIndex index({}, {{{0, -1}, {0, 1}}}, 0.5);
  EXPECT_TRUE(index.IsClear({{-2, 0}, {-0.01, 0}}, 0.5));
  EXPECT_FALSE(index.IsClear({{-2, 0}, {0.01, 0}}, 0.5));
}

TEST(PolygonLocator, FindsAnIslandInAHole) {
  const auto square = [](double r) { return Line{{-r, -r}, {r, -r}, {r, r}, {-r, r}, {-r, -r}}; };
  const PolygonLocator locator({{square(5), square(3)}, {square(1)}});
  EXPECT_EQ(locator.Find({4, 3}), 0);
  EXPECT_EQ(locator.Find({2, 1}), std::nullopt);
  EXPECT_EQ(locator.Find({0, 0}), 1);
  EXPECT_EQ(locator.Find({1e300, 0}), std::nullopt);
}

TEST(PointTree, AgreesWithSorting) {
  std::mt19937_64 random(2);
  const auto any = [&] {
    return Point{1.0 * (random() % 20), 1.0 * (random() % 20), 1.0 * (random() % 3)};
  };
  std::vector<PointTree::Entry> entries(500);
  for (uint32_t i = 0; i < entries.size(); ++i) entries[i] = {any(), i};
  const PointTree tree(entries);
  std::vector<PointTree::Hit> hits;
  for (size_t count = 1; count < 100; ++count) {
    const Point to = any();
    std::vector<std::pair<double, uint32_t>> sorted;
    for (const PointTree::Entry& entry : entries) {
      if (Distance(entry.at, to) <= 4.5) sorted.emplace_back(Distance(entry.at, to), entry.id);
    }
    std::ranges::sort(sorted);
    tree.Nearest(to, count, 4.5, hits);
    ASSERT_EQ(hits.size(), std::min(count, sorted.size()));
    for (size_t i = 0; i < hits.size(); ++i) EXPECT_EQ(hits[i].entry->id, sorted[i].second);
  }
}

}  // namespace
}  // namespace jerboa::indoor
