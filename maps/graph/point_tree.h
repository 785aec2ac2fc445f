#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "maps/geometry.h"

namespace jerboa {

// Finds the points near a position: a k-d tree laid out in one array. Immutable.
class PointTree {
 public:
  struct Entry {
    Point at;
    uint32_t id = 0;
    uint8_t axis = 0;  // Set by the tree.
  };

  struct Hit {
    double squared_distance;
    const Entry* entry;
  };

  static constexpr double kAnywhere = std::numeric_limits<double>::infinity();

  PointTree() = default;
  explicit PointTree(std::vector<Entry> entries);

  // Replaces `hits` with the `count` nearest entries within `radius`, nearest first. Of equals, the
  // lower id comes first.
  void Nearest(const Point& to, size_t count, double radius, std::vector<Hit>& hits) const;

  size_t size() const { return entries_.size(); }
  size_t Bytes() const { return entries_.capacity() * sizeof(Entry); }

 private:
  struct Search;

  void Arrange(size_t begin, size_t end);
  void Visit(size_t begin, size_t end, Search& search) const;

  std::vector<Entry> entries_;
};

}  // namespace jerboa
