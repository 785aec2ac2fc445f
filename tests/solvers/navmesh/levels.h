#pragma once

#include "tests/maps/navmesh/mesh_checks.h"

namespace jerboa::navmesh {

inline constexpr Point kUnderBalcony{5, 0, 4};
inline constexpr Point kOnBalcony{5, 5, 4};

// A yard under a balcony 5 up. The one ramp begins 20 along it, and comes down 10 farther on.
inline WorldPtr Balcony(const std::string& settings = "") {
  LevelMaker level;
  level.Floor(0, 0, 45, 20).Floor(0, 0, 25, 8, 5).Ramp(25, 0, 35, 8, 5, 0);
  return Must(LoadObj(level.text(), settings));
}

// A corridor one cell wide that folds back and forth, from the first cell to the last row.
inline std::vector<std::string> Zigzag(int width, int folds) {
  std::vector<std::string> rows = {std::string(width, '.')};
  for (int fold = 0; fold < folds; ++fold) {
    rows.emplace_back(width, '#')[fold % 2 == 0 ? width - 1 : 0] = '.';
    rows.emplace_back(width, '.');
  }
  return rows;
}

}  // namespace jerboa::navmesh
