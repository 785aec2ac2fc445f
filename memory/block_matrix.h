#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "memory/pool.h"

namespace jerboa {

// A sparse matrix of 32-bit slots, all zero at first. A coarse level points to blocks of 32x32
// cells, and those to leaves of 4x4 slots. Both come from a pool on first touch, so memory follows
// what a search touches and not the map's size. It can also be one long row, whose coarse level
// points straight to leaves. Not thread-safe.
class BlockMatrix {
 public:
  explicit BlockMatrix(MemoryBudget& budget) : top_(budget), slots_(budget), taken_(budget) {}

  // Each starts over with the given size, in time proportional to the blocks in use; false if the
  // budget is too small.
  [[nodiscard]] bool Reset(uint32_t width, uint32_t height) {
    top_width_ = (width + kSide - 1) / kSide;
    return ResetTop(top_width_ * ((height + kSide - 1) / kSide));
  }
  [[nodiscard]] bool ResetRow(uint32_t length) { return ResetTop(length / (kLeaf * kLeaf) + 1); }

  // As below, after ResetRow.
  uint32_t* Slot(uint32_t x) {
    const size_t leaf = x / (kLeaf * kLeaf);
    if (top_[leaf] == 0 && !TakeBlock<kLeaf * kLeaf>(leaf)) return nullptr;
    return &slots_[top_[leaf] + x % (kLeaf * kLeaf)];
  }

  // The slot at (x, y), valid until the next call; null if the budget has no room for it.
  uint32_t* Slot(uint32_t x, uint32_t y) {
    const size_t block = y / kSide * top_width_ + x / kSide;
    if (top_[block] == 0) [[unlikely]] {
      if (!TakeBlock<kLeaves * kLeaves>(block)) return nullptr;
    }
    const uint32_t leaf = top_[block] + y / kLeaf % kLeaves * kLeaves + x / kLeaf % kLeaves;
    if (slots_[leaf] == 0) {
      if (!slots_.Reserve(kLeaf * kLeaf)) [[unlikely]] {
        return nullptr;
      }
      slots_[leaf] = TakeZeroed<kLeaf * kLeaf>();
    }
    return &slots_[slots_[leaf] + y % kLeaf * kLeaf + x % kLeaf];
  }

  // Frees the memory. Reset must come before any other use.
  void Release() {
    top_.Release();
    slots_.Release();
    taken_.Release();
  }

 private:
  // Jump points lie far apart, and each may have a leaf to itself: a leaf is one cache line.
  static constexpr uint32_t kLeaf = 4;
  static constexpr uint32_t kLeaves = 8;  // Along a block's side.
  static constexpr uint32_t kSide = kLeaf * kLeaves;

  bool ResetTop(size_t blocks) {
    for (const uint32_t block : taken_) top_[block] = 0;
    taken_.Clear();
    slots_.Clear();
    if (const size_t more = blocks - std::min(blocks, top_.size()); more > 0) {
      if (!top_.Reserve(more)) return false;
      std::fill_n(&top_[top_.Take(more)], more, 0);
    }
    // The first slots are left unused so that zero can mean "none".
    if (!slots_.Reserve(kLeaf * kLeaf)) return false;
    slots_.Take(kLeaf * kLeaf);
    return true;
  }

  template <size_t kCount>
  bool TakeBlock(size_t block) {
    if (!slots_.Reserve(kCount) || !taken_.Reserve(1)) [[unlikely]]
      return false;
    top_[block] = TakeZeroed<kCount>();
    taken_.Add(static_cast<uint32_t>(block));
    return true;
  }

  template <size_t kCount>
  uint32_t TakeZeroed() {
    const uint32_t first = slots_.Take(kCount);
    // A line at a time gives vector stores. The string instruction for a whole block is slow to
    // start, and took 6% of a short search.
    uint32_t* const slots = &slots_[first];
    for (size_t i = 0; i < kCount; i += kLeaf * kLeaf) std::fill_n(slots + i, kLeaf * kLeaf, 0);
    return first;
  }

  Pool<uint32_t> top_;
  Pool<uint32_t> slots_;  // Blocks and leaves alike.
  Pool<uint32_t> taken_;  // The entries of `top_` that are not zero.
  size_t top_width_ = 0;
};

}  // namespace jerboa
