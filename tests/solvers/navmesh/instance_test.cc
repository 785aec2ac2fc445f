#include "tests/solvers/navmesh/levels.h"

namespace jerboa::navmesh {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

WorldPtr Castle() {
  static const WorldPtr world =
      Must(ReadWorld(DiskSource("demo/castle.obj", ReadWhole("demo/castle.settings.json"))));
  return world;
}

WorldPtr Shutting(const WorldPtr& world, const std::string& feature) {
  return Must(world->Change({}, {{.id = feature, .feature = feature}}));
}

WorldPtr Without(const WorldPtr& world, const std::string& id) {
  return Must(world->Change({&id, 1}, {}));
}

const PathQuery kThroughGate{{18.5, 0, 15}, {22.5, 0, 15}};

TEST(MeshInstance, ADoorShutsInOneInstanceOnly) {
  const WorldPtr shut = Shutting(Castle(), "gate");
  const Path before = Find(Castle(), kThroughGate);
  EXPECT_NEAR(before.cost, 4, 0.01);
  EXPECT_GT(Find(shut, kThroughGate).cost, 25);
  EXPECT_EQ(Find(Without(shut, "gate"), kThroughGate).points, before.points);
  EXPECT_LT(shut->Bytes(), 3000);

  Workspace& workspace = SharedWorkspace();
  EXPECT_FALSE(Must(shut->CheckPath({before.points}, workspace)).valid);
  const RayResult ray = Must(shut->Raycast({kThroughGate.start, kThroughGate.goal}, workspace));
  EXPECT_FALSE(ray.clear);
  EXPECT_NEAR(ray.last.x, 20 - 0.6, 0.3);
  EXPECT_LT(Must(shut->Slide({kThroughGate.start, kThroughGate.goal}, workspace)).end.x, 20);
  EXPECT_LT(Must(shut->NearestWalkable({{20.1, 0, 15}}, workspace)).point.x, 19.8);
  EXPECT_EQ(Find(shut, {{20.5, 0, 15}, kThroughGate.goal}).outcome, Outcome::kStartBlocked);
  EXPECT_EQ(Find(shut, {ray.last, kThroughGate.start}).outcome, Outcome::kFound);
}

TEST(MeshInstance, ADoorShutsForEveryBody) {
  EXPECT_THAT(Castle()->info().report.warnings, IsEmpty());
  PathQuery query{.start = {10, 0, 15}, .goal = {27, 0, 15}, .profile = "ogre"};
  EXPECT_EQ(Find(Castle(), query).outcome, Outcome::kFound);
  const WorldPtr shut = Shutting(Castle(), "gate");  // The postern is too narrow.
  EXPECT_EQ(Find(shut, query).outcome, Outcome::kUnreachable);
  query.allow_partial = true;
  const Path partial = Find(shut, query);
  EXPECT_EQ(partial.outcome, Outcome::kPartial);
  EXPECT_LT(Apart(partial.points.back(), {18.5, 0, 15}), 0.5);
}

TEST(MeshInstance, ALinkCanBeShut) {
  const PathQuery query{{14, 5, 3.5}, {4, 0, 14}};
  const Path leap = Find(Castle(), query);
  EXPECT_EQ(leap.links.size(), 1);
  const WorldPtr shut = Shutting(Castle(), "leap");
  EXPECT_THAT(Find(shut, query).links, IsEmpty());
  EXPECT_FALSE(Must(shut->CheckPath({leap.points, leap.links}, SharedWorkspace())).valid);
}

TEST(MeshInstance, ABoxShutsOnlyItsOwnStorey) {
  const WorldPtr below = Must(Balcony()->Change({}, {{"a", Point{4, 0, 3}, Point{6, 4.5, 5}}}));
  EXPECT_EQ(Find(below, {{42, 0, 4}, kUnderBalcony}).outcome, Outcome::kGoalBlocked);
  EXPECT_EQ(Find(below, {{15, 5, 4}, kOnBalcony}).outcome, Outcome::kFound);
  const WorldPtr above = Must(Balcony()->Change({}, {{"a", kOnBalcony}}));
  EXPECT_EQ(Find(above, {{42, 0, 4}, kUnderBalcony}).outcome, Outcome::kFound);
  EXPECT_EQ(Find(above, {{42, 0, 4}, kOnBalcony}).outcome, Outcome::kGoalBlocked);
}

TEST(MeshInstance, PatchesOverlapAndAreReplaced) {
  const WorldPtr row = Drawn({"....."});
  const PathQuery query{Mid(0, 0), Mid(3, 0)};
  const WorldPtr both =
      Must(row->Change({}, {Square("a", 2, 0), {"b", Point{2, 0, 0}, Point{3, 1, 1}}}));
  EXPECT_EQ(Find(Without(both, "a"), query).outcome, Outcome::kUnreachable);
  EXPECT_EQ(Find(Without(both, "b"), query).outcome, Outcome::kUnreachable);
  EXPECT_EQ(Find(Must(Without(both, "b")->Change({}, {Square("a", 4, 0)})), query).cost, 3);
}

TEST(MeshInstance, CarriesOverToAnotherVersion) {
  const WorldPtr old = Must(Shutting(Castle(), "gate")->Change({}, {Square("box", 4, 0)}));
  const WorldPtr now = Drawn({"......"})->Under(old->patches());
  EXPECT_EQ(Find(now, {Mid(0, 0), Mid(3, 0)}).outcome, Outcome::kFound);
  EXPECT_EQ(Find(now, {Mid(0, 0), Mid(5, 0)}).outcome, Outcome::kUnreachable);
  EXPECT_GT(Find(Castle()->Under(now->patches()), kThroughGate).cost, 25);
}

TEST(MeshInstance, RefusesOtherPatchesByName) {
  const auto error = [](const Patch& patch) {
    return ErrorOf(Castle()->Change({}, {patch}).status());
  };
  EXPECT_THAT(error({.id = "a", .min = Point{}, .rows = {"#"}}), HasSubstr("rows"));
  EXPECT_THAT(error({.id = "a", .min = Point{}, .terrain = "water"}), HasSubstr("terrain"));
  EXPECT_THAT(error({.id = "a", .feature = "hatch"}), HasSubstr("\"hatch\""));
  EXPECT_THAT(error({.id = "a"}), HasSubstr("either"));
  EXPECT_THAT(error({.id = "a", .min = Point{}, .feature = "gate"}), HasSubstr("either"));
  EXPECT_THAT(error({"a", Point{0, 0, 2}, Point{1, 1, 1}}), HasSubstr("min is above max"));
}

TEST(MeshView, ShowsIslandsAndWhatIsShut) {
  const WorldPtr world = Must(
      Drawn({"..#."},
            R"({"doors": [{"id": "d", "min": {"x":1,"y":0,"z":0}, "max": {"x":2,"y":1,"z":1}}]})")
          ->Change({}, {{.id = "a", .feature = "d"}}));
  std::vector<std::pair<uint32_t, bool>> polygons;
  const MapView view = Must(world->View({}));
  for (const Figure& figure : view.floors[0].figures) {
    if (figure.kind == "floor") polygons.emplace_back(figure.region, figure.shut);
  }
  EXPECT_EQ(polygons, (decltype(polygons){{1, false}, {1, true}, {2, false}}));

  // A door's polygons are the door's box, grown by the mover's radius to the nearest cell or so.
  const MapView castle = Must(Shutting(Castle(), "gate")->View({}));
  std::vector<std::string> shut;
  for (const Figure& figure : castle.floors[0].figures) {
    if (!figure.shut) continue;
    if (!figure.id.empty()) shut.push_back(figure.id);
    for (const Point& p : figure.points) {
      EXPECT_NEAR(p.x, 20.5, 0.5 + 0.6 + 0.3);
      EXPECT_NEAR(p.z, 15, 3 + 0.6 + 0.3);
    }
  }
  EXPECT_EQ(shut, std::vector<std::string>{"gate"});
}

}  // namespace
}  // namespace jerboa::navmesh
