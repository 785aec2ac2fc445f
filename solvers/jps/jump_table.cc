#include "solvers/jps/jump_table.h"

#include <algorithm>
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
  explicit ByteRow(int32_t width) : bytes_(width + 2) {}

  uint8_t* cells() { return bytes_.data() + 1; }
  void Clear() { std::ranges::fill(bytes_, 0); }

 private:
  std::vector<uint8_t> bytes_;
};

// Each cell's legal moves, and the directions in which a jump stops on it.
void SurveyRow(const EvenGround& ground, int32_t y, uint8_t* moves, uint8_t* stops) {
  const Bitmap& even = ground.cells();
  for (int32_t byte = 0; byte * 8 < even.width(); byte += 8) {
    const std::array<Bitmap::Words, 3> rows = even.WordsAround(y, byte);
    uint64_t inside = ~uint64_t{0};
    for (const Bitmap::Words& row : rows) inside &= row.west & row.here & row.east;
    for (uint64_t rest = inside; rest != 0; rest &= rest - 1) {
      moves[byte * 8 + std::countr_zero(rest)] = 0xFF;
    }
    for (uint64_t rest = rows[1].here & ~inside; rest != 0; rest &= rest - 1) {
      const int32_t x = byte * 8 + std::countr_zero(rest);
      moves[x] = ground.gait().MovesFrom(even, {x, y});
      stops[x] = ground.gait().Stops(moves[x]);
    }
    if (ground.gates() == nullptr) continue;
    for (uint64_t rest = Bitmap::WordAt(ground.gates()->Row(y), byte); rest != 0;
         rest &= rest - 1) {
      stops[byte * 8 + std::countr_zero(rest)] = 0xFF;
    }
  }
}

// A cell's code, from its moves and from the next cell's stops and code.
template <Direction kDirection>
Code CodeBefore(uint8_t moves, uint8_t stops, Code next) {
  constexpr Code kFar = JumpTable::FarOf(kDirection);
  constexpr Code kStop = JumpTable::kJumpBit + 1 + IsDiagonal(kDirection) * JumpTable::kCornerBit;
  const Code further = next + ((next & kFar) != kFar);
  const Code code = (stops & 1 << kDirection) != 0 ? kStop : further;
  return (moves & 1 << kDirection) != 0 ? code : 0;
}

void SweepAlongRow(int32_t width, const uint8_t* __restrict moves, const uint8_t* __restrict stops,
                   Code* __restrict east, Code* __restrict west) {
  // First each cell's code as if its neighbour were a wall or a jump point; 1 where it is neither.
  for (int32_t x = 0; x < width; ++x) {
    east[x] = CodeBefore<kEast>(moves[x], stops[x + 1], 0);
    west[x] = CodeBefore<kWest>(moves[x], stops[x - 1], 0);
  }
  Code to_east = 0;
  Code to_west = 0;
  for (int32_t x = 0, back = width - 1; x < width; ++x, --back) {
    to_west = west[x] = west[x] == 1 ? CodeBefore<kWest>(255, 0, to_west) : west[x];
    to_east = east[back] = east[back] == 1 ? CodeBefore<kEast>(255, 0, to_east) : east[back];
  }
}

// All but `moves` and `codes` are the row ahead's: its stops, and its codes for this direction and
// for a diagonal's two parts.
template <Direction kDirection>
void SweepAcrossRows(int32_t width, const uint8_t* __restrict moves,
                     const uint8_t* __restrict stops, const Code* __restrict next,
                     const Code* __restrict left, const Code* __restrict right,
                     Code* __restrict codes) {
  constexpr int32_t kDx = kStepX[kDirection];
  for (int32_t x = 0; x < width; ++x) {
    const bool turns = IsDiagonal(kDirection) && (left[x + kDx] | right[x + kDx]) >= 128;
    const Code onward = next[x + kDx];
    codes[x] =
        CodeBefore<kDirection>(moves[x], stops[x + kDx], turns ? JumpTable::kJumpBit : onward);
  }
}

template <Direction kDirection>
void SweepFrom(int32_t width, ByteRow& moves, ByteRow& stops, std::vector<ByteRow>& next,
               std::vector<ByteRow>& codes) {
  SweepAcrossRows<kDirection>(width, moves.cells(), stops.cells(), next[kDirection].cells(),
                              next[Turn(kDirection, -1)].cells(), next[Turn(kDirection, 1)].cells(),
                              codes[kDirection].cells());
}

}  // namespace

