#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "maps/grid/direction.h"
#include "maps/grid/grid_data.h"
#include "maps/patch.h"
#include "solvers/path_query.h"
#include "tests/conformance/dijkstra.h"

namespace jerboa {

// The rules of a grid, written as plainly as possible and sharing no code with the solvers. All is
// in cells of its plane.
class Reference {
 public:
  explicit Reference(GridData data, const std::string& profile = "",
                     const std::vector<std::string>& has = {});

  int32_t width() const { return data_.width; }
  int32_t height() const { return data_.height; }
  size_t IndexOf(Cell cell) const { return static_cast<size_t>(cell.y) * width() + cell.x; }
  Cell CellOf(size_t index) const {
    return {static_cast<int32_t>(index % width()), static_cast<int32_t>(index / width())};
  }
  Box bounds() const { return {{0, 0}, {width() - 1, height() - 1}}; }
  const Profile& profile() const { return profile_; }
  const Terrain& TerrainAt(Cell cell) const {
    return profile_.terrain[data_.symbols[IndexOf(cell)]];
  }

  void Paint(const Patch& patch);

  // Multiplies what a cell costs. kNoWay makes it wall, but not to sight.
  void Toll(Cell cell, double factor) { tolls_[IndexOf(cell)] *= factor; }
  double TollAt(Cell cell) const { return tolls_[IndexOf(cell)]; }

  bool IsFree(Cell cell) const { return CostOfEntering(cell) != kNoWay; }

  // Whoever steps on to one takes no further step. The moves below are of one who stands there.
  bool IsEntrance(Cell cell) const { return entrances_[IndexOf(cell)]; }
  bool IsHexagonal() const { return data_.layout.tiling().lattice == Lattice::kHexagonal; }

  // That of the dearest cell under the mover; kNoWay if it cannot stand there.
  double CostOfEntering(Cell cell) const;

  // The cost of one step between neighbours; kNoWay if it is not legal.
  double CostOfStep(Cell from, Cell to) const;

  // The cost of the steps along a straight or diagonal line; kNoWay for any other, or if one of
  // them is not legal.
  double CostOfLine(Cell from, Cell to) const;

  // Visits each step and link that leads from a cell. The id is empty for a step.
  void ForEachMove(
      Cell from,
      const std::function<void(Cell to, double cost, const std::string& id)>& visit) const;

  // Dijkstra's cost to every cell, by IndexOf.
  std::vector<double> CostsFrom(Cell start) const;
  double Cost(Cell start, Cell goal) const { return CostsFrom(start)[IndexOf(goal)]; }

  // Succeeds if every segment of the path is a listed link or a legal straight or diagonal line,
  // and its cost is the sum of theirs.
  testing::AssertionResult Walks(const Path& path) const;

  // Whether the line between two cells' centres keeps off every blocked cell, corners included.
  bool HasClearance(Cell from, Cell to) const;

  // Whether the mover gets along that line from a free cell. Where the line passes through a
  // corner it takes a diagonal step; a mover with four moves needs both ways round.
  bool WalksStraight(Cell from, Cell to) const;

  // Sight passes the corner of one opaque cell or two-way wall, but not between two. The target may
  // be opaque.
  bool Sees(Cell from, Cell target) const;

 private:
  std::vector<Cell> LineAfter(Cell from, Cell to) const;
  bool HidesSide(Cell from, Cell to) const;
  bool HasWall(Cell cell, Direction direction) const;
  bool IsAstride(Cell anchor) const;
  bool IsWalledOff(Cell from, Cell to) const;
  bool MayStep(Cell from, Cell to, CornerRule corners) const;
  double CostOfSegment(const Path& path, uint32_t segment) const;

  GridData data_;
  Profile profile_;
  std::vector<bool> entrances_ = std::vector<bool>(data_.symbols.size());
  std::vector<double> tolls_ = std::vector<double>(data_.symbols.size(), 1);
};

// The cells that the line between two cells' centres passes through, in order, less the first.
std::vector<Cell> CellsAfter(Cell from, Cell to);

inline Cell AsCell(const Point& point) {
  return {static_cast<int32_t>(point.x), static_cast<int32_t>(point.y)};
}
inline Point AsPoint(Cell cell) { return {1.0 * cell.x, 1.0 * cell.y}; }

inline void PrintTo(const Point& point, std::ostream* out) {
  *out << point.x << "," << point.y << "," << point.z;
}

}  // namespace jerboa
