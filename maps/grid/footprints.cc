#include "maps/grid/footprints.h"

#include <algorithm>
#include <map>
#include <utility>

namespace jerboa {
namespace {

void KeepGreater(const uint8_t* __restrict a, const uint8_t* __restrict b, int32_t count,
                 uint8_t* __restrict greater) {
  for (int32_t i = 0; i < count; ++i) greater[i] = std::max(a[i], b[i]);
}

}  // namespace

Footprints::Footprints(const Profile& profile) : size_(profile.size) {
  std::map<double, uint8_t> rank_of_cost;
  for (const Terrain& terrain : profile.terrain) {
    if (!terrain.blocked) rank_of_cost[terrain.cost] = 0;
  }
  uint8_t next = 0;
  for (auto& [cost, rank] : rank_of_cost) rank = next++;
  for (size_t symbol = 0; symbol < ranks_.size(); ++symbol) {
    const Terrain& terrain = profile.terrain[symbol];
    ranks_[symbol] = terrain.blocked ? kBlocked : rank_of_cost[terrain.cost];
    symbols_[ranks_[symbol]] = static_cast<uint8_t>(symbol);
  }
}

Footprints::Survey::Survey(const Footprints& mover, const SymbolGrid& symbols, const Box& bounds,
                           const Box& anchors)
    : mover_(mover), anchors_(anchors), width_(anchors.width() + mover.size_ - 1) {
  const int32_t beyond = mover.size_ - 1;
  int32_t count = width_ * (anchors.height() + beyond);
  uint8_t* ranks = room_[0].data();
  uint8_t* spare = room_[1].data();
  std::fill_n(ranks, count, kBlocked);
  const Box cells =
      bounds.Intersect({anchors.min, {anchors.max.x + beyond, anchors.max.y + beyond}});
  const Box tiles{SymbolGrid::TileOf(cells.min), SymbolGrid::TileOf(cells.max)};
  tiles.ForEach([&](Cell tile) {
    const Box part = symbols.BoxOfTile(tile).Intersect(cells);
    const int32_t width = part.width();
    for (int32_t y = part.min.y; y <= part.max.y; ++y) {
      const uint8_t* const from = symbols.From({part.min.x, y});
      uint8_t* const to = &ranks[(y - cells.min.y) * width_ + part.min.x - cells.min.x];
      for (int32_t x = 0; x < width; ++x) to[x] = mover.ranks_[from[x]];
    }
  });
  // The greatest along rows and then down columns, doubling the stretch that each entry covers.
  for (const int32_t step : {1, width_}) {
    for (int covered = 1; covered < mover.size_;) {
      const int more = std::min(covered, mover.size_ - covered);
      count -= more * step;
      KeepGreater(ranks, ranks + more * step, count, spare);
      std::swap(ranks, spare);
      covered += more;
    }
  }
  worst_ = ranks;
}

Bitmap::Piece Footprints::Survey::Fits() const {
  Bitmap::Piece piece{anchors_};
  for (int32_t y = anchors_.min.y; y <= anchors_.max.y; ++y) {
    const uint8_t* const ranks = RanksFrom({anchors_.min.x, y});
    uint64_t word = 0;
    for (int32_t x = anchors_.width(); x-- > 0;) word = word << 1 | (ranks[x] != kBlocked ? 1 : 0);
    piece.rows[y % Bitmap::kBlockSide] = word << anchors_.min.x % Bitmap::kBlockSide;
  }
  return piece;
}

void Footprints::Survey::PutDearest(Cell first, int32_t last_x, uint8_t* symbols) const {
  const uint8_t* const ranks = RanksFrom(first);
  for (int32_t i = 0; i <= last_x - first.x; ++i) {
    if (ranks[i] != kBlocked) symbols[i] = mover_.symbols_[ranks[i]];
  }
}

std::vector<Box> ByBlock(std::span<const Box> boxes) {
  constexpr int32_t kSide = Bitmap::kBlockSide;
  std::map<std::pair<int32_t, int32_t>, Box> parts;
  for (const Box& box : boxes) {
    const Box blocks{{box.min.x / kSide, box.min.y / kSide},
                     {box.max.x / kSide, box.max.y / kSide}};
    blocks.ForEach([&](Cell block) {
      const Cell corner{block.x * kSide, block.y * kSide};
      const Box part = box.Intersect({corner, {corner.x + kSide - 1, corner.y + kSide - 1}});
      Box& joined = parts.try_emplace({block.y, block.x}, part).first->second;
      joined = joined.Join(part);
    });
  }
  std::vector<Box> covering;
  covering.reserve(parts.size());
  for (const auto& [block, part] : parts) covering.push_back(part);
  return covering;
}

}  // namespace jerboa
