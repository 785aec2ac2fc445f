#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/lists.h"
#include "maps/venue/plane.h"

namespace jerboa::indoor {

// Tells which of a set of polygons, none overlapping another, holds a point. Immutable.
class PolygonLocator {
 public:
  PolygonLocator() = default;
  explicit PolygonLocator(const std::vector<Polygon>& polygons);

  std::optional<uint32_t> Find(Vec point) const {
    return bounds_.Contains(point) ? FindInBounds(point) : std::nullopt;
  }

  size_t Bytes() const { return strips_.Bytes(); }

 private:
  struct Edge {
    Segment segment;
    uint32_t polygon;  // From 1.
  };

  std::optional<uint32_t> FindInBounds(Vec point) const;
  size_t StripOf(double y) const;

  size_t count_ = 0;
  Bounds bounds_;
  double strip_height_ = 1;
  Lists<Edge> strips_;
};

}  // namespace jerboa::indoor
