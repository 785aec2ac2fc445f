#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "solvers/flow_query.h"
#include "solvers/search/flood.h"
#include "solvers/search/grid/grid_topology.h"

namespace jerboa {

// A flood's marks on a grid, in tiles, so that memory follows the area flooded and not the map.
class CellMarks {
 public:
  // All that is known of a cell, in one word: a double whose lowest bits hold the rest.
  class Mark {
   public:
    bool settled() const { return (bits_ & kSettled) != 0; }
    // As in a FlowField, if the flood heads in.
    uint8_t direction() const { return bits_ & (kSettled - 1); }
    double price() const { return std::bit_cast<double>(bits_ & ~kTags); }  // If settled.

   private:
    friend class CellMarks;
    static constexpr uint64_t kSettled = 16;
    static constexpr uint64_t kTags = 31;

    static constexpr auto kOpen = std::bit_cast<uint64_t>(std::numeric_limits<double>::infinity());
    static constexpr uint64_t kShut = 0;  // Nothing improves on it, so it is never reached.

    uint64_t bits_ = kShut;
  };

  static constexpr int32_t kTileSide = 32;

  void Reset(const GridTopology<>& cells);

  // Keeps the flood to the cells of this box, which lies in the map, and of any others that are
  // admitted. Not after a start is added.
  void Admit(const Box& box);

  // Only a cheaper way replaces a known one, so directions never lead in a circle.
  bool Lower(Place place, double price, Place /*from*/, uint32_t via) {
    const Cell cell = CellOf(place);
    if (top_[TileIndex(cell)] == nullptr) [[unlikely]] {
      if (confined_) return false;
      TakeTile(TileIndex(cell));
    }
    Mark& mark = MarkAt(cell);
    const auto bits = std::bit_cast<uint64_t>(price);
    if ((bits | Mark::kTags) >= mark.bits_) return false;
    mark.bits_ = (bits & ~Mark::kTags) | (via < GridTopology<>::kFirstHop ? via + 1 : NoteHop(via));
    return true;
  }

  std::optional<double> Settle(Place place) {
    Mark& mark = MarkAt(CellOf(place));
    if (mark.settled()) return std::nullopt;
    mark.bits_ |= Mark::kSettled;
    return mark.price();
  }

  // As Flood::Settle on each, if the flood's width is the price of the cheapest step. Settling
  // one by one takes 1.6 to 2.0 times as long on the twelve benchmark maps.
  void SettleAll(std::span<const Place> places, Flood<GridTopology<>, CellMarks>& flood);

  std::optional<double> CostAt(Place place) const {
    const Mark mark = *At(CellOf(place));
    return mark.settled() ? std::optional(mark.price()) : std::nullopt;
  }

  // The mark of a cell of the map, followed by those to its right up to a multiple of kTileSide.
  const Mark* At(Cell cell) const {
    const Tile* const tile = top_[TileIndex(cell)];
    return &(tile != nullptr ? *tile : kBlank)[IndexInTile(cell)];
  }

  // The link to take from a cell whose direction is kFlowLink.
  const Hop& HopFrom(Cell cell) const { return *hops_taken_[FirstHopFrom(cell)]; }

  size_t Bytes() const {
    return tiles_.size() * (sizeof(Tile) + 2 * sizeof(size_t)) +
           (top_.size() + hops_taken_.size()) * sizeof(void*);
  }

 private:
  using Tile = std::array<Mark, kTileSide * kTileSide>;

  static const Tile kBlank;

  size_t TileIndex(Cell cell) const { return (cell.y >> 5) * tiles_across_ + (cell.x >> 5); }
  static size_t IndexInTile(Cell cell) { return (cell.y & 31) * kTileSide + (cell.x & 31); }
  Mark& MarkAt(Cell cell) { return (*top_[TileIndex(cell)])[IndexInTile(cell)]; }
  size_t FirstHopFrom(Cell cell) const { return links_->NumberOf(links_->From(cell)[0]); }

  void TakeTile(size_t index);
  uint8_t NoteHop(uint32_t via);  // Gives the direction for a link, or for no arc.
  template <bool kInto>
  void SettleTogether(std::span<const Place> places, Flood<GridTopology<>, CellMarks>& flood);

  const LinkTable* links_ = nullptr;
  bool confined_ = false;
  size_t tiles_across_ = 0;
  std::vector<Tile*> top_;
  std::vector<size_t> taken_;  // The entries of `top_` that are not null.
  std::vector<std::unique_ptr<Tile>> tiles_;
  std::vector<const Hop*> hops_taken_;
};

using CellFloodSpace = FloodSpace<CellMarks>;

// Prices under 2^48 leave a mark's lowest bits free.
inline constexpr double kFloodStep = 1 << 24;

// A flood of a layer at a price of kFloodStep for its cheapest step. It forgets the last in
// `space`.
struct CellFlood {
  CellFlood(const GridLayer& layer, CellFloodSpace& space, Heading heading = Heading::kIn)
      : cells(layer, {kFloodStep, layer.min_cost()}),
        flood(cells, space, kFloodStep, heading),
        marks(space.marks) {}

  // The cost at a cell, in the layer's cheapest steps, if it is settled.
  std::optional<double> StepsAt(Cell cell) const {
    const std::optional<double> price = marks.CostAt(PlaceOf(cell));
    return price ? std::optional(*price / kFloodStep) : std::nullopt;
  }

  const GridTopology<> cells;
  Flood<GridTopology<>, CellMarks> flood;
  CellMarks& marks;
};

// The workspace's space for floods, which may hold `max_bytes`.
CellFloodSpace& FloodSpaceIn(Workspace& workspace, size_t max_bytes);

}  // namespace jerboa
