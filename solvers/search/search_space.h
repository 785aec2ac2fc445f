#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>

#include "memory/block_matrix.h"
#include "memory/heap.h"
#include "memory/pool.h"
#include "solvers/workspace.h"

namespace jerboa {

// What a search calls a place: a position in the block matrix, x in the low half and y in the high.
using Place = uint32_t;

constexpr Place PlaceAt(int32_t x, int32_t y) {
  return static_cast<uint32_t>(x) | static_cast<uint32_t>(y) << 16;
}
constexpr int32_t XOf(Place place) { return static_cast<int32_t>(place & 0xFFFF); }
constexpr int32_t YOf(Place place) { return static_cast<int32_t>(place >> 16); }

// The size of the matrix that a search's places lie in.
struct Extent {
  uint32_t width = 0;
  uint32_t height = 0;
};

// A graph's vertices, of which there may be 16 million, laid out as places.
constexpr Place PlaceOfVertex(uint32_t vertex) { return (vertex & 0xFF) | (vertex >> 8) << 16; }
constexpr uint32_t VertexAt(Place place) { return (place & 0xFF) | (place >> 16) << 8; }
constexpr Extent ExtentOfGraph(uint32_t vertices) { return {256, vertices / 256 + 1}; }

// A place that a search has reached. Cost is uint32_t, which gives a 12-byte node, or double.
template <class Cost>
struct Node {
  static constexpr uint32_t kNoParent = (1U << 28) - 1;

  Cost g;
  Place place;
  uint32_t link;  // From the top: 28 bits of parent, 3 of tag, and whether it has been expanded.

  uint32_t parent() const { return link >> 4; }
  uint32_t tag() const { return link >> 1 & 7; }  // The successor rule's note of how it came.
  bool closed() const { return (link & 1) != 0; }
  bool is_start() const { return parent() == kNoParent; }
};

static_assert(sizeof(Node<uint32_t>) == 12);

using WideKey = __uint128_t;

// The memory of every best-first search in one workspace: node pools, heaps, and the matrix from
// place to node. A search's nodes can be read until the next search begins.
class SearchSpace final : public Workspace::Part {
 public:
  size_t Bytes() const override { return sizeof(*this) + budget_.used; }

  // Forgets the last search, in time proportional to what it touched. False if `max_bytes` cannot
  // hold even the coarse level of the matrix.
  [[nodiscard]] bool Reset(Extent extent, size_t max_bytes) {
    budget_.limit = max_bytes;
    // One kind of search must not find the budget spent on another's pools.
    if (budget_.used > max_bytes / 2) [[unlikely]] {
      matrix_.Release();
      std::apply([](auto&... pool) { (pool.Release(), ...); }, pools_);
    }
    std::apply([](auto&... pool) { (pool.Clear(), ...); }, pools_);
    return matrix_.Reset(extent.width, extent.height);
  }

  template <class Cost>
  Pool<Node<Cost>>& nodes() {
    return std::get<Pool<Node<Cost>>>(pools_);
  }

  template <class Key>
  Heap<Key>& heap() {
    return std::get<Heap<Key>>(pools_);
  }

  // A slot holds its node's index plus one.
  BlockMatrix& matrix() { return matrix_; }

 private:
  MemoryBudget budget_;
  BlockMatrix matrix_{budget_};
  std::tuple<Pool<Node<uint32_t>>, Pool<Node<double>>, Heap<uint64_t>, Heap<WideKey>> pools_{
      budget_, budget_, budget_, budget_};
};

}  // namespace jerboa
