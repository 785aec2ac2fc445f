#include "maps/grid/bitmap.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/checkpoint.h"

namespace jerboa {
namespace {

// Mirrors a 64x64 block of bits in its diagonal, by swapping ever smaller quarters.
void TransposeBlock(std::array<uint64_t, 64>& block) {
  uint64_t mask = 0xFFFFFFFF;
  for (size_t half = 32; half > 0; half /= 2, mask ^= mask << half) {
    for (size_t row = 0; row < 64; row = (row + half + 1) & ~half) {
      const uint64_t differing = (block[row] >> half ^ block[row + half]) & mask;
      block[row] ^= differing << half;
      block[row + half] ^= differing;
    }
  }
}

}  // namespace

Bitmap::Bitmap(int32_t width, int32_t height,
               const std::function<void(int32_t y, uint8_t* row)>& fill)
    : width_(width), height_(height) {
  auto base = std::make_shared<Base>();
  Checkpoint(stride() * height);
  std::vector<uint8_t> bytes(stride() * (height + 1));
  // The first row of `bytes` stays zero, and stands for every empty row and all outside the map.
  const size_t pages = (height + 2 + kRowsPerPage - 1) / kRowsPerPage;
  std::vector<size_t> offsets(pages * kRowsPerPage);
  size_t used = stride();
  for (int32_t y = 0; y < height; ++y) {
    uint8_t* const row = &bytes[used];
    fill(y, row + kBorderBytes);
    if (std::memcmp(row, bytes.data(), stride()) != 0)
      offsets[y + 1] = std::exchange(used, used + stride());
  }
  base->bytes = SharedArray<uint8_t>(std::span(bytes).first(used));
  base->rows.reserve(offsets.size());
  for (const size_t offset : offsets) base->rows.push_back(&base->bytes[offset + kBorderBytes]);
  for (size_t page = 0; page < pages; ++page) pages_.push_back(&base->rows[page * kRowsPerPage]);
  base_ = std::move(base);
}

Bitmap Bitmap::Transposed() const {
  std::vector<std::array<uint64_t, 64>> blocks((height_ + 63) / 64);
  return {height_, width_, [&](int32_t x, uint8_t* column) {
            for (size_t block = 0; block < blocks.size(); ++block) {
              if (x % 64 == 0) {
                for (int32_t i = 0; i < 64; ++i) {
                  const int32_t y = std::min(static_cast<int32_t>(block) * 64 + i, height_);
                  blocks[block][i] = WordAt(Row(y), x / 8);
                }
                TransposeBlock(blocks[block]);
              }
              std::memcpy(column + block * 8, &blocks[block][x % 64], 8);
            }
          }};
}

Bitmap::Piece Bitmap::Piece::Transposed() const {
  Piece turned{{{box.min.y, box.min.x}, {box.max.y, box.max.x}}, rows};
  TransposeBlock(turned.rows);
  return turned;
}

bool Bitmap::Has(const Piece& piece) const {
  for (int32_t y = piece.box.min.y; y <= piece.box.max.y; ++y) {
    const uint64_t word = WordAt(Row(y), piece.box.min.x / kBlockSide * 8);
    if ((word & piece.mask()) != piece.rows[y % kBlockSide]) return false;
  }
  return true;
}

void Bitmap::Repaint(std::span<const Piece> pieces) {
  std::map<size_t, std::vector<const Piece*>> by_page;
  for (const Piece& piece : pieces) {
    const size_t last = (piece.box.max.y + 1) / kRowsPerPage;
    for (size_t i = (piece.box.min.y + 1) / kRowsPerPage; i <= last; ++i)
      by_page[i].push_back(&piece);
  }
  for (const auto& [index, meeting] : by_page) RepaintPage(index, meeting);
}

void Bitmap::RepaintPage(size_t index, std::span<const Piece* const> pieces) {
  const uint8_t* const* const base_rows = &base_->rows[index * kRowsPerPage];
  auto page = std::make_shared<Page>();
  page->index = index;
  page->bytes.reserve(kRowsPerPage * stride());
  std::vector<size_t> own_rows;
  own_rows.reserve(kRowsPerPage);
  for (size_t i = 0; i < kRowsPerPage; ++i) {
    const int32_t y = static_cast<int32_t>(index * kRowsPerPage + i) - 1;
    const auto meets = [y](const Piece* each) {
      return y >= each->box.min.y && y <= each->box.max.y;
    };
    const uint8_t* const old = pages_[index][i];
    page->rows[i] = base_rows[i];
    const bool painted = std::ranges::any_of(pieces, meets);
    if (old == base_rows[i] && !painted) continue;
    page->bytes.insert(page->bytes.end(), old - kBorderBytes, old - kBorderBytes + stride());
    uint8_t* const row = &page->bytes[own_rows.size() * stride() + kBorderBytes];
    for (const Piece* piece : pieces) {
      if (!meets(piece)) continue;
      const int32_t byte = piece->box.min.x / kBlockSide * 8;
      const uint64_t word = (WordAt(row, byte) & ~piece->mask()) | piece->rows[y % kBlockSide];
      std::memcpy(row + byte, &word, sizeof(word));
    }
    if (!painted || std::memcmp(row, base_rows[i], stride() - kBorderBytes) != 0)
      own_rows.push_back(i);
    page->bytes.resize(own_rows.size() * stride());
  }
  Checkpoint(page->bytes.size());
  page->bytes.shrink_to_fit();
  for (size_t i = 0; i < own_rows.size(); ++i) {
    page->rows[own_rows[i]] = &page->bytes[i * stride() + kBorderBytes];
  }
  std::erase_if(changed_pages_, [&](const auto& changed) { return changed->index == index; });
  pages_[index] = own_rows.empty() ? base_rows : page->rows.data();
  if (!own_rows.empty()) changed_pages_.push_back(std::move(page));
}

bool Bitmap::SameBitsAs(const Bitmap& other) const {
  if (width_ != other.width_ || height_ != other.height_) return false;
  for (int32_t y = 0; y < height_; ++y) {
    if (std::memcmp(Row(y), other.Row(y), stride() - kBorderBytes) != 0) return false;
  }
  return true;
}

size_t Bitmap::SharedBytes() const {
  return base_->bytes.size() + base_->rows.size() * sizeof(uint8_t*);
}

size_t Bitmap::OwnBytes() const {
  size_t bytes = pages_.size() * sizeof(pages_[0]);
  for (const auto& page : changed_pages_) bytes += sizeof(page) + sizeof(Page) + page->bytes.size();
  return bytes;
}

}  // namespace jerboa
