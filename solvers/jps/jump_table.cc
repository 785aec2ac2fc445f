#include "solvers/jps/jump_table.h"

#include <utility>
#include <vector>

#include "base/checkpoint.h"
#include "base/cpu.h"

namespace jerboa {
namespace {

using Code = JumpTable::Code;

// One byte for each cell of a row and of its border, in which form the sweeps vectorise.
class ByteRow {
 public:
  explicit ByteRow(int32_t width) : bytes_(width + 16) {}

  uint8_t* cells() { return bytes_.data() + 1; }

  // 255 for a free cell, and 0 for a blocked one.
  void Unpack(const Bitmap& free, int32_t y) {
    for (int32_t x = 0; x < free.width(); x += 8) {
      const uint64_t spread = free.Row(y)[x / 8] * 0x0101010101010101U & 0x8040201008040201U;
      const uint64_t ones = (spread + 0x7F7F7F7F7F7F7F7FU) >> 7 & 0x0101010101010101U;
      const uint64_t bytes = ones * 255;
      std::memcpy(cells() + x, &bytes, sizeof(bytes));
    }
  }

 private:
  std::vector<uint8_t> bytes_;
};

// A cell's code from that of the next cell on. `can_step` is 255 or 0, and only the top bit of
// `stops` counts.
inline Code CodeBefore(Code next, uint8_t can_step, uint8_t stops) {
  const Code further = next + ((next & JumpTable::kFar) != JumpTable::kFar);
  return ((stops & JumpTable::kJumpBit) != 0 ? JumpTable::kJumpBit + 1 : further) & can_step;
}

// Whether a wall beside the last cell has ended beside this one.
inline uint8_t Opens(uint8_t beside, uint8_t beside_last) { return beside & ~beside_last; }

void SweepAlongRow(int32_t width, const uint8_t* __restrict above, const uint8_t* __restrict here,
                   const uint8_t* __restrict below, Code* __restrict east, Code* __restrict west) {
  // First each cell's code as if its neighbour were a wall or a jump point; 1 where it is neither.
  for (int32_t x = 0; x < width; ++x) {
    east[x] =
        CodeBefore(0, here[x + 1], Opens(above[x + 1], above[x]) | Opens(below[x + 1], below[x]));
    west[x] =
        CodeBefore(0, here[x - 1], Opens(above[x - 1], above[x]) | Opens(below[x - 1], below[x]));
  }
  Code to_east = 0;
  Code to_west = 0;
  for (int32_t x = 0, back = width - 1; x < width; ++x, --back) {
    to_west = west[x] = west[x] == 1 ? CodeBefore(to_west, 255, 0) : west[x];
    to_east = east[back] = east[back] == 1 ? CodeBefore(to_east, 255, 0) : east[back];
  }
}

void SweepAcrossRows(int32_t width, const uint8_t* __restrict here, const uint8_t* __restrict ahead,
                     const Code* __restrict next, Code* __restrict codes) {
  for (int32_t x = 0; x < width; ++x) {
    codes[x] = CodeBefore(next[x], ahead[x],
                          Opens(ahead[x - 1], here[x - 1]) | Opens(ahead[x + 1], here[x + 1]));
  }
}

// `next`, `along` and `across` are the row ahead's codes: this diagonal's, and its two parts'.
void SweepDiagonal(int32_t width, int32_t dx, const uint8_t* __restrict here,
                   const uint8_t* __restrict ahead, const Code* __restrict next,
                   const Code* __restrict along, const Code* __restrict across,
                   Code* __restrict codes) {
  for (int32_t x = 0; x < width; ++x) {
    codes[x] = CodeBefore(next[x + dx], here[x + dx] & ahead[x] & ahead[x + dx],
                          along[x + dx] | across[x + dx]);
  }
}

}  // namespace

JumpTable::JumpTable(const Bitmap& free)
    : entries_(static_cast<size_t>(free.width()) * free.height()) {
  for (uint32_t d = 0; d < 8; ++d) strides_[d] = ptrdiff_t{kStepY[d]} * free.width() + kStepX[d];
  RunTuned([&] {
    Sweep<-1>(free);
    Sweep<1>(free);
  });
}

// Fills the three directions that head north (-1) or south (+1), starting from the row in which
// they end. The first sweep also fills east and west, which the second reads back.
template <int kSignY>
void JumpTable::Sweep(const Bitmap& free) {
  constexpr Direction kAcross = kSignY < 0 ? kNorth : kSouth;
  constexpr Direction kAndEast = kSignY < 0 ? kNorthEast : kSouthEast;
  constexpr Direction kAndWest = kSignY < 0 ? kNorthWest : kSouthWest;
  const int32_t width = free.width();
  const int32_t first = kSignY < 0 ? 0 : free.height() - 1;
  ByteRow ahead(width);
  ByteRow here(width);
  ByteRow behind(width);
  std::vector<ByteRow> codes(8, here);
  std::vector<ByteRow> next(8, here);
  here.Unpack(free, first);
  for (int32_t y = first; y >= 0 && y < free.height(); y -= kSignY) {
    if (y % 16 == 15) Checkpoint();
    behind.Unpack(free, y - kSignY);
    Entry* const row = &entries_[static_cast<size_t>(y) * width];
    Code* __restrict const east = codes[kEast].cells();
    Code* __restrict const west = codes[kWest].cells();
    Code* __restrict const across = codes[kAcross].cells();
    Code* __restrict const and_east = codes[kAndEast].cells();
    Code* __restrict const and_west = codes[kAndWest].cells();
    SweepAcrossRows(width, here.cells(), ahead.cells(), next[kAcross].cells(), across);
    SweepDiagonal(width, 1, here.cells(), ahead.cells(), next[kAndEast].cells(),
                  next[kEast].cells(), next[kAcross].cells(), and_east);
    SweepDiagonal(width, -1, here.cells(), ahead.cells(), next[kAndWest].cells(),
                  next[kWest].cells(), next[kAcross].cells(), and_west);
    if constexpr (kSignY < 0) {
      SweepAlongRow(width, ahead.cells(), here.cells(), behind.cells(), east, west);
      for (int32_t x = 0; x < width; ++x) {
        row[x].codes = {east[x], 0, 0, 0, west[x], and_west[x], across[x], and_east[x]};
      }
    } else {
      for (int32_t x = 0; x < width; ++x) {
        std::array<Code, 8>& entry = row[x].codes;
        east[x] = entry[kEast];
        west[x] = entry[kWest];
        entry[kAndEast] = and_east[x];
        entry[kAcross] = across[x];
        entry[kAndWest] = and_west[x];
      }
    }
    std::swap(codes, next);
    std::swap(ahead, here);
    std::swap(here, behind);
  }
}

}  // namespace jerboa
