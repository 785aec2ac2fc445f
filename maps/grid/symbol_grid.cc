#include "maps/grid/symbol_grid.h"

namespace jerboa {

SymbolGrid::SymbolGrid(int32_t width, int32_t height, std::vector<uint8_t> symbols)
    : width_(width),
      height_(height),
      base_(std::make_shared<const std::vector<uint8_t>>(std::move(symbols))),
      symbols_(base_->data()) {}

Box SymbolGrid::BoxOfTile(Cell tile) const {
  const Cell min{tile.x * kTileSide, tile.y * kTileSide};
  return {min, {std::min(min.x + kTileSide, width_) - 1, std::min(min.y + kTileSide, height_) - 1}};
}

SymbolGrid::Tile SymbolGrid::BaseTile(Cell tile) const {
  const Box box = BoxOfTile(tile);
  Tile symbols{};
  for (int32_t y = box.min.y; y <= box.max.y; ++y) {
    std::copy_n(BaseRow(y) + box.min.x, box.width(), &symbols[IndexInTile({0, y})]);
  }
  return symbols;
}

SymbolGrid::Tile SymbolGrid::CurrentTile(Cell tile) const {
  const Tile* const changed = ChangedTile(tile);
  return changed != nullptr ? *changed : BaseTile(tile);
}

void SymbolGrid::SetTile(Cell tile, const Tile& symbols) {
  bands_.resize((height_ + kTileSide - 1) / kTileSide);
  Band band = bands_[tile.y] != nullptr ? *bands_[tile.y] : Band();
  auto at = std::ranges::lower_bound(band, tile.x, {}, &Entry::x);
  if (at != band.end() && at->x == tile.x) at = band.erase(at);
  if (symbols != BaseTile(tile)) band.insert(at, {tile.x, std::make_shared<const Tile>(symbols)});
  bands_[tile.y] = band.empty() ? nullptr : std::make_shared<const Band>(std::move(band));
}

size_t SymbolGrid::OwnBytes() const {
  size_t bytes = bands_.size() * sizeof(bands_[0]);
  for (const auto& band : bands_) {
    if (band != nullptr) bytes += sizeof(Band) + band->size() * (sizeof(Entry) + sizeof(Tile));
  }
  return bytes;
}

}  // namespace jerboa
