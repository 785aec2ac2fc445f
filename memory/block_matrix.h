#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "memory/pool.h"

namespace jerboa {

// A sparse matrix of 32-bit slots, all zero at first. A coarse level points to 16x16 blocks, which
// come from a pool on first touch, so memory follows what a search touches and not the map's size.
// Not thread-safe.
class BlockMatrix {
 public:
  explicit BlockMatrix(MemoryBudget& budget) : top_(budget), slots_(budget), taken_(budget) {}

  // Starts over with the given size, in time proportional to the blocks in use; false if the budget
  // is too small. Every slot must have been set back to zero, through Touched or by ZeroAll.
  [[nodiscard]] bool Reset(uint32_t width, uint32_t height) {
    for (const uint32_t block : taken_) top_[block] = 0;
    taken_.Clear();
    slots_.Clear();
    top_width_ = (width + kSide - 1) / kSide;
    const size_t blocks = top_width_ * ((height + kSide - 1) / kSide);
    if (const size_t more = blocks - std::min(blocks, top_.size()); more > 0) {
      if (!top_.Reserve(more)) return false;
      std::fill_n(&top_[top_.Take(more)], more, 0);
    }
    // The first slot is left unused so that zero can mean "no block".
    if (!slots_.Reserve(1)) return false;
    slots_.Take(1);
    return true;
  }

  // The slot at (x, y), valid until the next call; null if the budget has no room for its block.
  uint32_t* Slot(uint32_t x, uint32_t y) {
    const size_t block = y / kSide * top_width_ + x / kSide;
    if (top_[block] == 0) {
      if (!slots_.Reserve(kSide * kSide) || !taken_.Reserve(1)) [[unlikely]] {
        return nullptr;
      }
      top_[block] = slots_.Take(kSide * kSide);
      if (slots_.size() > zeroed_) [[unlikely]] {
        std::fill(&slots_[top_[block]], slots_.end(), 0);
        zeroed_ = slots_.size();
      }
      taken_.Add(static_cast<uint32_t>(block));
    }
    return &slots_[top_[block] + y % kSide * kSide + x % kSide];
  }

  // A slot that Slot has given since the last Reset.
  uint32_t& Touched(uint32_t x, uint32_t y) {
    return slots_[top_[y / kSide * top_width_ + x / kSide] + y % kSide * kSide + x % kSide];
  }

  // Has each block wiped when it is next taken. Where few slots of a block are written, as in JPS,
  // it is cheaper for the caller to zero just those.
  void ZeroAll() { zeroed_ = 0; }

  size_t blocks_in_use() const { return taken_.size(); }

  // Frees the memory, whatever the slots hold. Reset must come before any other use.
  void Release() {
    top_.Release();
    slots_.Release();
    taken_.Release();
    zeroed_ = 0;
  }

 private:
  // On a 2000x2000 map the coarse level is 62 KB at this size, and 250 KB at the next below.
  static constexpr uint32_t kSide = 16;

  Pool<uint32_t> top_;
  Pool<uint32_t> slots_;
  Pool<uint32_t> taken_;  // The entries of `top_` that are not zero.
  size_t top_width_ = 0;
  size_t zeroed_ = 0;  // The slots that are known to be zero when not in use.
};

}  // namespace jerboa
