// Holds bakes to generated levels, at any angle and wherever they fall on the tiles.

#include <numbers>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "tests/maps/navmesh/mesh_checks.h"
#include "tests/maps/navmesh/shapes.h"

namespace jerboa::navmesh {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

// A level drawn from a seed, and the ways through it that its bake must have.
class Site {
 public:
  explicit Site(uint64_t seed) : state_(seed) {
    tile_size_ = std::array{32, 64, 128, 128}[SplitMix(state_) % 4];
    const Point origin{Between(30, 70), Between(0, 3), Between(30, 70)};
    // Walls along the axes meet the sides of tiles as no others do.
    const bool square = Between(0, 1) < 0.4;
    shapes = Shapes(origin, (square ? std::floor(Between(0, 4)) / 4 : Between(0, 1)) * kFullTurn);
    shapes.level.Floor(0, 0, 1, 1, -3);  // Pins the tiles.
  }

  double Between(double low, double high) {
    return std::lerp(low, high, static_cast<double>(SplitMix(state_) >> 11) * 0x1p-53);
  }

  // Starts a way that no other is joined to.
  void NewWay() { ways_.emplace_back(); }
  // The way goes straight on to here, along the middle of the ground.
  void Pass(const Point& point) { ways_.back().push_back(shapes.At(point)); }

  // `shortest` is a length that no walk from end to end of the first way can be under.
  void Check(double shortest) const {
    const WorldPtr world = Must(LoadObj(
        shapes.text(), absl::StrCat(R"({"terrain": {"lava": {"blocked": true}, "road": {}},)",
                                    R"("tile_size": )", tile_size_, "}")));
    for (const std::string& warning : world->info().report.warnings) {
      ASSERT_THAT(warning, testing::StartsWith("no floor or link has the terrain"));
    }
    for (const std::vector<Point>& way : ways_) {
      for (size_t i = 1; i < way.size(); ++i) {
        ASSERT_NO_FATAL_FAILURE(CheckLeg(world, way[i - 1], way[i]));
        ASSERT_NO_FATAL_FAILURE(CheckLeg(world, way[i], way[i - 1]));
      }
      if (&way == ways_.data()) continue;
      ASSERT_EQ(Find(world, {ways_[0][0], way[0]}).outcome, Outcome::kUnreachable);
    }
    const Path whole = Find(world, {ways_[0].front(), ways_[0].back()});
    ASSERT_EQ(whole.outcome, Outcome::kFound);
    ASSERT_GE(whole.cost, shortest);
  }

  Shapes shapes;

 private:
  static void CheckLeg(const WorldPtr& world, const Point& from, const Point& to) {
    SCOPED_TRACE(absl::StrCat(from.x, ",", from.y, ",", from.z, " ", to.x, ",", to.y, ",", to.z));
    const Path path = Find(world, {from, to});
    ASSERT_EQ(path.outcome, Outcome::kFound);
    ASSERT_LT(Apart(path.points.back(), to), Body().height / 2);
    ASSERT_LT(path.cost, 1.2 * Apart(from, to) + 1.5);
  }

