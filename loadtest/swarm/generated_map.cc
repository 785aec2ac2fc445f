#include "loadtest/swarm/generated_map.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/npc/random.h"
#include "maps/geometry.h"

namespace jerboa::swarm {

std::string GenerateMap(int32_t side, uint64_t seed) {
  constexpr int32_t kPlot = 40;  // Each holds one yard or some rocks, with a lane around it.
  npc::Random random(seed);
  const auto between = [&](int32_t low, int32_t high) {
    return low + static_cast<int32_t>(random.Below(high - low + 1));
  };
  std::vector<std::string> rows(side, std::string(side, '.'));
  const auto fill = [&](const Box& box, char symbol) {
    for (int32_t y = box.min.y; y <= box.max.y; ++y) {
      rows[y].replace(box.min.x, box.width(), box.width(), symbol);
    }
  };

  for (int32_t top = 0, plot = 0; top + kPlot <= side; top += kPlot) {
    for (int32_t left = 0; left + kPlot <= side; left += kPlot, ++plot) {
      if (plot % 7 != 1 && random.Below(2) == 0) {
        for (int rock = 0; rock < 7; ++rock) {
          const Cell at{left + between(2, kPlot - 10), top + between(2, kPlot - 10)};
          fill({at, {at.x + between(1, 7), at.y + between(1, 7)}}, '@');
        }
        continue;
      }
      const Box yard{{left + between(2, 8), top + between(2, 8)},
                     {left + kPlot - between(3, 9), top + kPlot - between(3, 9)}};
      fill(yard, '@');
      fill({{yard.min.x + 2, yard.min.y + 2}, {yard.max.x - 2, yard.max.y - 2}}, '.');
      if (plot % 14 == 1) continue;
      const int32_t x = between(yard.min.x + 3, yard.max.x - 6);
      const int32_t y = between(yard.min.y + 3, yard.max.y - 6);
      fill({{x, yard.min.y}, {x + 2, yard.max.y}}, '.');
      fill({{yard.min.x, y}, {yard.min.x + 1, y + 2}}, '.');
    }
  }
  return absl::StrCat("type octile\nheight ", side, "\nwidth ", side, "\nmap\n",
                      absl::StrJoin(rows, "\n"), "\n");
}

std::map<std::string, std::string> GenerateWorld(int32_t side, uint64_t seed) {
  constexpr const char* kNames[] = {"east", "south", "west", "north"};
  // The lanes leave a map's edges free.
  const auto warp = [&](const char* to_map, int32_t from_x, int32_t to_x) {
    return absl::StrFormat(R"({"id": "to-%s", "from": {"x": %d, "y": %d}, "forced": true,
                               "to_map": "%s", "to": {"x": %d, "y": %d}})",
                           to_map, from_x, side / 2, to_map, to_x, side / 2);
  };
  std::map<std::string, std::string> files{
      {"_folder.settings.json",
       R"({"grid": {"diagonal_cost": 1.4, "profiles": {"monster": {"takes_links": false}}}})"}};
  for (size_t i = 0; i < 4; ++i) {
    files[absl::StrCat(kNames[i], ".map")] = GenerateMap(side, 4 * seed + i);
    files[absl::StrCat(kNames[i], ".settings.json")] =
        absl::StrCat(R"({"links": [)", warp(kNames[(i + 1) % 4], side - 1, 1), ", ",
                     warp(kNames[(i + 3) % 4], 0, side - 2), "]}");
  }
  return files;
}

}  // namespace jerboa::swarm
