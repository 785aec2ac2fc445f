#pragma once

#include <algorithm>
#include <cstdint>

namespace jerboa {

// A position in a map's own units. On a grid z is the floor, and is ignored if there are none.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Point&) const = default;
};

// A grid cell. x grows right and y down.
struct Cell {
  int32_t x = 0;
  int32_t y = 0;

  bool operator==(const Cell&) const = default;
};

// A rectangle of cells, both ends included.
struct Box {
  Cell min;
  Cell max;

  bool operator==(const Box&) const = default;

  bool empty() const { return max.x < min.x || max.y < min.y; }
  int32_t width() const { return max.x - min.x + 1; }
  int32_t height() const { return max.y - min.y + 1; }

  bool Contains(Cell cell) const {
    return cell.x >= min.x && cell.x <= max.x && cell.y >= min.y && cell.y <= max.y;
  }

  // Its nearest cell.
  Cell Clamp(Cell cell) const {
    return {std::clamp(cell.x, min.x, max.x), std::clamp(cell.y, min.y, max.y)};
  }

  // With so many more cells on every side.
  Box Grown(int32_t by) const { return {{min.x - by, min.y - by}, {max.x + by, max.y + by}}; }

  // Calls visit(Cell) for each cell, row by row.
  template <class Visit>
  void ForEach(Visit visit) const {
    for (int32_t y = min.y; y <= max.y; ++y) {
      for (int32_t x = min.x; x <= max.x; ++x) visit(Cell{x, y});
    }
  }

  // The smallest box that holds both, neither of which may be empty.
  Box Join(const Box& other) const {
    return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
            {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
  }

  // Empty if the two do not meet.
  Box Intersect(const Box& other) const {
    return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
            {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
  }
};

// Some floors of a grid, by their numbers, both ends included.
struct Floors {
  bool operator==(const Floors&) const = default;
  int32_t count() const { return max - min + 1; }

  int32_t min = 0;
  int32_t max = 0;
};

// The shape of a grid's cells. Staggered ones are diamonds, in rows or columns that interlock.
enum class Lattice { kSquare = 1, kHexagonal = 2, kStaggered = 3 };

// How a grid's cells lie. Unless they are square, every other row or column is shifted by a half.
struct Tiling {
  Lattice lattice = Lattice::kSquare;
  bool by_columns = false;
  bool shifts_even = false;  // Else the odd ones.
};

}  // namespace jerboa
