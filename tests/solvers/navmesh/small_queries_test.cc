#include <set>

#include "tests/solvers/navmesh/levels.h"

namespace jerboa::navmesh {
namespace {

TEST(MeshNearest, GivesTheGroundOfThePointsOwnStorey) {
  const WorldPtr world = Balcony();
  const auto nearest = [&](const Point& point, double radius = 0) {
    return Must(world->NearestWalkable({point, radius}, SharedWorkspace()));
  };
  EXPECT_EQ(nearest({5, 0.3, 4}).point, kUnderBalcony);
  EXPECT_LT(Apart(nearest({5, 1.9, 4}).point, kUnderBalcony), 0.01);
  EXPECT_LT(Apart(nearest({5, 5.3, 4}).point, kOnBalcony), 0.21);
  EXPECT_LT(Apart(nearest({5, 50, 4}).point, kOnBalcony), 0.21);
  EXPECT_NEAR(nearest({30, 3, 4}).point.y, 2.5, 0.45);
  EXPECT_LT(Apart(nearest({-500, 0, 15}).point, {0.9, 0, 15}), 0.4);
  EXPECT_EQ(nearest({5, 0.3, 4}, 0.2).outcome, Outcome::kUnreachable);
}

TEST(MeshRay, AGroundRayDoesNotReachTheBalcony) {
  const WorldPtr world = Balcony();
  const auto cast = [&](const Point& start, const Point& goal) {
    return Must(world->Raycast({start, goal}, SharedWorkspace()));
  };
  const RayResult up = cast({5, 0, 15}, kOnBalcony);
  EXPECT_FALSE(up.clear);
  EXPECT_LT(Apart(up.last, kUnderBalcony), 0.01);
  EXPECT_TRUE(cast({5, 0, 15}, kUnderBalcony).clear);
  EXPECT_FALSE(cast(kUnderBalcony, kOnBalcony).clear);
  EXPECT_TRUE(cast({42, 0, 4}, kOnBalcony).clear);
}

TEST(MeshRay, RunsAlongAWallButNotBetweenTwo) {
  const WorldPtr world = Drawn({"....", "..#.", ".#..", "...."});
  const auto cast = [&](const Point& start, const Point& goal) {
    return Must(world->Raycast({start, goal}, SharedWorkspace()));
  };
  EXPECT_TRUE(cast({0, 0, 1}, {4, 0, 1}).clear);
  const RayResult diagonal = cast(Mid(0, 0), Mid(3, 3));
  EXPECT_FALSE(diagonal.clear);
  EXPECT_LT(Apart(diagonal.last, {2, 0, 2}), 0.01);
  const RayResult from_wall = cast(Mid(2, 1), Mid(0, 0));
  EXPECT_FALSE(from_wall.clear);
  EXPECT_EQ(from_wall.last, Mid(2, 1));
}

TEST(MeshRandomPoint, StaysInTheRadiusOnOneLargePolygon) {
  const WorldPtr world = Must(LoadTiles(SaveAsRecastDemo(DrawTiles({"."}, 100))));
  const Point center{30, 0, 60};
  std::set<double> distinct;
  int inner = 0;
  int east = 0;
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    const PointResult drawn = Must(world->RandomPoint({center, 1, seed}, SharedWorkspace()));
    ASSERT_EQ(drawn.outcome, Outcome::kFound);
    EXPECT_LE(Apart(drawn.point, center), 1);
    Workspace other;
    EXPECT_EQ(Must(world->RandomPoint({center, 1, seed}, other)).point, drawn.point);
    distinct.insert(drawn.point.x);
    inner += Apart(drawn.point, center) < 0.5 ? 1 : 0;
    east += drawn.point.x > center.x ? 1 : 0;
  }
  EXPECT_GT(distinct.size(), 990);
  EXPECT_NEAR(inner, 250, 50);
  EXPECT_NEAR(east, 500, 60);
}

TEST(MeshRandomPoint, DrawsOnlyWhatCanBeReached) {
  const WorldPtr world = Drawn({"...#.", "...#."});
  for (const double radius : {0.0, 9.0}) {
    std::set<std::pair<int, int>> cells;
    for (uint64_t seed = 0; seed < 200; ++seed) {
      const Point p = Must(world->RandomPoint({Mid(2, 0), radius, seed}, SharedWorkspace())).point;
      EXPECT_LE(p.x, 3);
      cells.emplace(p.x, p.z);
    }
    EXPECT_EQ(cells.size(), 6);
  }
  EXPECT_EQ(Must(world->RandomPoint({Mid(3, 0), 2}, SharedWorkspace())).outcome,
            Outcome::kStartBlocked);
}

TEST(MeshSlide, RunsAlongAWallAndStopsInACorner) {
  const WorldPtr world = Drawn({"......#.", "......#.", "########", "........"});
  const auto slide = [&](const Point& start, const Point& goal) {
    return Must(world->Slide({start, goal}, SharedWorkspace()));
  };
  EXPECT_EQ(slide(Mid(0, 0), Mid(5, 1)).outcome, Outcome::kFound);
  const SlideResult along = slide(Mid(0, 1), Mid(4, 3));
  EXPECT_EQ(along.outcome, Outcome::kPartial);
  EXPECT_EQ(along.end, (Point{4.5, 0, 2}));
  EXPECT_EQ(slide(Mid(0, 1), Mid(7, 3)).end, (Point{6, 0, 2}));
  EXPECT_EQ(slide(Mid(0, 2), Mid(0, 0)).outcome, Outcome::kStartBlocked);
}

TEST(MeshSlide, NeverCreepsBetweenWallsThatMeetAtACorner) {
  const WorldPtr world = Drawn({".#", "#."});
  for (const auto& [start, goal] :
       {std::pair(Mid(0, 0), Mid(1, 1)), std::pair(Mid(1, 1), Mid(0, 0))}) {
    const Point slid = Must(world->Slide({start, goal}, SharedWorkspace())).end;
    const Point last = Must(world->Raycast({start, goal}, SharedWorkspace())).last;
    for (const Point& stopped : {slid, last}) {
      EXPECT_LT(Apart(stopped, {1, 0, 1}), 0.01);
      EXPECT_EQ(Must(world->Slide({stopped, goal}, SharedWorkspace())).outcome, Outcome::kPartial);
    }
  }
}

TEST(MeshCheckPath, KeepsToTheNearerOfTwoSheetsThatOverlap) {
  TileSet set = DrawTiles({"...#", "##.#"}, 1, 2);
  set.tiles.push_back(Raised(DrawTiles({"....", "####"}, 1, 2).tiles[1], 0.6F));
  const WorldPtr world = Must(LoadTiles(SaveAsRecastDemo(set)));
  const Point up{0, 0.6, 0};
  const auto is_valid = [&](const std::vector<Point>& points) {
    return Must(world->CheckPath({points}, SharedWorkspace())).valid;
  };
  EXPECT_TRUE(is_valid({Mid(0, 0), Mid(2, 0), Mid(2, 1)}));
  EXPECT_TRUE(is_valid({Mid(0, 0), Mid(2, 0) + up, Mid(3, 0) + up}));
  EXPECT_FALSE(is_valid({Mid(0, 0), Mid(2, 0), Mid(3, 0) + up}));
}

TEST(MeshCheckPath, NamesTheFirstSegmentThatFails) {
  const WorldPtr world = Drawn({"...#."}, R"({"links": [
      {"id": "hop", "from": {"x":2.5,"y":0,"z":0.5}, "to": {"x":4.5,"y":0,"z":0.5}}]})");
  const auto check = [&](const CheckPathQuery& query) {
    return Must(world->CheckPath(query, SharedWorkspace()));
  };
  const std::vector<Point> points = {Mid(0, 0), Mid(2, 0), Mid(4, 0)};
  EXPECT_TRUE(check({points, {{1, "hop"}}}).valid);
  const CheckPathResult walked = check({points});
  EXPECT_FALSE(walked.valid);
  EXPECT_EQ(walked.failed_segment, 1);
  EXPECT_EQ(walked.last, (Point{3, 0, 0.5}));
  EXPECT_FALSE(check({points, {{1, "other"}}}).valid);
  EXPECT_FALSE(check({{Mid(4, 0), Mid(2, 0)}, {{0, "hop"}}}).valid);
  EXPECT_FALSE(check({{Mid(0, 0), Mid(4, 0)}, {{0, "hop"}}}).valid);
  EXPECT_FALSE(check({{Mid(3, 0)}}).valid);
}

}  // namespace
}  // namespace jerboa::navmesh
