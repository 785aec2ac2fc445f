#include "maps/venue/polygon_locator.h"

namespace jerboa::indoor {

PolygonLocator::PolygonLocator(const std::vector<Polygon>& polygons) : count_(polygons.size()) {
  constexpr double kMaxStrips = 256;
  std::vector<Edge> edges;
  for (uint32_t i = 0; i < polygons.size(); ++i) {
    std::vector<Segment> segments;
    for (const Line& ring : polygons[i]) AppendSegments(ring, segments);
    for (const Segment& segment : segments) {
      bounds_.Add(segment.a);
      edges.push_back({segment, i + 1});
    }
  }
  if (edges.empty()) return;
  strip_height_ = std::max(1.0, (bounds_.max.y - bounds_.min.y) / kMaxStrips);
  strips_ = Lists<Edge>(StripOf(bounds_.max.y) + 1, [&](auto put) {
    for (const Edge& edge : edges) {
      const auto ends = std::minmax(edge.segment.a.y, edge.segment.b.y);
      for (size_t i = StripOf(ends.first); i <= StripOf(ends.second); ++i) put(i, edge);
    }
  });
}

size_t PolygonLocator::StripOf(double y) const {
  return static_cast<size_t>((y - bounds_.min.y) / strip_height_);
}

std::optional<uint32_t> PolygonLocator::FindInBounds(Vec point) const {
  // A ray leaves every other polygon as often as it enters it, so their numbers cancel.
  uint32_t inside = 0;
  for (const Edge& edge : strips_[StripOf(point.y)]) {
    if (CrossesLeftOf(edge.segment, point)) inside ^= edge.polygon;
  }
  return inside != 0 && inside <= count_ ? std::optional(inside - 1) : std::nullopt;
}

}  // namespace jerboa::indoor
