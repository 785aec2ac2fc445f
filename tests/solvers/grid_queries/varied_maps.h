#pragma once

#include <functional>
#include <random>
#include <vector>

#include "tests/solvers/grid/scene.h"

namespace jerboa {

// RandomRows as a grid. Besides '.', `ground` may hold 'a', 'b' and 'c', which get rising costs;
// water, '~', which is seen across but not walked; and smoke, '*', which is the reverse.
GridData RandomGrid(std::mt19937& random, Cell size, const std::string& ground);

// Draws its size and its way of moving.
void VaryMover(std::mt19937& random, Profile& mover);

// Up to so many: one-way and two-way, free and dear.
void AddLinks(std::mt19937& random, GridData& data, int count);
// Some are from boxes, and most are forced.
void AddForcedLinks(std::mt19937& random, GridData& data);

// A few small patches of 'a', 'b' and 'c' on what is free.
void AddPuddles(std::mt19937& random, GridData& data);

// Runs of walls between cells, some of them one-way.
void AddWalls(std::mt19937& random, GridData& data);

// A wall, a box of one of `symbols`, or rows of them. Its id is a number below 12.
Patch RandomPatch(std::mt19937& random, const Reference& rules, const std::string& symbols);

// A seeded map with any mix of terrain costs, links and movement rules for its default mover.
struct VariedMap {
  // Adds a few boxes to both the scene and the rules. They only close cells or make them dearer,
  // unless `may_ease` is set.
  void AddPatches(bool may_ease);

  Cell AnyCell() { return RandomCell(random, rules); }

  // A blocked one only if free ones are scarce.
  Cell FreeCell();

  Box bounds() const { return rules.bounds(); }

  std::mt19937 random;
  Scene scene;
  Reference rules;
};

// Calls `check` for each of so many maps, until the test fails.
void OnVariedMaps(uint32_t count, int longest_side, const std::function<void(VariedMap&)>& check);

// The answer to `query`, in a workspace that all tests share. An error fails the test.
template <class Result, class Query>
Result Ask(const Scene& scene,
           absl::StatusOr<Result> (World::*call)(const Query&, Workspace&) const,
           const std::type_identity_t<Query>& query) {
  static Workspace workspace;
  absl::StatusOr<Result> result = (*scene.world.*call)(query, workspace);
  EXPECT_TRUE(result.ok()) << result.status();
  return std::move(result).value_or(Result{});
}

}  // namespace jerboa
