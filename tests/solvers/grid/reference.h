#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "maps/grid/grid_data.h"
#include "maps/patch.h"
#include "solvers/path_query.h"

namespace jerboa {

inline constexpr double kNoWay = std::numeric_limits<double>::infinity();

// The rules of a grid, written as plainly as possible and sharing no code with the solvers. All is
// in cell numbers.
class Reference {
 public:
  explicit Reference(GridData data, const std::string& profile = "");

  int32_t width() const { return data_.width; }
  int32_t height() const { return data_.height; }
  size_t IndexOf(Cell cell) const { return static_cast<size_t>(cell.y) * width() + cell.x; }

  void Paint(const Patch& patch);

  bool IsFree(Cell cell) const { return CostOfEntering(cell) != kNoWay; }

  // The cost of one step between neighbours; kNoWay if it is not legal.
  double CostOfStep(Cell from, Cell to) const;

  // Dijkstra's cost to every cell, by IndexOf. With `count_steps`, every step and link costs 1.
  std::vector<double> CostsFrom(Cell start, bool count_steps = false) const;
  double Cost(Cell start, Cell goal) const { return CostsFrom(start)[IndexOf(goal)]; }

  // Succeeds if every segment of the path is a listed link or a legal straight or diagonal line,
  // and its cost is the sum of theirs.
  testing::AssertionResult Walks(const Path& path) const;

  // Whether the line between two cells' centres keeps off every blocked cell, corners included.
  bool HasClearance(Cell from, Cell to) const;

 private:
  double CostOfEntering(Cell cell) const;
  double CostOfSegment(const Path& path, uint32_t segment) const;

  GridData data_;
  Profile profile_;
};

inline Cell AsCell(const Point& point) {
  return {static_cast<int32_t>(point.x), static_cast<int32_t>(point.y)};
}
inline Point AsPoint(Cell cell) { return {1.0 * cell.x, 1.0 * cell.y}; }

inline void PrintTo(const Point& point, std::ostream* out) {
  *out << point.x << "," << point.y << "," << point.z;
}

}  // namespace jerboa
