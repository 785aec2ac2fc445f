#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>

#include "base/vector.h"
#include "memory/block_matrix.h"
#include "memory/heap.h"
#include "memory/lanes.h"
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
  size_t Bytes() const override { return sizeof(*this) + budget_.used + FloodBytes(); }

  // The memory of floods lies here too, so that the two share one cap. Gives it, with `max_bytes`
  // of room less what searches hold. What an earlier query left must not count against this one,
  // so either is freed if it is large. Valid until a search begins, unless that spares it.
  template <class Floods>
  Floods& FloodsWithin(size_t max_bytes) {
    if (budget_.used > max_bytes / kIdleShare) Release();
    if (floods_ == nullptr || floods_->Bytes() > max_bytes / 4 * 3)
      floods_ = std::make_unique<Floods>();
    auto& floods = dynamic_cast<Floods&>(*floods_);
    floods.max_bytes = max_bytes - budget_.used;
    return floods;
  }

  // Each forgets the last search, in time proportional to what it touched. False if `max_bytes`
  // cannot hold even the coarse level of the matrix.
  [[nodiscard]] bool Reset(Plane extent, size_t max_bytes, bool spare_floods = false) {
    Clear(max_bytes, spare_floods);
    return matrix_.Reset(extent.width, extent.height);
  }
  [[nodiscard]] bool Reset(Numbered extent, size_t max_bytes, bool spare_floods = false) {
    Clear(max_bytes, spare_floods);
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

  Lanes& lanes() { return std::get<Lanes>(pools_); }

 private:
  static constexpr size_t kIdleShare = 16;  // Of the cap: what searches or floods keep for later.

  size_t FloodBytes() const { return floods_ != nullptr ? floods_->Bytes() : 0; }

  void Release() {
    matrix_.Release();
    std::apply([](auto&... pool) { (pool.Release(), ...); }, pools_);
  }

  void Clear(size_t max_bytes, bool spare_floods) {
    if (!spare_floods && FloodBytes() > max_bytes / kIdleShare) floods_ = nullptr;
    budget_.limit = max_bytes - std::min(max_bytes, FloodBytes());
    // One kind of search must not find the budget spent on another's pools.
    if (budget_.used > budget_.limit / 2) [[unlikely]]
      Release();
    std::apply([](auto&... pool) { (pool.Clear(), ...); }, pools_);
  }

  std::unique_ptr<Workspace::Part> floods_;
  MemoryBudget budget_;
  BlockMatrix matrix_{budget_};
  std::tuple<Pool<Node<uint32_t>>, Pool<Node<float>>, Pool<Node<double>>, Heap<uint64_t>,
             Heap<WideKey>, Lanes>
      pools_{budget_, budget_, budget_, budget_, budget_, budget_};
};

}  // namespace jerboa
