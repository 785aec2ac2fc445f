#include "solvers/search/grid/run_labels.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/checkpoint.h"
#include "base/union_find.h"

namespace jerboa {

RunLabels::RunLabels(const Bitmap& cells, bool diagonal)
    : cells_(cells),
      diagonal_(diagonal),
      tiles_across_((cells.width() + kSide - 1) / kSide),
      is_first_(true),
      tiles_(tiles_across_ * ((cells.height() + kSide - 1) / kSide)) {
  stale_.resize(tiles_.size());
  std::iota(stale_.begin(), stale_.end(), 0);
}

RunLabels::RunLabels(const Bitmap& cells, const RunLabels& earlier, std::span<const Box> changed)
    : cells_(cells),
      diagonal_(earlier.diagonal_),
      tiles_across_(earlier.tiles_across_),
      count_(earlier.count_),
      is_first_(false),
      tiles_(earlier.tiles_),
      joins_(earlier.joins_) {
  if (!earlier.is_first_) held_ = earlier.held_;
  for (const Box& box : changed) {
    // A tile's seams also depend on the cells just outside it.
    const Box reach = Box{{box.min.x - 1, box.min.y - 1}, {box.max.x + 1, box.max.y + 1}}.Intersect(
        {{0, 0}, {cells.width() - 1, cells.height() - 1}});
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
    LabelRuns(corner, *tile);
    FindSeams(corner, *tile);
    NoteEdges(corner, *tile);
    const auto outside = [](const Tile& each) {
      return std::tie(each.pieces, each.seams, each.edges);
    };
    if (joins_ != nullptr && outside(*tile) != outside(*tiles_[number])) joins_ = nullptr;
    tiles_[number] = tile.get();
    tile_bytes_ += sizeof(Tile) +
                   (tile->piece_of_run.size() + tile->edges.size()) * sizeof(uint16_t) +
                   tile->seams.size() * sizeof(Seam);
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
