#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/flow_query.h"
#include "solvers/workspace.h"

namespace jerboa {

// The cheapest way from every cell to the nearest of some goals, found outwards from the goals.
//
// This is Dijkstra's search with Dial's buckets for a heap. A bucket is as wide as the cheapest
// step, so its cells cannot improve each other by walking, and need no order. Memory follows the
// area flooded, not the map's size. Reuse one, and it stops allocating.
class Flood final : public Workspace::Part {
 public:
  // All that is known of a cell, in one word: a double whose lowest bits hold the rest.
  class Mark {
   public:
    bool settled() const { return (bits_ & kSettled) != 0; }
    uint8_t direction() const { return bits_ & (kSettled - 1); }  // As in a FlowField.
    // In units of the layer's min_cost(); infinite if no way is known.
    double cost() const { return std::bit_cast<double>(bits_ & ~kTags); }

   private:
    friend class Flood;
    static constexpr uint64_t kSettled = 16;
    static constexpr uint64_t kTags = 31;

    uint64_t bits_ = std::bit_cast<uint64_t>(std::numeric_limits<double>::infinity());
  };

  static constexpr int32_t kTileSide = 32;

  // Forgets the last flood. `layer` must outlive this one.
  void Reset(const GridLayer& layer, size_t max_bytes);

  // `cell` must be free. Not after Advance.
  void AddGoal(Cell cell);

  // Settles the cells of the next bucket, and returns how many entries it had: 0 when none is left,
  // or once the flood is out of memory.
  size_t Advance();

  // Whether the flood needed more than `max_bytes`. Its marks then mean nothing.
  bool out_of_memory() const { return bytes_ > max_bytes_; }

  // The mark of a cell of the map, followed by those to its right up to a multiple of kTileSide.
  const Mark* MarksAt(Cell cell) const {
    const Tile* const tile = top_[TileIndex(cell)];
    return &(tile != nullptr ? *tile : kBlank)[IndexInTile(cell)];
  }

  // The link to take from a cell whose direction is kFlowLink.
  const Hop& HopFrom(Cell cell) const { return *hops_taken_[HopIndex(cell)]; }

  size_t Bytes() const override { return sizeof(*this) + bytes_; }

 private:
  using Tile = std::array<Mark, kTileSide * kTileSide>;

  // Cells, with x in the low half and y in the high.
  struct Bucket {
    std::vector<uint32_t> room;
    size_t size = 0;
  };

  // A cell whose bucket lies beyond the ring.
  struct Distant {
    uint64_t bucket;
    uint32_t place;
    auto operator<=>(const Distant&) const = default;
  };

  static constexpr uint64_t kRing = 256;
  static const Tile kBlank;

  size_t TileIndex(Cell cell) const { return (cell.y >> 5) * tiles_across_ + (cell.x >> 5); }
  static size_t IndexInTile(Cell cell) { return (cell.y & 31) * kTileSide + (cell.x & 31); }
  size_t HopIndex(Cell cell) const {
    return layer_->links().From(cell).data() - layer_->links().hops().data();
  }

  Mark& Touch(Cell cell);
  void TakeTile(size_t index);
  Bucket& WithRoom(uint64_t bucket);
  void Enqueue(uint64_t bucket, uint32_t place);
  bool Offer(Cell cell, double cost, uint8_t direction);
  bool FindNextBucket();
  void Settle(uint32_t place);

  const GridLayer* layer_ = nullptr;
  size_t max_bytes_ = 0;
  size_t bytes_ = 0;
  // By symbol, the price of a straight and of a diagonal step into a cell.
  std::array<std::array<double, 2>, 256> prices_;

  size_t tiles_across_ = 0;
  std::vector<Tile*> top_;
  std::vector<size_t> taken_;  // The entries of `top_` that are not null.
  std::vector<std::unique_ptr<Tile>> tiles_;
  std::vector<const Hop*> hops_taken_;

  uint64_t current_ = 0;
  uint64_t last_ = 0;  // No later bucket of the ring holds anything.
  std::array<Bucket, kRing> ring_;
  std::vector<Distant> distant_;  // A heap.
};

}  // namespace jerboa
