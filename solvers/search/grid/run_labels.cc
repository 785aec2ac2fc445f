#include "solvers/search/grid/run_labels.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "base/checkpoint.h"
#include "base/union_find.h"

namespace jerboa {

RunLabels::RunLabels(const GridLayer& layer)
    : layer_(layer),
      diagonal_(layer.profile().moves == 8 && layer.profile().corners == CornerRule::kAlways),
      tiles_across_((layer.width() + kSide - 1) / kSide),
      is_first_(true),
      tiles_(tiles_across_ * ((layer.height() + kSide - 1) / kSide)) {
  stale_.resize(tiles_.size());
  std::iota(stale_.begin(), stale_.end(), 0);
}

RunLabels::RunLabels(const GridLayer& layer, const RunLabels& earlier, std::span<const Box> changed)
    : layer_(layer),
      diagonal_(earlier.diagonal_),
      tiles_across_(earlier.tiles_across_),
      count_(earlier.count_),
      is_first_(false),
      tiles_(earlier.tiles_),
      joins_(earlier.joins_) {
  if (!earlier.is_first_) held_ = earlier.held_;
  for (const Box& box : changed) {
    // A tile's seams also depend on the cells just outside it.
    const Box reach = box.Grown(1).Intersect(layer.bounds());
    for (int32_t y = reach.min.y / kSide; y <= reach.max.y / kSide; ++y) {
      for (int32_t x = reach.min.x / kSide; x <= reach.max.x / kSide; ++x) {
        stale_.push_back(y * tiles_across_ + x);
      }
    }
  }
  std::ranges::sort(stale_);
  stale_.erase(std::ranges::unique(stale_).begin(), stale_.end());
}

void RunLabels::Finish() {
  while (tiles_done_ < stale_.size()) {
    const size_t number = stale_[tiles_done_];
    const Cell corner{static_cast<int32_t>(number % tiles_across_) * kSide,
                      static_cast<int32_t>(number / tiles_across_) * kSide};
    auto tile = std::make_shared<Tile>();
    const Box box = layer_.bounds().Intersect({corner, Step(corner, kSouthEast, kSide - 1)});
    if (layer_.has_walls() && layer_.walls()->MayMeet(box.Grown(1).Intersect(layer_.bounds()))) {
      LabelAmongWalls(box, *tile);
      FindSeamsAmongWalls(box, *tile);
      joins_ = nullptr;  // Its edges do not show the walls along them.
    } else {
      LabelRuns(corner, *tile);
      FindSeams(corner, *tile);
    }
    NoteEdges(corner, *tile);
    const auto outside = [](const Tile& each) {
      return std::tie(each.pieces, each.seams, each.edges);
    };
    if (joins_ != nullptr && outside(*tile) != outside(*tiles_[number])) joins_ = nullptr;
    tiles_[number] = tile.get();
    tile_bytes_ += sizeof(Tile) +
                   (tile->piece_of_run.size() + tile->edges.size()) * sizeof(uint16_t) +
                   tile->seams.size() * sizeof(Seam) + tile->starts.size() * sizeof(uint64_t) +
                   tile->one_way.size() * 2 * sizeof(Cell);
    held_.emplace_back(number, std::move(tile));
    if (++tiles_done_ % 16 == 0) Checkpoint();
  }
  stale_ = std::vector<size_t>();
  std::erase_if(held_, [&](const auto& held) { return tiles_[held.first] != held.second.get(); });
  if (joins_ == nullptr) JoinTiles();
}

void RunLabels::LabelRuns(Cell corner, Tile& tile) const {
  UnionFind sets;
  uint64_t above = 0;
  uint32_t runs = 0;
  for (int32_t row = 0; row < std::min(kSide, cells_.height() - corner.y); ++row) {
    const uint64_t word = Bitmap::WordAt(cells_.Row(corner.y + row), corner.x / 8);
    tile.first_run[row] = static_cast<uint16_t>(runs);
    for (uint64_t rest = word; rest != 0; ++runs) {
      const uint64_t after = rest & (rest + (rest & -rest));
      const uint64_t run = rest ^ after;
      rest = after;
      const uint32_t id = sets.Add();
      const uint64_t touching = above & (diagonal_ ? run | run << 1 | run >> 1 : run);
      for (uint64_t starts = touching & ~(touching << 1); starts != 0; starts &= starts - 1) {
        const int rank = std::popcount((above & ~(above << 1)) << (63 - std::countr_zero(starts)));
        sets.Join(id, tile.first_run[row - 1] + rank - 1);
      }
    }
    above = word;
  }
  const std::vector<uint32_t> pieces =
      std::move(sets).Labels([&](uint32_t) { return tile.pieces++; });
  tile.piece_of_run.assign(pieces.begin(), pieces.end());
}

void RunLabels::LabelAmongWalls(const Box& box, Tile& tile) const {
  UnionFind sets;
  tile.starts.resize(kSide);
  std::array<std::array<uint16_t, kSide>, 2> run_at{};  // In this row and the last.
  uint32_t runs = 0;
  for (int32_t y = box.min.y; y <= box.max.y; ++y) {
    tile.first_run[y & 63] = runs;
    for (uint64_t rest = Bitmap::WordAt(cells_.Row(y), box.min.x / 8); rest != 0;
         rest &= rest - 1) {
      const int column = std::countr_zero(rest);
      const Cell cell{box.min.x + column, y};
      const DirectionSet moves = TwoWayMoves(cell);
      if (column == 0 || (moves >> kWest & 1) == 0) {
        tile.starts[y & 63] |= uint64_t{1} << column;
        runs = sets.Add() + 1;
      }
      run_at[y & 1][column] = runs - 1;
      for (const Direction up : {kNorthWest, kNorth, kNorthEast}) {
        if ((moves >> up & 1) != 0 && box.Contains(Step(cell, up)))
          sets.Join(runs - 1, run_at[~y & 1][column + kStepX[up]]);
      }
    }
  }
  const std::vector<uint32_t> pieces =
      std::move(sets).Labels([&](uint32_t) { return tile.pieces++; });
  tile.piece_of_run.assign(pieces.begin(), pieces.end());
}

void RunLabels::FindSeamsAmongWalls(const Box& box, Tile& tile) const {
  // Of those between two pieces of the tile, one is enough.
  absl::flat_hash_set<std::pair<uint32_t, uint32_t>> crossed;
  box.ForEach([&](Cell cell) {
    if (!cells_.Get(cell)) return;
    const DirectionSet moves = layer_.MovesFrom(cell);
    const DirectionSet back = layer_.MovesInto(cell);
    const bool on_rim = cell.x == box.max.x || cell.y == box.max.y;
    for (DirectionSet rest = on_rim ? moves : moves & ~back; rest != 0; rest &= rest - 1) {
      const int direction = std::countr_zero(rest);
      const Cell next = Step(cell, direction);
      const uint32_t piece = tile.PieceOf(cells_, cell);
      if ((back >> direction & 1) != 0) {
        if (next.x > box.max.x || next.y > box.max.y) tile.seams.push_back({piece, next});
      } else if (!box.Contains(next) || crossed.emplace(piece, tile.PieceOf(cells_, next)).second) {
        tile.one_way.emplace_back(cell, next);
      }
    }
  });
  // A stretch of the next tile's cells that can be walked along needs one seam only.
  std::ranges::sort(tile.seams, {}, [&](const Seam& seam) {
    return std::tuple(seam.beyond.y > box.max.y, seam.beyond.y, seam.beyond.x, seam.piece);
  });
  // Across two tiles it would rest on their seam, which might rest on this one.
  const auto tile_of = [](Cell cell) { return Cell{cell.x / kSide, cell.y / kSide}; };
  std::optional<Seam> last;
  std::erase_if(tile.seams, [&](const Seam& seam) {
    const std::optional<Seam> before = std::exchange(last, seam);
    if (!before || before->piece != seam.piece || StepsBetween(before->beyond, seam.beyond) > 1 ||
        tile_of(before->beyond) != tile_of(seam.beyond))
      return false;
    return before->beyond == seam.beyond ||
           (TwoWayMoves(seam.beyond) >> Towards(seam.beyond, before->beyond) & 1) != 0;
  });
  tile.seams.shrink_to_fit();
  tile.one_way.shrink_to_fit();
}

void RunLabels::FindSeams(Cell corner, Tile& tile) const {
  // Walks one edge of the tile in steps of `along`; the next tile lies a step `out` from it.
  const auto walk_edge = [&](Cell cell, Cell along, Cell out) {
    bool joined = false;  // A stretch of facing cells needs one seam only.
    for (int32_t i = 0; i < kSide && cell.x < cells_.width() && cell.y < cells_.height(); ++i) {
      const auto join = [&](int32_t side) {
        const Cell beyond{cell.x + out.x + side * along.x, cell.y + out.y + side * along.y};
        if (cells_.Get(beyond)) tile.seams.push_back({tile.PieceOf(cells_, cell), beyond});
      };
      const bool facing = cells_.Get(cell) && cells_.Get({cell.x + out.x, cell.y + out.y});
      if (facing && !joined) join(0);
      if (diagonal_ && !facing && cells_.Get(cell)) {
        join(-1);
        join(1);
      }
      joined = facing;
      cell = {cell.x + along.x, cell.y + along.y};
    }
  };
  walk_edge({corner.x + kSide - 1, corner.y}, {0, 1}, {1, 0});
  walk_edge({corner.x, corner.y + kSide - 1}, {1, 0}, {0, 1});
  tile.seams.shrink_to_fit();
}

// Seams are found by the tiles to the north and west, and so lead only to those edges.
void RunLabels::NoteEdges(Cell corner, Tile& tile) const {
  const Cell size{std::min(kSide, cells_.width() - corner.x),
                  std::min(kSide, cells_.height() - corner.y)};
  bool in_piece = false;
  const auto pass = [&](int32_t step, Cell cell) {
    if (cells_.Get(cell) == in_piece) return;
    in_piece = !in_piece;
    tile.edges.push_back(step);
    if (in_piece) tile.edges.push_back(tile.PieceOf(cells_, cell));
  };
  for (int32_t y = size.y - 1; y > 0; --y) pass(y, {corner.x, corner.y + y});
  for (int32_t x = 0; x < size.x; ++x) pass(kSide + x, {corner.x + x, corner.y});
  tile.edges.shrink_to_fit();
}

void RunLabels::JoinTiles() {
  const auto joins = std::make_shared<Joins>();
  joins_ = joins;
  count_ = 0;
  uint32_t pieces = 0;
  joins->first_piece.reserve(tiles_.size());
  for (const Tile* tile : tiles_) {
    joins->first_piece.push_back(pieces);
    pieces += tile->pieces;
  }
  UnionFind sets(pieces);
  for (size_t i = 0; i < tiles_.size(); ++i) {
    for (const Seam& seam : tiles_[i]->seams) {
      sets.Join(joins->first_piece[i] + seam.piece, PieceOf(seam.beyond));
    }
  }
  joins->region_of_piece = std::move(sets).Labels([&](uint32_t) { return ++count_; });
}

size_t RunLabels::EstimateBytes(size_t changed_tiles) const {
  return sizeof(*this) + tiles_.size() * (sizeof(void*) + sizeof(uint32_t)) +
         joins_->region_of_piece.size() * sizeof(uint32_t) +
         tile_bytes_ * std::min(changed_tiles, tiles_.size()) / tiles_.size();
}

}  // namespace jerboa
