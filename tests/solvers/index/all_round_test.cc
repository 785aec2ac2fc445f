#include "solvers/jps/all_round.h"

#include <gtest/gtest.h>

#include <random>
#include <set>
#include <tuple>

#include "maps/formats/moving_ai/moving_ai.h"
#include "maps/grid/grid_map.h"

namespace jerboa {
namespace {

// The maps run from cluttered to so open that jumps pass what one code can say.
TEST(AllRound, FindsWhatEachDirectionDoesAlone) {
  constexpr int kSide = 400;
  std::mt19937 random(1);
  size_t most_hits = 0;
  uint32_t most_steps = 0;
  for (const std::string rule : {"both_free", "one_free", "always"}) {
    for (const int walls : {10, 500, 8000}) {
      std::vector<std::string> rows(kSide, std::string(kSide, '.'));
      for (int i = 0; i < walls; ++i)
        rows[random() % kSide][random() % kSide] = i % 50 == 0 ? 'm' : '#';
      const GridMap map(
          GridDataFromRows(rows,
                           R"({"terrain": {"m": {"cost": 3}}, "corner_rule": ")" + (rule + R"("})"))
              .value());
      const auto ground = EvenGround::Of(map.layer(0));
      if (!ground) FAIL() << rule << " " << walls;
      const JumpTable table(*ground);
      const TableLocator locator(*ground, table);
      for (int i = 0; i < 300; ++i) {
        const Cell from = CellOf(random() % kSide << 16 | i);
        if (!ground->cells().Get(from)) continue;
        using Hits = std::multiset<std::tuple<Place, uint32_t, Direction>>;
        const auto into = [&](Hits& hits) {
          return [&](Cell cell, uint32_t price, Direction arrival) {
            hits.emplace(PlaceOf(cell), price, arrival);
            most_steps = std::max(most_steps, price / locator.gait().straight);
          };
        };
        Hits together;
        Hits alone;
        ASSERT_EQ(ForEachJumpPointAllRound(locator, from, into(together)),
                  ForEachJumpPoint<true>(locator, from, locator.Moves(from), into(alone)));
        ASSERT_EQ(together, alone);
        most_hits = std::max(most_hits, alone.size());
      }
    }
  }
  EXPECT_GT(most_hits, 128U);
  EXPECT_GT(most_steps, 256U);
}

}  // namespace
}  // namespace jerboa
