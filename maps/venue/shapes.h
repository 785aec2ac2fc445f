#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "maps/pace.h"
#include "maps/venue/plane.h"

struct GEOSContextHandle_HS;
struct GEOSGeom_t;

namespace jerboa::indoor {

// Polygon operations, by GEOS. After a failure they give empty shapes, so a caller asks for
// status() once, at its end. Not thread-safe. Shapes must not outlive the object that made them.
class Shapes {
 public:
  using Shape = std::shared_ptr<const GEOSGeom_t>;

  // The slow operations ask `pace`, if given, and give empty shapes once it says to stop.
  explicit Shapes(Pace* pace = nullptr);
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;
  ~Shapes();

  // INVALID_ARGUMENT, beginning with `name`, if an operation has failed.
  absl::Status status(const std::string& name) const;

  // The polygon itself if it is valid. Otherwise the area that it encloses, and `problem` is set.
  std::vector<Polygon> Repair(const Polygon& polygon, std::string& problem);

  // The union of valid polygons.
  Shape Union(const std::vector<Polygon>& polygons);

  // All that lies within `reach` of a segment, with square ends.
  Shape Around(const std::vector<Segment>& segments, double reach);

  Shape Difference(const Shape& from, const Shape& taken);
  Shape Intersection(const Shape& a, const Shape& b);

  // Grown by `distance`, or shrunk by a negative one, with round corners.
  Shape Grow(const Shape& shape, double distance);

  // With fewer points, moving no edge by more than `tolerance`.
  Shape Simplify(const Shape& shape, double tolerance);

  // Without the cracks and slivers that are narrower than `width`.
  Shape Seal(const Shape& shape, double width);

  double AreaOf(const Shape& shape);

  // The centroid if that is well inside, or else another point that is. The shape has an area.
  Vec InnerPoint(const Shape& shape);

  // Outer rings run clockwise and holes anticlockwise, so the inside is always on the right.
  std::vector<Polygon> PolygonsOf(const Shape& shape);

 private:
  Shape Own(GEOSGeom_t* geometry);
  GEOSGeom_t* NewPolygon(const Polygon& polygon);
  Shape Collect(std::vector<GEOSGeom_t*> parts);
  void Append(const GEOSGeom_t* geometry, std::vector<Polygon>& polygons);

  GEOSContextHandle_HS* context_;
  Pace* pace_;
  std::string error_;
};

}  // namespace jerboa::indoor
