#pragma once

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "solvers/world.h"
#include "tests/conformance/dice.h"
#include "tests/solvers/grid/reference.h"

namespace jerboa {

using Rows = std::vector<std::string>;

// A grid drawn in a test. S and G mark a start and a goal, on free ground.
struct Scene {
  // Adds the marked start and goal to `query`. An error fails the test.
  Path Find(PathQuery query = {}) const;

  // As Find, between any two cells.
  Path Find(Cell from, Cell to, PathQuery query = {}) const;

  // The error that Find would give.
  absl::Status Refusal(PathQuery query) const;

  // This scene with one change to its patches.
  Scene With(std::vector<Patch> add, const std::vector<std::string>& remove = {}) const;

  // The rules of the map as it was drawn, without patches.
  Reference Rules(const std::string& profile = "") const { return Reference(data, profile); }

  GridData data;
  std::shared_ptr<const World> world;
  Cell start;
  Cell goal;
};

Scene Draw(const Rows& rows, const std::string& settings = "");

// The rows mirrored and transposed in all eight ways.
std::vector<Rows> Symmetries(const Rows& rows);

// One of several families, by the generator's whim: scattered walls of any density, boxes, slanted
// walls, or rooms with doors. `ground` lists the symbols to draw free cells from, in patches.
Rows RandomRows(std::mt19937& random, int width, int height, const std::string& ground = ".");

inline Cell RandomCell(std::mt19937& random, const Reference& rules) {
  return {Pick(random, rules.width()), Pick(random, rules.height())};
}

inline Patch Wall(std::string id, Cell min, Cell max) {
  return {.id = std::move(id), .min = AsPoint(min), .max = AsPoint(max)};
}

}  // namespace jerboa
