#include "maps/grid/symbol_grid.h"

#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "base/checkpoint.h"

namespace jerboa {

SymbolGrid::SymbolGrid(int32_t width, int32_t height, std::vector<uint8_t> symbols)
    : width_(width), height_(height), across_((width + kTileSide - 1) / kTileSide) {
  const auto base = std::make_shared<Base>();
  const auto bytes_of = [](const Tile& tile) {
    return std::string_view(reinterpret_cast<const char*>(tile.data()), tile.size());
  };
  std::vector<Tile> tiles;
  absl::flat_hash_map<size_t, uint32_t> by_hash;
  Box{{}, TileOf({width - 1, height - 1})}.ForEach([&](Cell number) {
    if (number.x == 0) Checkpoint();
    const Box box = BoxOfTile(number);
    Tile tile{};
    for (int32_t y = box.min.y; y <= box.max.y; ++y)
      std::copy_n(&symbols[static_cast<size_t>(y) * width + box.min.x], box.width(),
                  &tile[IndexInTile({0, y})]);
    const auto [known, fresh] = by_hash.try_emplace(absl::HashOf(bytes_of(tile)), tiles.size());
    const bool is_new = fresh || tiles[known->second] != tile;
    base->directory.push_back(is_new ? tiles.size() : known->second);
    CheckpointIfFull(tiles);
    if (is_new) tiles.push_back(tile);
  });
  symbols = std::vector<uint8_t>();
  base->tiles = SharedArray<Tile>(tiles);
  base->directory.shrink_to_fit();
  tiles_ = base->tiles.data();
  directory_ = base->directory.data();
  base_ = base;
}

Box SymbolGrid::BoxOfTile(Cell tile) const {
  const Cell min{tile.x * kTileSide, tile.y * kTileSide};
  return {min, {std::min(min.x + kTileSide, width_) - 1, std::min(min.y + kTileSide, height_) - 1}};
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