JumpTable::JumpTable(const EvenGround& ground)
    : across_((ground.cells().width() + 7) / 8), last_(ground.layer().bounds().max) {
  std::vector<uint32_t> blocks(across_ * ((ground.cells().height() + 7) / 8));
  ground.cells().ForEachWord([&](Cell first, uint64_t word) {
    uint32_t* block = &blocks[(first.y >> 3) * across_ + (first.x >> 3)];
    for (; word != 0; word >>= 8, ++block) {
      *block |= (uint32_t{(word & 0x0F) != 0} | uint32_t{(word & 0xF0) != 0} << 1) << (first.y & 6);
    }
  });
  uint32_t lines = 0;
  for (uint32_t& block : blocks) block |= std::exchange(lines, lines + std::popcount(block)) << 8;
  blocks_ = SharedArray<uint32_t>(blocks);
  LargeArray<Entry> entries(size_t{lines} * 8);
  RunTuned([&] {
    Sweep<-1>(ground, entries.data());
    Sweep<1>(ground, entries.data());
  });
  entries_ = SharedArray(std::move(entries));
}

// Fills the three directions that head north (-1) or south (+1), starting from the row in which
// they end. The first sweep also fills east and west, which the second reads back.
template <int kSignY>
void JumpTable::Sweep(const EvenGround& ground, Entry* entries) const {
  static constexpr Direction kAcross = kSignY < 0 ? kNorth : kSouth;
  static constexpr Direction kLeft = Turn(kAcross, -1);
  static constexpr Direction kRight = Turn(kAcross, 1);
  const int32_t width = ground.cells().width();
  const int32_t height = ground.cells().height();
  const View draft{blocks_.data(), entries, across_, last_};
  const auto has_ground = [&](int32_t first, int32_t y) {
    return (ground.cells().Row(y)[first / 8] >> first % 8 & 0xF) != 0;
  };
  ByteRow moves(width + 4);
  ByteRow stops = moves;
  ByteRow stops_ahead = moves;
  std::vector<ByteRow> codes(8, moves);
  std::vector<ByteRow> next(8, moves);
  for (int32_t y = kSignY < 0 ? 0 : height - 1; y >= 0 && y < height; y -= kSignY) {
    if (y % 16 == 15) Checkpoint();
    moves.Clear();
    stops.Clear();
    SurveyRow(ground, y, moves.cells(), stops.cells());
    SweepFrom<kLeft>(width, moves, stops_ahead, next, codes);
    SweepFrom<kAcross>(width, moves, stops_ahead, next, codes);
    SweepFrom<kRight>(width, moves, stops_ahead, next, codes);
    Code* __restrict const east = codes[kEast].cells();
    Code* __restrict const west = codes[kWest].cells();
    const Code* __restrict const left = codes[kLeft].cells();
    const Code* __restrict const across = codes[kAcross].cells();
    const Code* __restrict const right = codes[kRight].cells();
    if constexpr (kSignY < 0) SweepAlongRow(width, moves.cells(), stops.cells(), east, west);
    for (int32_t first = 0; first < width; first += 4) {
      if (!has_ground(first, y)) continue;
      const ptrdiff_t at = &draft.At({first, y}) - entries;
      // The other half of the line is all wall, and so is written by no row of its own.
      if (kSignY < 0 && !has_ground(first, y ^ 1)) std::fill_n(entries + (at ^ 4), 4, Entry{});
      Entry* entry = entries + at;
      for (int32_t x = first; x < first + 4; ++x, ++entry) {
        if constexpr (kSignY < 0) {
          entry->codes = {east[x], 0, 0, 0, west[x], left[x], across[x], right[x]};
        } else {
          east[x] = entry->codes[kEast];
          west[x] = entry->codes[kWest];
          entry->codes[kLeft] = left[x];
          entry->codes[kAcross] = across[x];
          entry->codes[kRight] = right[x];
        }
      }
    }
    std::swap(codes, next);
    std::swap(stops, stops_ahead);
  }
}

}  // namespace jerboa
