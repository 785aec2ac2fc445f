// Runs the requests of docs/recipes.md as they are printed there.

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tests/service/requests.h"

namespace jerboa {
namespace {

class Recipes : public testing::Test {
 protected:
  // The reply to one of the requests under a heading.
  template <class Response>
  Response Run(const std::string& heading, size_t number = 0) const {
    const std::string page = ReadWhole("docs/recipes.md");
    const std::string rest = page.substr(page.find("\n## " + heading + "\n") + 1);
    const std::string section = rest.substr(0, rest.find("\n## "));
    const std::vector<std::string> asks = absl::StrSplit(section, "\nask PathService/");
    const std::vector<std::string> parts = absl::StrSplit(asks.at(number + 1), '\'');
    EXPECT_EQ(parts[0],
              absl::StrCat(absl::StripSuffix(Response::descriptor()->name(), "Response"), " "));
    return server_.api().Get<Response>(parts.at(1));
  }

  double Walk(Cell from, Cell to) const {
    return CostOf(server_.api(), PathRequest("keep", from, to));
  }

  template <class Response>
  static Cell EndOf(const Response& path) {
    return AsCell({path.x().at(path.x_size() - 1), path.y().at(path.y_size() - 1)});
  }

  static double Apart(Cell a, Cell b) { return std::hypot(a.x - b.x, a.y - b.y); }

  RealServer server_{{{"keep.map", ReadWhole("demo/keep.map")}}};
};

TEST_F(Recipes, Wander) {
  const v1::Point point = Run<v1::RandomPointResponse>("Wander").point();
  EXPECT_THAT(Walk({15, 20}, AsCell({point.x(), point.y()})),
              testing::AllOf(testing::Gt(0), testing::Le(6)));
}

TEST_F(Recipes, Chase) {
  const v1::FindPathResponse path = Run<v1::BatchResponse>("Chase").answers().at(0).find_path();
  EXPECT_EQ(path.outcome(), v1::OUTCOME_FOUND);
  EXPECT_TRUE(path.clipped());
  EXPECT_THAT(path.cost(), testing::AllOf(testing::Gt(6.5), testing::Le(8)));
  EXPECT_GT(path.total_cost(), 18);  // It is 16 with nobody in the way.
}

TEST_F(Recipes, KeepRange) {
  const auto path = Run<v1::FindPathResponse>("Keep range");
  EXPECT_EQ(path.cost(), 3);
  EXPECT_EQ(Apart(EndOf(path), {33, 37}), 5);
}

TEST_F(Recipes, Flee) {
  const auto path = Run<v1::FleeResponse>("Flee");
  EXPECT_EQ(path.outcome(), v1::OUTCOME_FOUND);
  for (const Cell threat : {Cell{33, 37}, {40, 38}, {42, 35}})
    EXPECT_GE(Apart(EndOf(path), threat), 10);
}

TEST_F(Recipes, Surround) {
  std::multiset<double> distances;
  std::set<std::pair<int, int>> places;
  const auto reply = Run<v1::SurroundResponse>("Surround");
  for (const v1::MoverPath& path : reply.paths()) {
    const Cell end = EndOf(path);
    places.emplace(end.x, end.y);
    distances.insert(Apart(end, {40, 37}));
    EXPECT_EQ(path.outcome(), Apart(end, {40, 37}) < 2 ? v1::OUTCOME_FOUND : v1::OUTCOME_PARTIAL);
  }
  EXPECT_EQ(places.size(), 9);
  EXPECT_EQ(distances.count(1), 4);
  EXPECT_EQ(distances.count(2), 1);
}

TEST_F(Recipes, AFireZone) {
  const auto reply = Run<v1::BatchResponse>("A fire zone");
  EXPECT_EQ(reply.changes().at(0).revision(), 1);
  const Path round_fire = AsPath(reply.answers().at(0).find_path());
  EXPECT_EQ(round_fire.outcome, Outcome::kFound);
  for (const Point& at : round_fire.points)
    EXPECT_FALSE((Box{{10, 30}, {20, 36}}.Contains(AsCell(at))));
  const Path round_disc = AsPath(reply.answers().at(1).find_path());
  EXPECT_EQ(round_disc.outcome, Outcome::kFound);
  for (const Point& at : round_disc.points) EXPECT_GT(Apart(AsCell(at), {40, 37}), 1.5);
}

TEST_F(Recipes, AMovementOverlay) {
  const auto reach = Run<v1::ReachResponse>("A movement overlay");
  ASSERT_EQ(reach.costs_size(), 13);
  for (int i = 0; i < 13; ++i)
    EXPECT_FLOAT_EQ(reach.costs(i), Walk({36, 37}, AsCell({reach.x(i), reach.y(i)})));
}

TEST_F(Recipes, TheNearestResource) {
  EXPECT_EQ(Run<v1::FindPathResponse>("The nearest resource").goal_index(), 1);
  const auto near = [&](Cell to) { return testing::DoubleNear(Walk({15, 20}, to), 1e-5); };
  EXPECT_THAT(Run<v1::GetCostsResponse>("The nearest resource", 1).costs(),
              testing::ElementsAre(near({18, 20}), near({10, 26}), near({60, 38}), -1));
}

}  // namespace
}  // namespace jerboa
