#include "solvers/search/grid/run_labels.h"

#include <algorithm>
#include <numeric>

#include "base/checkpoint.h"
#include "base/union_find.h"

namespace jerboa {

RunLabels::RunLabels(const Bitmap& cells, bool diagonal)
    : cells_(cells),
      diagonal_(diagonal),
      tiles_across_((cells.width() + kSide - 1) / kSide),
      tiles_(tiles_across_ * ((cells.height() + kSide - 1) / kSide)) {
  stale_.resize(tiles_.size());
  std::iota(stale_.begin(), stale_.end(), 0);
}

RunLabels::RunLabels(const Bitmap& cells, const RunLabels& base, std::span<const Box> changed)
    : cells_(cells),
      diagonal_(base.diagonal_),
      tiles_across_(base.tiles_across_),
      tiles_(base.tiles_) {
  for (const Box& box : changed) {
    // A tile's seams also depend on the cells just outside it.
    const Box reach = Box{{box.min.x - 1, box.min.y - 1}, {box.max.x + 1, box.max.y + 1}}.Intersect(
        {{0, 0}, {cells.width() - 1, cells.height() - 1}});
    for (int32_t y = reach.min.y / kSide; y <= reach.max.y / kSide; ++y) {
      for (int32_t x = reach.min.x / kSide; x <= reach.max.x / kSide; ++x) {
        const size_t tile = y * tiles_across_ + x;
        if (tiles_[tile] != nullptr) stale_.push_back(tile);
        tiles_[tile] = nullptr;
      }
    }
  }
}

void RunLabels::Finish() {
  own_tiles_.resize(stale_.size());
  while (tiles_done_ < stale_.size()) {
    const size_t number = stale_[tiles_done_];
    const Cell corner{static_cast<int32_t>(number % tiles_across_) * kSide,
                      static_cast<int32_t>(number / tiles_across_) * kSide};
    Tile& tile = own_tiles_[tiles_done_];
    LabelRuns(corner, tile);
    FindSeams(corner, tile);
    tiles_[number] = &tile;
    tile_bytes_ += sizeof(Tile) + tile.piece_of_run.size() * sizeof(uint16_t) +
                   tile.seams.size() * sizeof(Seam);
    if (++tiles_done_ % 16 == 0) Checkpoint();
  }
  stale_ = std::vector<size_t>();
  JoinTiles();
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

void RunLabels::JoinTiles() {
  uint32_t pieces = 0;
  first_piece_.reserve(tiles_.size());
  for (const Tile* tile : tiles_) {
    first_piece_.push_back(pieces);
    pieces += tile->pieces;
  }
  UnionFind sets(pieces);
  for (size_t i = 0; i < tiles_.size(); ++i) {
    for (const Seam& seam : tiles_[i]->seams) {
      sets.Join(first_piece_[i] + seam.piece, PieceOf(seam.beyond));
    }
  }
  region_of_piece_ = std::move(sets).Labels([&](uint32_t) { return ++count_; });
}

size_t RunLabels::EstimateBytes(size_t changed_tiles) const {
  return sizeof(*this) + tiles_.size() * (sizeof(void*) + sizeof(uint32_t)) +
         region_of_piece_.size() * sizeof(uint32_t) +
         tile_bytes_ * std::min(changed_tiles, tiles_.size()) / tiles_.size();
}

}  // namespace jerboa
