#include "maps/grid/symbol_grid.h"

#include "base/checkpoint.h"

namespace jerboa {

SymbolGrid::SymbolGrid(int32_t width, int32_t height, std::vector<uint8_t> symbols)
    : width_(width), height_(height) {
  std::vector<size_t> offsets(height);
  for (int32_t y = 1; y < height; ++y) {
    if (y % 256 == 0) Checkpoint();
    const uint8_t* const row = &symbols[static_cast<size_t>(y) * width];
    const bool is_new = !std::equal(row, row + width, &symbols[offsets[y - 1]]);
    offsets[y] = offsets[y - 1] + (is_new ? width : 0);
    if (&symbols[offsets[y]] != row && is_new) std::copy_n(row, width, &symbols[offsets[y]]);
  }
  symbols.resize(offsets.back() + width);
  if (symbols.size() < symbols.capacity()) Checkpoint(symbols.size());
  symbols.shrink_to_fit();
  const auto base = std::make_shared<Base>(Base{std::move(symbols)});
  base->rows.reserve(height);
  for (const size_t offset : offsets) base->rows.push_back(&base->symbols[offset]);
  rows_ = base->rows.data();
  base_ = base;
}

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