  uint64_t state_;
  int tile_size_;
  std::vector<std::vector<Point>> ways_ = {{}};
};

void ForEachSite(int count, void (*build_and_check)(Site&)) {
  for (int seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    Site site(seed);
    build_and_check(site);
  }
}

TEST(GeneratedLevels, SpiralsLeadFromFootToHead) {
  ForEachSite(200, [](Site& site) {
    const double inner = site.Between(0.5, 5);
    const double outer = inner + site.Between(2.8, 6);
    const int per_turn = static_cast<int>(site.Between(16, 36));
    const double rise = std::min(site.Between(3.2, 5.5), 3.6 * (inner + 0.6)) / per_turn;
    const int steps = static_cast<int>(site.Between(1.1, 4) * per_turn);
    const bool treads = site.Between(0, 1) < 0.6;
    const bool leftwards = site.Between(0, 1) < 0.5;
    const bool striped = site.Between(0, 1) < 0.3;
    const auto at = [&](double radius, double step, double height) {
      const double angle = (leftwards ? -kFullTurn : kFullTurn) * step / per_turn;
      return Point{radius * std::cos(angle), height * rise, radius * std::sin(angle)};
    };
    for (int i = 0; i < steps; ++i) {
      const int from = treads ? i + 1 : i;
      site.shapes.Of(striped && i / 5 % 2 == 1 ? "road" : "ground");
      site.shapes.Quad(at(inner, i, from), at(inner, i + 1, i + 1), at(outer, i + 1, i + 1),
                       at(outer, i, from), leftwards);
      if (i >= 3 && i + 3 < steps)
        site.Pass(at((inner + outer) / 2 + 0.3, i + 0.5, (from + i + 1) / 2.0));
    }
    site.Check(inner * kFullTurn * (steps - 7) / per_turn);
  });
}

TEST(GeneratedLevels, StairsJoinEveryStorey) {
  ForEachSite(40, [](Site& site) {
    const double width = site.Between(2.6, 5);
    const double tread = site.Between(0.3, 0.7);
    const double rise = tread * site.Between(0.4, 0.65);
    const int steps = static_cast<int>(site.Between(1.7, 3) / rise) + 1;
    const int flights = static_cast<int>(site.Between(2, 8));
    const double run = steps * tread;
    const double hall = site.Between(3, 14);
    // Flights go out along x on one side of a well, and come back on the other.
    for (int flight = 0; flight <= flights; ++flight) {
      const bool out = flight % 2 == 0;
      const double y = flight * steps * rise;
      const double z = out ? 0.2 : -0.2 - width;
      site.shapes.Slab({out ? -hall : run, y, -0.2 - width}, {out ? 0 : run + 3, y, 0.2 + width});
      site.Pass({out ? -1.5 : run + 1.5, y, -z - width / 2});
      site.Pass({out ? -1.5 : run + 1.5, y, z + width / 2});
      for (int i = 0; i < steps && flight < flights; ++i) {
        const double x = (out ? i : steps - 1 - i) * tread;
        const double top = y + (i + 1) * rise;
        site.shapes.Box({x, top - rise, z}, {x + tread, top, z + width});
        if (i % 3 == 1) site.Pass({x + tread / 2, top, z + width / 2});
      }
    }
    site.Check(flights * run);
  });
}

TEST(GeneratedLevels, BridgesCrossLava) {
  ForEachSite(40, [](Site& site) {
    const double y = site.Between(0, 1) < 0.5 ? site.Between(0.02, 0.5) : site.Between(0.5, 6);
    const double half = site.Between(1.5, 4);
    const double span = site.Between(3, 12);
    const bool lava_first = site.Between(0, 1) < 0.5;
    const auto pour = [&] { site.shapes.Of("lava").Slab({-span, 0, -9}, {span, 0, 9}); };
    if (lava_first) pour();
    site.shapes.Of("ground").Slab({-span - 5, y, -9}, {-span, y, 9});
    site.shapes.Slab({span, y, -9}, {span + 5, y, 9});
    site.shapes.Of(site.Between(0, 1) < 0.5 ? "road" : "ground");
    site.shapes.Box({-span, y - site.Between(0.01, y + 1), -half}, {span, y, half});
    if (!lava_first) pour();
    site.Pass({-span - 2, y, 7});
    for (const double x : {-span - 2, -span / 2, 0.0, span / 2, span + 2}) site.Pass({x, y, 0});
    site.Pass({span + 2, y, 7});
    // Outlines may stray a cell or two over the lava.
    site.Check(2 * std::hypot(2, 7 - half) + 2 * span - 1.5);
  });
}

TEST(GeneratedLevels, BridgesStayApartFromTheHillsideBelow) {
  ForEachSite(60, [](Site& site) {
    const double height = site.Between(5, 10);
    const double foot = site.Between(0, 6);
    const double top = foot + height * site.Between(1.4, 2);
    site.shapes.Slab({-20, 0, -18}, {foot, 0, 18}).Slab({foot, 0, -18}, {top, height, 18});
    for (const Point& p :
         {Point{-18, 0, -15}, {foot, 0, 15}, {std::midpoint(foot, top), height / 2, -15}}) {
      site.Pass(p);
    }
    const double y = site.Between(2.6, 4);
    const double x = site.Between(-12, -5);
    site.shapes.Slab({x, y, -18}, {x + 4, y, 18});
    site.NewWay();
    for (const double z : {-16, 0, 16}) site.Pass({x + 2, y, z});
    site.Check(18);
  });
}

TEST(GeneratedLevels, StackedFloorsStayApart) {
  ForEachSite(20, [](Site& site) {
    double y = 0;
    for (int storey = static_cast<int>(site.Between(2, 12)); storey > 0; --storey) {
      const Point low{site.Between(-12, -3), y, site.Between(-12, -3)};
      const Point high{site.Between(3, 12), y, site.Between(3, 12)};
      site.shapes.Box(low - Point{0, 0.2, 0}, high);
      site.Pass(low + Point{1.5, 0, 1.5});
      site.Pass(high - Point{1.5, 0, 1.5});
      if (storey > 1) site.NewWay();
      y += site.Between(2.7, 4);
    }
    site.Check(4);
  });
}

}  // namespace
}  // namespace jerboa::navmesh
