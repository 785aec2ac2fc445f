#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/checkpoint.h"
#include "maps/geometry.h"
#include "memory/shared_array.h"

namespace jerboa {

static_assert(std::endian::native == std::endian::little, "rows are read as 64-bit words");

// One bit for each cell, inside a border of zeros, so that scans need no edge checks: rows -1 and
// height() exist, and each row has 64 readable bits beyond either end.
//
// Copies share their rows, and Repaint replaces only the rows that it changes. A scan goes through
// a row pointer either way, so a patched bitmap is as fast to read as its base.
class Bitmap {
 public:
  Bitmap() = default;

  // fill(y, row) sets the bits of each row, which starts as zeros. Bit x is bit x % 8 of byte x
  // / 8.
  Bitmap(int32_t width, int32_t height, const std::function<void(int32_t y, uint8_t* row)>& fill);

  int32_t width() const { return width_; }
  int32_t height() const { return height_; }

  const uint8_t* Row(int32_t y) const {
    const auto padded = static_cast<uint32_t>(y + 1);
    return pages_[padded / kRowsPerPage][padded % kRowsPerPage];
  }

  // The 64 bits that begin at byte `byte` of a row.
  static uint64_t WordAt(const uint8_t* row, int32_t byte) {
    uint64_t word;
    std::memcpy(&word, row + byte, sizeof(word));
    return word;
  }

  static void PutWord(uint8_t* row, int32_t byte, uint64_t word) {
    std::memcpy(row + byte, &word, sizeof(word));
  }

  // Such a word, and those of its cells' neighbours to either side.
  struct Words {
    uint64_t west, here, east;
  };
  static Words WordsAt(const uint8_t* row, int32_t byte) {
    const uint64_t word = WordAt(row, byte);
    return {word << 1 | row[byte - 1] >> 7, word, word >> 1 | uint64_t{row[byte + 8]} << 63};
  }
  std::array<Words, 3> WordsAround(int32_t y, int32_t byte) const {
    return {WordsAt(Row(y - 1), byte), WordsAt(Row(y), byte), WordsAt(Row(y + 1), byte)};
  }

  // Calls visit(Cell first, uint64_t) for each word of each row.
  template <class Visit>
  void ForEachWord(Visit visit) const {
    for (int32_t y = 0; y < height_; ++y) {
      if (y % 64 == 63) Checkpoint();
      for (int32_t x = 0; x < width_; x += 64) visit(Cell{x, y}, WordAt(Row(y), x / 8));
    }
  }

  // Calls visit(Cell) for each set bit, row by row.
  template <class Visit>
  void ForEachSet(Visit visit) const {
    ForEachWord([&](Cell first, uint64_t word) {
      for (; word != 0; word &= word - 1) visit(Cell{first.x + std::countr_zero(word), first.y});
    });
  }

  static bool Get(const uint8_t* row, int32_t x) { return (row[x >> 3] >> (x & 7) & 1) != 0; }

  // `cell` may lie in the border.
  bool Get(Cell cell) const { return Get(Row(cell.y), cell.x); }

  // The 3x3 bits around `cell`, row by row from the top left in the lowest bit.
  uint32_t Around(Cell cell) const {
    const auto three = [&](int32_t y) {
      return static_cast<uint32_t>(WordAt(Row(y), (cell.x - 1) >> 3) >> ((cell.x - 1) & 7) & 7);
    };
    return three(cell.y - 1) | three(cell.y) << 3 | three(cell.y + 1) << 6;
  }

  // How many bits equal to `value` follow `from` in its row, going right (+1) or left (-1), but at
  // most `limit`. For zeros, the limit must keep the scan inside the row.
  template <int kSign>
  int32_t RunAfter(Cell from, int32_t limit, bool value = true) const {
    const uint8_t* const row = Row(from.y);
    const uint64_t flip = value ? ~uint64_t{0} : 0;
    for (int32_t run = 0; run < limit; run += 56) {
      const int32_t x = from.x + kSign * (run + 1);
      const uint64_t other = kSign > 0 ? (WordAt(row, x >> 3) ^ flip) >> (x & 7)
                                       : (WordAt(row, (x >> 3) - 7) ^ flip) << (7 - (x & 7));
      if (other != 0) {
        return std::min(limit,
                        run + (kSign > 0 ? std::countr_zero(other) : std::countl_zero(other)));
      }
    }
    return limit;
  }

  Bitmap Transposed() const;

  // New bits for a box that lies inside one block.
  static constexpr int32_t kBlockSide = 64;
  struct Piece {
    uint64_t mask() const {
      return ~uint64_t{0} >> (kBlockSide - box.width()) << box.min.x % kBlockSide;
    }
    Piece Transposed() const;

    Box box;
    std::array<uint64_t, kBlockSide> rows{};  // Of the block, and zero outside the box.
  };

  bool Has(const Piece& piece) const;

  // Other copies are not affected.
  void Repaint(std::span<const Piece> pieces);

  bool SameBitsAs(const Bitmap& other) const;

  // Whether any bit differs from the bitmap that was first built.
  bool repainted() const { return !changed_pages_.empty(); }

  // What all copies share, and what this one holds besides.
  size_t SharedBytes() const;
  size_t OwnBytes() const;

 private:
  static constexpr uint32_t kRowsPerPage = 32;
  static constexpr size_t kBorderBytes = 8;

  struct Base {
    SharedArray<uint8_t> bytes;
    std::vector<const uint8_t*> rows;
  };

  // Row pointers of which some lead into `bytes`, and the rest into the base.
  struct Page {
    size_t index = 0;
    std::array<const uint8_t*, kRowsPerPage> rows;
    std::vector<uint8_t> bytes;
  };

  size_t stride() const { return (static_cast<size_t>(width_) + 63) / 64 * 8 + 2 * kBorderBytes; }
  void RepaintPage(size_t index, std::span<const Piece* const> pieces);

  int32_t width_ = 0;
  int32_t height_ = 0;
  std::vector<const uint8_t* const*> pages_;
  std::shared_ptr<const Base> base_;
  std::vector<std::shared_ptr<const Page>> changed_pages_;
};

}  // namespace jerboa
