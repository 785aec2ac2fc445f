#include "maps/grid/grid_walls.h"

#include <span>

#include "absl/container/flat_hash_map.h"
#include "base/checkpoint.h"

namespace jerboa {
namespace {

// For each anchor, the walls of all the cells of a box of `span` that has its top left there.
std::vector<uint8_t> WallsUnder(std::span<const uint8_t> walls, size_t width, Cell span) {
  std::vector<uint8_t> under(walls.begin(), walls.end());
  // What wraps round a row's end belongs to anchors at which the mover does not fit.
  for (const auto& [count, step] : {std::pair(span.x, size_t{1}), std::pair(span.y, width)}) {
    for (int32_t covered = 1; covered < count; ++covered) {
      for (size_t i = 0; i + step < under.size(); ++i) under[i] |= under[i + step];
    }
  }
  return under;
}

// For each anchor, the directions that are barred, given the straight ones of each cell.
std::vector<uint8_t> FindBarred(std::span<const uint8_t> walls, const Box& bounds, int size) {
  const size_t width = bounds.width();
  const auto index = [&](Cell cell) { return cell.y * width + cell.x; };
  std::vector<bool> astride(walls.size());
  if (size > 1) {
    const std::vector<uint8_t> narrow = WallsUnder(walls, width, {size - 1, size});
    const std::vector<uint8_t> low = WallsUnder(walls, width, {size, size - 1});
    for (size_t i = 0; i + width < walls.size(); ++i) {
      astride[i] = ((narrow[i] >> kEast | narrow[i + 1] >> kWest | low[i] >> kSouth |
                     low[i + width] >> kNorth) &
                    1) != 0;
    }
  }
  const std::vector<uint8_t> under = WallsUnder(walls, width, {size, size});
  const auto passes = [&](Cell from, uint32_t straight) {
    const Cell to = Step(from, straight);
    return (under[index(from)] >> straight & 1) == 0 && !astride[index(from)] &&
           !astride[index(to)];
  };
  std::vector<uint8_t> barred(walls.size());
  bounds.ForEach([&](Cell cell) {
    if (cell.x == 0) Checkpoint();
    const auto goes_round = [&](Direction first, Direction second) {
      return passes(cell, first) && passes(Step(cell, first), second);
    };
    for (uint32_t d = 0; d < 8; ++d) {
      if (!bounds.Contains(Step(cell, d))) continue;
      const bool open =
          IsDiagonal(d) ? goes_round(Turn(d, -1), Turn(d, 1)) && goes_round(Turn(d, 1), Turn(d, -1))
                        : passes(cell, d);
      barred[index(cell)] |= static_cast<uint8_t>(!open) << d;
    }
  });
  return barred;
}

}  // namespace

GridWalls::GridWalls(const GridData& grid, int size)
    : across_(grid.width / kTileSide + 1),
      directory_(across_ * (grid.height / kTileSide + 1)),
      only_entrances_(grid.walls.empty()) {
  if (!grid.walls.empty()) AddWalls(grid, size);
  const size_t shared = tiles_.size();
  for (const Cell cell : grid.forced) {
    uint32_t& number = directory_[TileOf(cell)];
    if (number < shared) {
      CheckpointIfFull(tiles_);
      tiles_.push_back(tiles_[std::exchange(number, tiles_.size())]);
    }
    tiles_[number][IndexInTile(cell)] |= kEntrance;
  }
  tiles_.shrink_to_fit();
}

void GridWalls::AddWalls(const GridData& grid, int size) {
  const Box bounds{{0, 0}, {grid.width - 1, grid.height - 1}};
  const bool as_listed = grid.walls_list_diagonals && size == 1;
  if (!as_listed) Checkpoint(4 * grid.walls.size());
  const std::vector<uint8_t> found =
      as_listed ? std::vector<uint8_t>() : FindBarred(grid.walls, bounds, size);
  const std::vector<uint8_t>& barred = as_listed ? grid.walls : found;
  const bool may_hide = grid.layout.tiling().lattice != Lattice::kHexagonal;
  const auto index = [&](Cell cell) { return static_cast<size_t>(cell.y) * grid.width + cell.x; };
  const auto entry_of = [&](Cell cell) {
    uint32_t entry = barred[index(cell)];
    for (uint32_t rest = may_hide ? grid.walls[index(cell)] & 0x55 : 0; rest != 0;
         rest &= rest - 1) {
      const int side = std::countr_zero(rest);
      const Cell other = Step(cell, side);
      if (!bounds.Contains(other) || (grid.walls[index(other)] >> Turn(side, 4) & 1) == 0) continue;
      entry |= 1 << (kFirstSide + side / 2);
      hides_any_ = true;
    }
    return entry;
  };
  absl::flat_hash_map<Tile, uint32_t> numbers;
  for (Cell first; first.y < grid.height; first = {0, first.y + kTileSide}) {
    Checkpoint();
    for (; first.x < grid.width; first.x += kTileSide) {
      Tile tile{};
      bounds.Intersect({first, Step(first, kSouthEast, kTileSide - 1)}).ForEach([&](Cell cell) {
        tile[IndexInTile(cell)] = entry_of(cell);
      });
      if (tile == tiles_[0]) continue;
      const auto [known, fresh] = numbers.try_emplace(tile, tiles_.size());
      CheckpointIfFull(tiles_);
      if (fresh) tiles_.push_back(tile);
      directory_[TileOf(first)] = known->second;
    }
  }
}

bool GridWalls::MayMeet(const Box& box) const {
  for (int32_t y = box.min.y & ~7; y <= box.max.y; y += kTileSide) {
    for (size_t i = TileOf({box.min.x, y}); i <= TileOf({box.max.x, y}); ++i) {
      if (directory_[i] != 0) return true;
    }
  }
  return false;
}

}  // namespace jerboa
