#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "maps/geometry.h"
#include "maps/grid/bitmap.h"
#include "maps/grid/grid_layer.h"

namespace jerboa {

// The regions of a layer's free cells. On the twelve benchmark maps Regions takes 11 to
// 124 times as long, in 9 to 58 times the memory.
//
// Runs of cells are labelled within tiles of 64x64, and the tiles' pieces are then joined. An
// instance relabels only the tiles that it changed and borrows the rest, and the joins too if those
// tiles meet their neighbours as before. Immutable once finished.
class RunLabels {
 public:
  // `layer` must outlive this.
  explicit RunLabels(const GridLayer& layer);

  // For a layer that differs from that of `earlier` only inside `changed`. The labels made by the
  // first constructor, from which those descend, must outlive this.
  RunLabels(const GridLayer& layer, const RunLabels& earlier, std::span<const Box> changed);

  RunLabels(const RunLabels&) = delete;
  RunLabels& operator=(const RunLabels&) = delete;

  // Does the work, which must be done before anything is read. If a checkpoint ends it, the next
  // call goes on from there.
  void Finish();
  size_t tiles_done() const { return tiles_done_; }

  // From 1 to count(). `cell` must be set.
  uint32_t Of(Cell cell) const { return count_ == 1 ? 1 : joins_->region_of_piece[PieceOf(cell)]; }

  uint32_t count() const { return count_; }
  // Calls visit(Cell from, Cell to) for enough of the steps that cannot be retraced to show where
  // all of those lead.
  template <class Visit>
  void ForEachOneWayStep(Visit visit) const {
    for (size_t i = 0; layer_.has_walls() && i < tiles_.size(); ++i) {
      for (const auto& [from, to] : tiles_[i]->one_way) visit(from, to);
    }
  }
  size_t Bytes() const { return EstimateBytes(0) + tile_bytes_; }

  // About what Bytes would be for an instance of these regions with so many changed tiles.
  size_t EstimateBytes(size_t changed_tiles) const;

 private:
  static constexpr int32_t kSide = 64;

  // A piece of one tile touches the cell `beyond`, in a tile further east or south.
  struct Seam {
    bool operator==(const Seam&) const = default;

    uint32_t piece;
    Cell beyond;
  };

  struct Tile {
    uint32_t pieces = 0;
    std::array<uint16_t, kSide> first_run;  // For each row, its place in `piece_of_run`.
    std::vector<uint16_t> piece_of_run;
    std::vector<Seam> seams;
    // Where the piece changes along its west and north edges, and to which.
    std::vector<uint16_t> edges;

    // Only near walls: for each row, the cells that begin a run; and the steps that have no way
    // back.
    std::vector<uint64_t> starts;
    std::vector<std::pair<Cell, Cell>> one_way;

    uint32_t PieceOf(const Bitmap& cells, Cell cell) const {
      const uint64_t word = Bitmap::WordAt(cells.Row(cell.y), (cell.x >> 6) * 8);
      const uint64_t firsts = starts.empty() ? word & ~(word << 1) : starts[cell.y & 63];
      const int runs = std::popcount(firsts << (63 - (cell.x & 63)));
      return piece_of_run[first_run[cell.y & 63] + runs - 1];
    }
  };

  struct Joins {
    std::vector<uint32_t> first_piece;  // By tile.
    std::vector<uint32_t> region_of_piece;
  };

  uint32_t PieceOf(Cell cell) const {
    const size_t tile = static_cast<size_t>(cell.y >> 6) * tiles_across_ + (cell.x >> 6);
    return joins_->first_piece[tile] + tiles_[tile]->PieceOf(cells_, cell);
  }

  void LabelRuns(Cell corner, Tile& tile) const;
  void LabelAmongWalls(const Box& box, Tile& tile) const;
  void FindSeamsAmongWalls(const Box& box, Tile& tile) const;
  DirectionSet TwoWayMoves(Cell cell) const {
    return layer_.MovesFrom(cell) & layer_.MovesInto(cell);
  }
  void FindSeams(Cell corner, Tile& tile) const;
  void NoteEdges(Cell corner, Tile& tile) const;
  void JoinTiles();

  const GridLayer& layer_;
  const Bitmap& cells_ = layer_.rows();
  bool diagonal_;  // Whether cells that touch only at a corner are connected.
  size_t tiles_across_;
  uint32_t count_ = 0;
  size_t tile_bytes_ = 0;
  std::vector<size_t> stale_;  // The tiles to label.
  size_t tiles_done_ = 0;
  bool is_first_;
  std::vector<const Tile*> tiles_;
  // By number. An instance holds only those that are not its map's.
  std::vector<std::pair<size_t, std::shared_ptr<const Tile>>> held_;
  std::shared_ptr<const Joins> joins_;  // Null once a tile has changed at its edges.
};

}  // namespace jerboa
