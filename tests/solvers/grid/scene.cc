#include "tests/solvers/grid/scene.h"

#include <algorithm>

#include "maps/formats/table.h"
#include "solvers/world/grid/grid_world.h"

namespace jerboa {
namespace {

// One workspace for all scenes, as a worker has one for all maps.
Workspace& SharedWorkspace() {
  static Workspace workspace;
  return workspace;
}

template <class T>
T Required(absl::StatusOr<T> result) {
  EXPECT_TRUE(result.ok()) << result.status();
  return std::move(result).value();
}

}  // namespace

Path Scene::Find(PathQuery query) const { return Find(start, goal, std::move(query)); }

Path Scene::Find(Cell from, Cell to, PathQuery query) const {
  query.start = AsPoint(from);
  query.goal = AsPoint(to);
  Path path;
  const absl::Status status = world->FindPath(query, SharedWorkspace(), path);
  EXPECT_TRUE(status.ok()) << status;
  return path;
}

absl::Status Scene::Refusal(PathQuery query) const {
  query.start = AsPoint(start);
  query.goal = AsPoint(goal);
  Path path;
  return world->FindPath(query, SharedWorkspace(), path);
}

Scene Scene::With(std::vector<Patch> add, const std::vector<std::string>& remove) const {
  Scene changed = *this;
  changed.world = Required(world->Change(remove, std::move(add)));
  return changed;
}

Scene Draw(const Rows& rows, const std::string& settings) {
  Scene scene{.data = Required(GridDataFromRows(rows, settings))};
  Box{{0, 0}, {scene.data.width - 1, scene.data.height - 1}}.ForEach([&](Cell cell) {
    if (rows[cell.y][cell.x] == 'S') scene.start = cell;
    if (rows[cell.y][cell.x] == 'G') scene.goal = cell;
  });
  scene.world = MakeGridWorld(scene.data);
  return scene;
}

std::vector<Rows> Symmetries(const Rows& rows) {
  std::vector<Rows> all = {rows};
  while (all.size() < 8) {
    Rows next = all.back();
    if (all.size() % 2 == 1) {
      std::ranges::reverse(next);
    } else {
      next.assign(next[0].size(), "");
      for (const std::string& row : all.back()) {
        for (size_t x = 0; x < row.size(); ++x) next[x] += row[x];
      }
    }
    all.push_back(next);
  }
  return all;
}

Rows RandomRows(std::mt19937& random, int width, int height, const std::string& ground) {
  Rows rows(height, std::string(width, ground[0]));
  const Box bounds{{0, 0}, {width - 1, height - 1}};
  const auto fill = [&](Cell at, int across, int down, char symbol) {
    bounds.Intersect({at, {at.x + across - 1, at.y + down - 1}}).ForEach([&](Cell cell) {
      rows[cell.y][cell.x] = symbol;
    });
  };
  const auto anywhere = [&] { return Cell{Pick(random, width), Pick(random, height)}; };
  const auto scatter = [&](int count, int longest, const std::string& symbols) {
    while (count-- > 0) {
      const Cell at = anywhere();
      const Cell size{1 + Pick(random, longest), 1 + Pick(random, longest)};
      fill(at, size.x, size.y, symbols[Pick(random, symbols.size())]);
    }
  };
  const int area = width * height;
  if (ground.size() > 1) scatter(area / 12 + 1, 7, ground);
  switch (Pick(random, 5)) {
    case 0:
      scatter(area * Pick(random, 50) / 100, 1, "#");
      break;
    case 1:
      scatter(Pick(random, area / 200 + 2), 2, "#");
      break;
    case 2:
      scatter(Pick(random, area / 70 + 2), 10, "#");
      break;
    case 3:
      for (int walls = Pick(random, area / 250 + 3); walls > 0; --walls) {
        const Cell from = anywhere();
        const Cell slope{Pick(random, 9) - 4, Pick(random, 9) - 4};
        const int thickness = 1 + Pick(random, 2);
        for (int i = Pick(random, 40); i >= 0; --i) {
          fill({from.x + slope.x * i / 4, from.y + slope.y * i / 4}, thickness, thickness, '#');
        }
      }
      break;
    default:
      const int room = 3 + Pick(random, 14);
      for (int at = room; at < std::max(width, height); at += room) {
        fill({at, 0}, 1, height, '#');
        fill({0, at}, width, 1, '#');
      }
      scatter(area / room / 2 + 1, 2, ground);
  }
  return rows;
}

}  // namespace jerboa
