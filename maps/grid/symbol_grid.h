#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "maps/geometry.h"
#include "memory/shared_array.h"

namespace jerboa {

// A terrain symbol for each cell. Copies share the base that the first was built from, and the
// 16x16 tiles in which they differ from it.
class SymbolGrid {
 public:
  static constexpr int32_t kTileSide = 16;
  using Tile = std::array<uint8_t, kTileSide * kTileSide>;

  SymbolGrid() = default;
  // `symbols` are row by row.
  SymbolGrid(int32_t width, int32_t height, std::vector<uint8_t> symbols);

  // `cell` must lie inside.
  uint8_t At(Cell cell) const { return *From(cell); }

  // The same, followed by those to its right up to the edge of its tile.
  const uint8_t* From(Cell cell) const {
    if (!bands_.empty()) {
      if (const Tile* tile = ChangedTile(TileOf(cell))) return &(*tile)[IndexInTile(cell)];
    }
    return BaseFrom(cell);
  }
  // The same of the base.
  const uint8_t* BaseFrom(Cell cell) const { return &BaseTile(TileOf(cell))[IndexInTile(cell)]; }

  // Tiles are numbered like cells. The part of a tile that lies outside the grid holds zeros.
  static Cell TileOf(Cell cell) { return {cell.x >> 4, cell.y >> 4}; }
  static size_t IndexInTile(Cell cell) { return (cell.y & 15) * kTileSide + (cell.x & 15); }
  Box BoxOfTile(Cell tile) const;
  const Tile& BaseTile(Cell tile) const { return tiles_[directory_[tile.y * across_ + tile.x]]; }
  Tile CurrentTile(Cell tile) const;

  // Other copies are not affected. The one that this was made from must outlive the call.
  void SetTile(Cell tile, const Tile& symbols);

  // Calls visit(Box) for each tile that differs from the base.
  template <class Visit>
  void ForEachChangedTile(Visit visit) const {
    for (size_t y = 0; y < bands_.size(); ++y) {
      if (bands_[y] == nullptr) continue;
      for (const Entry& entry : *bands_[y]) visit(BoxOfTile({entry.x, static_cast<int32_t>(y)}));
    }
  }

  // Whether a tile that meets `box`, which lies inside, differs from the base.
  bool ChangedIn(const Box& box) const {
    for (int32_t y = box.min.y >> 4; !bands_.empty() && y <= box.max.y >> 4; ++y) {
      if (bands_[y] == nullptr) continue;
      const auto found = std::ranges::lower_bound(*bands_[y], box.min.x >> 4, {}, &Entry::x);
      if (found != bands_[y]->end() && found->x <= box.max.x >> 4) return true;
    }
    return false;
  }

  // What all copies share, and what this one holds besides.
  size_t SharedBytes() const {
    return base_->tiles.size() * sizeof(Tile) + base_->directory.size() * sizeof(uint32_t);
  }
  size_t OwnBytes() const;

 private:
  // Tiles that are alike are held once, as most of a real map's are all wall or all ground.
  struct Base {
    SharedArray<Tile> tiles;
    std::vector<uint32_t> directory;
  };

  struct Entry {
    int32_t x;
    std::shared_ptr<const Tile> tile;
  };
  using Band = std::vector<Entry>;  // One row of tiles, sorted by x.

  const Tile* ChangedTile(Cell tile) const {
    const Band* const band = bands_.empty() ? nullptr : bands_[tile.y].get();
    if (band == nullptr) return nullptr;
    const auto found = std::ranges::lower_bound(*band, tile.x, {}, &Entry::x);
    return found != band->end() && found->x == tile.x ? found->tile.get() : nullptr;
  }

  int32_t width_ = 0;
  int32_t height_ = 0;
  std::shared_ptr<const Base> base_;
  size_t across_ = 0;
  const Tile* tiles_ = nullptr;
  const uint32_t* directory_ = nullptr;
  // Empty until a tile is set. One that is shared is not changed.
  std::vector<std::shared_ptr<Band>> bands_;
};

}  // namespace jerboa
