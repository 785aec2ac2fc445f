#pragma once

#include <random>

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

// A flat yard, `side` across, whose mover has a radius of 0.6.
inline LevelMaker Yard(double side = 40) { return LevelMaker().Floor(0, 0, side, side); }

// A yard with a deck over a part of it, two ramps up to that, and blocks on both.
inline std::string Terraces(uint32_t seed) {
  std::mt19937 random(seed);
  LevelMaker level = Yard(50);
  level.Floor(15, 5, 35, 45, 5).Ramp(3, 8, 15, 13, 0, 5).Ramp(35, 35, 47, 40, 5, 0);
  const auto any = [&](int most) { return static_cast<double>(random() % most); };
  for (int i = 0; i < 14; ++i) {
    const Point at{2 + any(44), 0, 15 + any(16)};
    const Point far = at + Point{.x = 1 + any(3), .z = 1 + any(3)};
    level.Block(at.x, at.z, far.x, far.z, i % 2 == 0 ? 2 : 8);
  }
  return level.text();
}

// A box that, grown by the mover's radius, takes a drawn cell from side to side.
inline Patch Square(const std::string& id, int x, int z) {
  return {id, Mid(x, z) - Point{0.42, 0, 0.42}, Mid(x, z) + Point{0.42, 1, 0.42}};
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
