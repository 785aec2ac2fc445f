#include "maps/grid/symbol_grid.h"

#include "base/checkpoint.h"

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
  const bool is_base = symbols == BaseTile(tile);
  if (is_base && ChangedTile(tile) == nullptr) return;
  Checkpoint(is_base ? 0 : sizeof(Tile));
  std::shared_ptr<Band>& band = bands_[tile.y];
  if (band.use_count() != 1) band = std::make_shared<Band>(band != nullptr ? *band : Band());
  auto at = std::ranges::lower_bound(*band, tile.x, {}, &Entry::x);
  if (at == band->end() || at->x != tile.x) at = band->insert(at, {tile.x});
  if (is_base) {
    band->erase(at);
  } else {
    at->tile = std::make_shared<const Tile>(symbols);
  }
  if (band->empty()) band = nullptr;
}

size_t SymbolGrid::OwnBytes() const {
  size_t bytes = bands_.size() * sizeof(bands_[0]);
  for (const auto& band : bands_) {
    if (band != nullptr) bytes += sizeof(Band) + band->size() * (sizeof(Entry) + sizeof(Tile));
  }
  return bytes;
}

}  // namespace jerboa
