// Finds a way round a wall, and then a longer one in an instance whose door is shut.

#include <iostream>

#include "solvers/load/load_world.h"

int main() {
  // Or from disk: jerboa::LoadGrid("maps/keep.tmx"), or LoadWorld for a map of any kind.
  const auto map = jerboa::GridFromRows({
      ".....",
      ".###.",
      ".....",
  });
  if (!map.ok()) {
    std::cerr << map.status() << "\n";
    return 1;
  }
  const auto shut = (*map)->Change({}, {{.id = "door", .min = jerboa::Point{2, 0}}});

  // A world may be shared by any number of threads. Each has a workspace of its own.
  jerboa::Workspace workspace;
  jerboa::Path path;
  for (const auto& world : {map.value(), shut.value()}) {
    if (!world->FindPath({.start = {0, 0}, .goal = {4, 0}}, workspace, path).ok()) return 1;
    std::cout << "cost " << path.cost << "\n";
  }
}
