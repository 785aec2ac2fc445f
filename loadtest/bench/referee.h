#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/moving_ai/scenario.h"
#include "maps/grid/grid_data.h"
#include "solvers/path_query.h"

namespace jerboa {

// Walks paths step by step over the cells as the file gives them, for the default mover. It shares
// no code with the solvers or their tables. The grid must outlive it.
class Referee {
 public:
  // A path, kept small until it is judged.
  struct Walk {
    std::vector<Cell> corners;  // A point that is no cell's centre becomes {-1, -1}.
    std::vector<LinkUse> links;
    double claimed_length = 0;
  };

  explicit Referee(const GridData& grid) : grid_(grid), mover_(grid.profiles.front()) {}

  Point CentreOf(Cell cell) const;

  // Reads none of the grid's cells, so that it leaves the processor's caches to the solver.
  Walk Record(const Path& path) const;

  // The walk's length in cells, or why it is not a legal answer to the query at the claimed cost.
  absl::StatusOr<double> Judge(const ScenarioQuery& query, const Walk& walk) const;

 private:
  const Terrain& TerrainAt(int32_t x, int32_t y) const;
  absl::StatusOr<double> JudgeLine(Cell from, Cell to) const;
  absl::StatusOr<double> JudgeLink(Cell from, Cell to, const std::string& id) const;

  const GridData& grid_;
  const Profile& mover_;
};

}  // namespace jerboa
