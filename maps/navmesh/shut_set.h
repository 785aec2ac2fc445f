#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>

#include "absl/container/flat_hash_map.h"

namespace jerboa::navmesh {

// The doors and links that an instance has shut on one surface: polygons by their number, and link
// i as the number of polygons plus i. Its size follows what is shut, and not the mesh.
class ShutSet {
 public:
  bool empty() const { return patches_.empty(); }
  bool Contains(uint32_t item) const {
    return maybe_[item % maybe_.size()] && patches_.contains(item);
  }

  // Counts one more patch, or one fewer, on an item.
  void Add(uint32_t item) {
    ++patches_[item];
    maybe_.set(item % maybe_.size());
  }
  void Remove(uint32_t item) {
    if (--patches_[item] == 0) patches_.erase(item);
    if (patches_.empty()) *this = {};
  }

  // False only if no polygon that touches this one is shut.
  bool MayBeBeside(uint32_t polygon) const { return beside_[polygon % beside_.size()]; }
  void NoteBeside(uint32_t polygon) { beside_.set(polygon % beside_.size()); }

  size_t Bytes() const { return sizeof(*this) + patches_.capacity() * (2 * sizeof(uint32_t) + 1); }

 private:
  std::bitset<1024> maybe_;  // Spares a search nearly every look-up.
  absl::flat_hash_map<uint32_t, uint32_t> patches_;
  std::bitset<2048> beside_;
};

}  // namespace jerboa::navmesh
