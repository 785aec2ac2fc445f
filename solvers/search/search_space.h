#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "base/vector.h"
#include "memory/block_matrix.h"
#include "memory/heap.h"
#include "memory/pool.h"
#include "solvers/search/topology.h"
#include "solvers/workspace.h"

namespace jerboa {

// Where a search came into a place that is more than a point, such as a polygon.
struct Entrance {
  uint32_t area = 0;
  uint32_t via = kNoArc;
  Vector<float, 3> at;
};

struct NoEntrance {};

// A place that a search has reached. Cost is uint32_t, which gives a 12-byte node; or double; or
// float, in which case the node has an entrance, and fills half a cache line.
template <class Cost>
struct Node {
  static constexpr uint32_t kNoParent = (1U << 28) - 1;

  static constexpr uint32_t LinkTo(uint32_t parent, uint32_t tag = 0) {
    return parent << 4 | tag << 1;
  }

  uint32_t parent() const { return link >> 4; }
  uint32_t tag() const { return link >> 1 & 7; }  // The successor rule's note of how it came.
  bool closed() const { return (link & 1) != 0; }
  bool is_start() const { return parent() == kNoParent; }

  Cost g;
  Place place;
  // From the top: 28 bits of parent, 3 of tag, and whether it has been expanded.
  uint32_t link = LinkTo(kNoParent);
  [[no_unique_address]] std::conditional_t<std::is_same_v<Cost, float>, Entrance, NoEntrance>
      entrance;
};

static_assert(sizeof(Node<uint32_t>) == 12 && sizeof(Node<float>) == 32);

using WideKey = __uint128_t;

// The memory of every best-first search in one workspace: node pools, heaps, and the matrix from
// place to node. A search's nodes can be read until the next search begins.
class SearchSpace final : public Workspace::Part {
 public:
  size_t Bytes() const override { return sizeof(*this) + budget_.used; }

  // Each forgets the last search, in time proportional to what it touched. False if `max_bytes`
  // cannot hold even the coarse level of the matrix.
  [[nodiscard]] bool Reset(Plane extent, size_t max_bytes) {
    Clear(max_bytes);
    return matrix_.Reset(extent.width, extent.height);
  }
  [[nodiscard]] bool Reset(Numbered extent, size_t max_bytes) {
    Clear(max_bytes);
    return matrix_.ResetRow(extent.count);
  }

  // The index of a place's node plus one, or zero. Null if there is no memory for a new place.
  uint32_t* Slot(Plane /*extent*/, Place place) {
    return matrix_.Slot(place & 0xFFFF, place >> 16);
  }
  uint32_t* Slot(Numbered /*extent*/, Place place) { return matrix_.Slot(place); }

  template <class Extent>
  bool HasReached(Extent extent, Place place) {
    const uint32_t* const slot = Slot(extent, place);
    return slot != nullptr && *slot != 0;
  }

  template <class Cost>
  Pool<Node<Cost>>& nodes() {
    return std::get<Pool<Node<Cost>>>(pools_);
  }

  template <class Key>
  Heap<Key>& heap() {
    return std::get<Heap<Key>>(pools_);
  }

 private:
  void Clear(size_t max_bytes) {
    budget_.limit = max_bytes;
    // One kind of search must not find the budget spent on another's pools.
    if (budget_.used > max_bytes / 2) [[unlikely]] {
      matrix_.Release();
      std::apply([](auto&... pool) { (pool.Release(), ...); }, pools_);
    }
    std::apply([](auto&... pool) { (pool.Clear(), ...); }, pools_);
  }

  MemoryBudget budget_;
  BlockMatrix matrix_{budget_};
  std::tuple<Pool<Node<uint32_t>>, Pool<Node<float>>, Pool<Node<double>>, Heap<uint64_t>,
             Heap<WideKey>>
      pools_{budget_, budget_, budget_, budget_, budget_};
};

}  // namespace jerboa
