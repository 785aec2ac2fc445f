#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/flow_query.h"
#include "solvers/workspace.h"

namespace jerboa {

// Turns costs, counted in a layer's cheapest straight steps, into whole numbers, so that sums are
// exact and equally good ways tie.
struct PriceScale {
  double PriceOf(double steps) const { return std::floor(steps * step + (round_down ? 0 : 0.5)); }

  uint32_t step = 1 << 24;
  bool round_down = false;
};

struct FloodOptions {
  // Finds the costs of the ways from the goals, not to them. Directions then mean nothing.
  bool outward = false;
  // Keeps to the cells that are given to Flood::Admit.
  bool confined = false;
  // A mark's cost is the sum of these prices, over the greatest power of two in `scale.step`.
  PriceScale scale;
};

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
    // If settled, the cost; by default, in units of the layer's min_cost().
    double cost() const { return std::bit_cast<double>(bits_ & ~kTags); }

   private:
    friend class Flood;
    static constexpr uint64_t kSettled = 16;
    static constexpr uint64_t kTags = 31;

    static constexpr auto kOpen = std::bit_cast<uint64_t>(std::numeric_limits<double>::infinity());
    static constexpr uint64_t kShut = 0;  // Nothing improves on it, so it is never reached.

    uint64_t bits_ = kShut;
  };

  static constexpr int32_t kTileSide = 32;

  // Forgets the last flood. `layer` must outlive this one.
  void Reset(const GridLayer& layer, size_t max_bytes, const FloodOptions& options = {});

  // Lets a confined flood into the cells of `box`, which lies in the map. Not after AddGoal.
  void Admit(const Box& box);

  // `cell` must be free. Not after Spread.
  void AddGoal(Cell cell);

  // Settles cells until none is left, memory runs out, or done() holds between two buckets. False
  // if it was cut short by should_stop(), which is asked several times a millisecond.
  template <class Stop, class Done>
  [[nodiscard]] bool Spread(const Stop& should_stop, Done done) {
    while (Advance() && !done()) {
      if (settled_ - polled_at_ < kCellsPerPoll) continue;
      polled_at_ = settled_;
      if (should_stop()) return false;
    }
    return true;
  }
  template <class Stop>
  [[nodiscard]] bool Spread(const Stop& should_stop) {
    return Spread(should_stop, [] { return false; });
  }

  // How many cells this object has settled, in all its floods.
  uint64_t settled() const { return settled_; }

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

  // A cell that has just been settled.
  struct Task {
    Mark* mark;
    uint32_t place;
    uint8_t moves;
    uint8_t terrain;
  };

  static constexpr size_t kBatch = 32;
  static constexpr uint64_t kRing = 256;
  static constexpr uint64_t kCellsPerPoll = 8192;
  static const Tile kBlank;

  size_t TileIndex(Cell cell) const { return (cell.y >> 5) * tiles_across_ + (cell.x >> 5); }
  static size_t IndexInTile(Cell cell) { return (cell.y & 31) * kTileSide + (cell.x & 31); }
  size_t HopIndex(Cell cell) const {
    return layer_->links().From(cell).data() - layer_->links().hops().data();
  }

  double PriceOf(double steps) const { return options_.scale.PriceOf(steps) * per_price_; }
  void TakeTile(size_t index);
  void EnqueueNear(uint64_t bucket, uint32_t place);
  void Enqueue(uint64_t bucket, uint32_t place);
  bool Offer(Cell cell, double cost, uint8_t direction);
  bool FindNextBucket();
  bool Advance();
  void Settle(std::span<const uint32_t> places);
  void OfferStepsInto(const Task& task);
  void OfferStepsFrom(const Task& task);
  void OfferLinks(Cell cell, double cost);

  const GridLayer* layer_ = nullptr;
  FloodOptions options_;
  double per_price_ = 0;
  uint64_t settled_ = 0;
  uint64_t polled_at_ = 0;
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
