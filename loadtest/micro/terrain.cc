// Plain A*, landmarks and HPA, on a map whose free cells are given generated costs.

#include <cmath>
#include <functional>
#include <random>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/micro/measure.h"
#include "solvers/world/grid/grid_world.h"

namespace jerboa::micro {
namespace {

// Gives each free cell one of `costs`: the one at pick(cell), which is from 0 to under 1.
GridData Painted(GridData grid, const std::vector<double>& costs,
                 const std::function<double(Cell)>& pick) {
  TerrainTable& terrain = grid.profiles[0].terrain;
  for (size_t i = 0; i < costs.size(); ++i) terrain['1' + i] = {true, false, false, costs[i]};
  uint8_t* symbol = grid.symbols.data();
  Box{{0, 0}, {grid.width - 1, grid.height - 1}}.ForEach([&](Cell cell) {
    if (!terrain[*symbol].blocked) *symbol = '1' + static_cast<int>(pick(cell) * costs.size());
    ++symbol;
  });
  return grid;
}

// Random heights at every `wavelength` cells, blended between.
std::function<double(Cell)> Hills(const GridData& grid, int32_t wavelength) {
  const int32_t across = grid.width / wavelength + 2;
  std::vector<double> heights(static_cast<size_t>(across) * (grid.height / wavelength + 2));
  std::mt19937 random(wavelength);
  for (double& height : heights) height = static_cast<double>(random()) * 0x1p-32;
  return [=](Cell cell) {
    const double* const at = &heights[cell.y / wavelength * across + cell.x / wavelength];
    const double right = 1.0 * (cell.x % wavelength) / wavelength;
    return std::lerp(std::lerp(at[0], at[1], right), std::lerp(at[across], at[across + 1], right),
                     1.0 * (cell.y % wavelength) / wavelength);
  };
}

absl::Status RaceOnTerrain(const char* name, GridData grid, const Sample& sample, Report& report) {
  constexpr size_t kQueries = 100;
  const auto world = MakeGridWorld(std::move(grid));
  absl::Status built;
  const double build_seconds = BestSeconds(1, [&] { built = world->BuildIndex({}); });
  JERBOA_RETURN_IF_ERROR(built);
  const auto time = [&](Solver solver, int rounds) {
    return TimePaths(*world, sample.Some(kQueries, solver), rounds);
  };
  JERBOA_ASSIGN_OR_RETURN(const Pass plain, time(Solver::kAStar, 2));
  JERBOA_ASSIGN_OR_RETURN(const Pass exact, time(Solver::kAuto, 2));
  JERBOA_ASSIGN_OR_RETURN(const Pass rough, time(Solver::kHpa, 2));

  double mean_excess = 0;
  double worst_excess = 0;
  for (size_t i = 0; i < plain.costs.size(); ++i) {
    const double least = plain.costs[i];
    if (std::abs(exact.costs[i] - least) > 1e-7 * least || rough.costs[i] < least * (1 - 1e-7)) {
      return absl::InternalError(absl::StrCat(name, ": query ", i, " has a wrong cost"));
    }
    const double excess = least > 0 ? 100 * (rough.costs[i] / least - 1) : 0;
    mean_excess += excess / static_cast<double>(plain.costs.size());
    worst_excess = std::max(worst_excess, excess);
  }
  report.Note(absl::StrCat(name, ": building the index"), build_seconds * 1e3, "ms");
  report.Note("  its memory", static_cast<double>(world->IndexBytes()) / 1e6, "MB");
  report.Note("  astar", plain.micros / 1e3, "ms");
  report.Note("  auto", exact.micros / 1e3, "ms");
  report.Note("    expansions saved", plain.expanded / exact.expanded, "x");
  report.AtLeast("    speed against astar", plain.micros / exact.micros, "x", 4);
  report.Note("  hpa", rough.micros / 1e3, "ms");
  report.AtLeast("    speed against astar", plain.micros / rough.micros, "x", 20);
  report.AtMost("    dearer on average", mean_excess, "%", 3);
  report.Note("    dearer at worst", worst_excess, "%");
  return absl::OkStatus();
}

}  // namespace

absl::Status MeasureTerrain(const Sample& sample, Report& report) {
  struct Kind {
    const char* name;
    std::vector<double> costs;
    int32_t wavelength;
  };
  for (const Kind& kind :
       {Kind{"broad patches", {1, 2, 3, 5}, 64}, Kind{"small patches", {0.5, 1, 1, 4, 10}, 12},
        Kind{"noise", {1, 2, 3, 4, 5, 6, 7, 8, 9}, 1}, Kind{"sparse marsh", {1, 1, 1, 3}, 24}}) {
    JERBOA_RETURN_IF_ERROR(RaceOnTerrain(
        kind.name, Painted(sample.grid, kind.costs, Hills(sample.grid, kind.wavelength)), sample,
        report));
  }
  return absl::OkStatus();
}

}  // namespace jerboa::micro
