#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"
#include "maps/grid/grid_units.h"
#include "solvers/small_queries.h"

namespace jerboa {

// Walks paths step by step over the cells as the file gives them, for one mover that has no keys.
// It shares no code with the solvers or their tables. The grid must outlive it.
class Referee {
 public:
  // A path, kept small until it is judged.
  struct Walk {
    std::vector<Cell> corners;
    std::vector<LinkUse> links;
    double claimed_length = 0;
  };

  // Where a path may end: within `range` cells, in a straight line, of any of these.
  struct Goals {
    bool Admit(Cell end) const;

    std::vector<Cell> cells;
    double range = 0;
  };

  // The grid must have the profile.
  explicit Referee(const GridData& grid, const std::string& profile = "");

  // Takes these cells for wall from now on.
  void Shut(const Box& door) { doors_.push_back(door); }
  const std::vector<Box>& doors() const { return doors_; }
  // Takes one cell to hold `symbol`, whatever the grid says.
  void Reveal(Cell cell, uint8_t symbol);

  double cell_size() const { return grid_.frame ? grid_.frame->cell_size : 1; }
  double cheapest() const { return cheapest_; }  // Of the terrains on the map.
  Point CentreOf(Cell cell) const { return units_.PointOf(cell); }
  Cell CellOf(const Point& centre) const;  // {-1, -1} for a point that is no cell's centre.

  // What the mover pays for a straight step onto `cell`; nothing if it cannot stand there.
  std::optional<double> CostAt(Cell cell) const;
  std::vector<Cell> FreeCells() const;  // All where it can, row by row.

  // Reads none of the grid's cells, so that it leaves the processor's caches to the solver.
  Walk Record(const Path& path) const;

  // The walk's length in cells, or why it is not a legal answer to the query at the claimed cost.
  absl::StatusOr<double> Judge(Cell start, Cell goal, const Walk& walk) const;
  absl::StatusOr<double> JudgeAny(Cell start, const Goals& goals, const Walk& walk) const;

  // A clear ray's length in steps, or why it is not clear: by the nearest cell at each step.
  absl::StatusOr<double> JudgeRay(Cell from, Cell to, RayMode mode) const;

  // The least cost in cells, by a plain A*; nothing if there is no way.
  std::optional<double> Shortest(Cell start, Cell goal) const {
    return ShortestToAny(start, {{goal}});
  }
  std::optional<double> ShortestToAny(Cell start, const Goals& goals) const;

 private:
  const Terrain& TerrainAt(Cell cell) const;
  size_t IndexOf(Cell cell) const { return static_cast<size_t>(cell.y) * grid_.width + cell.x; }
  bool IsForced(Cell cell) const { return forced_ != nullptr && (*forced_)[IndexOf(cell)]; }
  // Nobody who steps on to a forced entrance stays in range there.
  bool Ends(Cell start, const Goals& goals, Cell cell) const {
    return goals.Admit(cell) && (goals.range == 0 || cell == start || !IsForced(cell));
  }
  bool MayTake(const GridLink& link) const { return mover_.takes_links && link.needs.empty(); }
  // By walls between cells. The mover must fit at both.
  bool IsWalledOff(Cell from, Cell to) const;
  // The cell after `from` on a straight line to `to`; nothing if they are on none.
  std::optional<Cell> NextOnLine(Cell from, Cell to) const;
  // What a step between neighbours costs; nothing if it is not allowed.
  std::optional<double> CostOfStep(Cell from, Cell to) const;
  absl::StatusOr<double> JudgeLine(Cell from, Cell to) const;
  absl::StatusOr<double> JudgeLink(Cell from, Cell to, const std::string& id) const;

  const GridData& grid_;
  const Profile& mover_;
  GridUnits units_;
  std::shared_ptr<const std::vector<bool>> forced_;  // Null if no cell is.
  double cheapest_ = kMaxTerrainCost;
  std::vector<Box> doors_;
  Cell revealed_ = {-1, -1};
  uint8_t revealed_symbol_ = 0;
};

}  // namespace jerboa
