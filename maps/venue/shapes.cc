#include "maps/venue/shapes.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <chrono>
#include <exception>
#include <mutex>

#include "absl/strings/str_cat.h"

namespace jerboa::indoor {
namespace {

// Chords then stray from an arc by half a percent of its radius.
constexpr int kChordsPerQuadrant = 8;

static_assert(sizeof(Vec) == 2 * sizeof(double), "GEOS copies lines as arrays of doubles");

GEOSCoordSequence* NewSequence(GEOSContextHandle_t context, const Line& line) {
  return GEOSCoordSeq_copyFromBuffer_r(context, reinterpret_cast<const double*>(line.data()),
                                       line.size(), 0, 0);
}

Line ReadRing(GEOSContextHandle_t context, const GEOSGeometry* ring, bool clockwise) {
  const GEOSCoordSequence* sequence = GEOSGeom_getCoordSeq_r(context, ring);
  Line line(GEOSGeomGetNumPoints_r(context, ring));
  GEOSCoordSeq_copyToBuffer_r(context, sequence, reinterpret_cast<double*>(line.data()), 0, 0);
  char anticlockwise = 0;
  GEOSCoordSeq_isCCW_r(context, sequence, &anticlockwise);
  if ((anticlockwise != 0) == clockwise) std::ranges::reverse(line);
  return line;
}

thread_local Pace* overlays_pace = nullptr;
thread_local std::chrono::steady_clock::time_point overlays_start;
GEOSInterruptCallback* hosts_callback = nullptr;

// GEOS's own request to stop is one flag for all threads. It stops by throwing from the very place
// that calls this, and its C API turns any exception into a failed operation.
void InterruptOverlay() {
  if (hosts_callback != nullptr) hosts_callback();
  if (overlays_pace == nullptr || overlays_pace->GoOn()) return;
  // It may leak a little as it stops, so one that ends soon anyway is left to.
  if (std::chrono::steady_clock::now() - overlays_start > std::chrono::milliseconds(50)) {
    throw std::exception();
  }
}

// Only overlays are stopped midway: a buffer that is stopped leaks most of its memory.
template <class Overlay, class... Arguments>
GEOSGeometry* RunOverlay(Pace* pace, Overlay overlay, Arguments... arguments) {
  overlays_pace = pace;
  overlays_start = std::chrono::steady_clock::now();
  GEOSGeometry* result = overlay(arguments...);
  overlays_pace = nullptr;
  return result;
}

}  // namespace

Shapes::Shapes(Pace* pace) : context_(GEOS_init_r()), pace_(pace) {
  static std::once_flag once;
  std::call_once(once, [] { hosts_callback = GEOS_interruptRegisterCallback(InterruptOverlay); });
  GEOSContext_setErrorMessageHandler_r(
      context_,
      [](const char* message, void* error) {
        auto& first = *static_cast<std::string*>(error);
        if (first.empty()) first = message;
      },
      &error_);
}

Shapes::~Shapes() { GEOS_finish_r(context_); }

absl::Status Shapes::status(const std::string& name) const {
  if (error_.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(name, ": its geometry cannot be used: ", error_));
}

Shapes::Shape Shapes::Own(GEOSGeometry* geometry) {
  return {geometry != nullptr ? geometry : GEOSGeom_createEmptyPolygon_r(context_),
          [context = context_](GEOSGeometry* owned) { GEOSGeom_destroy_r(context, owned); }};
}

GEOSGeometry* Shapes::NewPolygon(const Polygon& polygon) {
  std::vector<GEOSGeometry*> rings;
  for (const Line& ring : polygon) {
    rings.push_back(GEOSGeom_createLinearRing_r(context_, NewSequence(context_, ring)));
  }
  return GEOSGeom_createPolygon_r(context_, rings[0], rings.data() + 1, rings.size() - 1);
}

Shapes::Shape Shapes::Collect(std::vector<GEOSGeometry*> parts) {
  std::erase(parts, nullptr);
  if (parts.size() <= 1) return Own(parts.empty() ? nullptr : parts[0]);
  const Shape all = Own(
      GEOSGeom_createCollection_r(context_, GEOS_GEOMETRYCOLLECTION, parts.data(), parts.size()));
  return Own(RunOverlay(pace_, GEOSUnaryUnion_r, context_, all.get()));
}

std::vector<Polygon> Shapes::Repair(const Polygon& polygon, std::string& problem) {
  const Shape shape = Own(NewPolygon(polygon));
  if (GEOSisValid_r(context_, shape.get()) == 1) return {polygon};
  char* reason = GEOSisValidReason_r(context_, shape.get());
  problem = reason != nullptr ? reason : "invalid";
  problem = problem.substr(0, problem.find('['));  // The position that follows is in our metres.
  GEOSFree_r(context_, reason);
  GEOSMakeValidParams* params = GEOSMakeValidParams_create_r(context_);
  GEOSMakeValidParams_setMethod_r(context_, params, GEOS_MAKE_VALID_STRUCTURE);
  const Shape valid = Own(GEOSMakeValidWithParams_r(context_, shape.get(), params));
  GEOSMakeValidParams_destroy_r(context_, params);
  return PolygonsOf(valid);
}

Shapes::Shape Shapes::Union(const std::vector<Polygon>& polygons) {
  std::vector<GEOSGeometry*> parts;
  parts.reserve(polygons.size());
  for (const Polygon& polygon : polygons) parts.push_back(NewPolygon(polygon));
  return Collect(std::move(parts));
}

Shapes::Shape Shapes::Around(const std::vector<Segment>& segments, double reach) {
  std::vector<GEOSGeometry*> parts;
  for (const Segment& segment : segments) {
    const Vec along = segment.direction() * reach;
    const Vec across = LeftOf(along);
    const Vec a = segment.a - along;
    const Vec b = segment.b + along;
    parts.push_back(NewPolygon({{a + across, b + across, b - across, a - across, a + across}}));
  }
  return Collect(std::move(parts));
}

Shapes::Shape Shapes::Difference(const Shape& from, const Shape& taken) {
  return Own(RunOverlay(pace_, GEOSDifference_r, context_, from.get(), taken.get()));
}

Shapes::Shape Shapes::Intersection(const Shape& a, const Shape& b) {
  return Own(RunOverlay(pace_, GEOSIntersection_r, context_, a.get(), b.get()));
}

Shapes::Shape Shapes::Grow(const Shape& shape, double distance) {
  if (pace_ != nullptr && !pace_->GoOn()) return Own(nullptr);
  return Own(GEOSBuffer_r(context_, shape.get(), distance, kChordsPerQuadrant));
}

Shapes::Shape Shapes::Simplify(const Shape& shape, double tolerance) {
  if (pace_ != nullptr && !pace_->GoOn()) return Own(nullptr);
  return Own(GEOSTopologyPreserveSimplify_r(context_, shape.get(), tolerance));
}

Shapes::Shape Shapes::Seal(const Shape& shape, double width) {
  const auto grow = [&](const Shape& from, double distance) {
    return Own(GEOSBufferWithStyle_r(context_, from.get(), distance, 1, GEOSBUF_CAP_SQUARE,
                                     GEOSBUF_JOIN_MITRE, /*mitreLimit=*/5));
  };
  return grow(grow(shape, width / 2), -width / 2);
}

double Shapes::AreaOf(const Shape& shape) {
  double area = 0;
  GEOSArea_r(context_, shape.get(), &area);
  return area;
}

Vec Shapes::InnerPoint(const Shape& shape) {
  Shape point = Own(GEOSGetCentroid_r(context_, shape.get()));
  if (GEOSContains_r(context_, shape.get(), Grow(point, 0.1).get()) != 1) {
    point = Own(GEOSPointOnSurface_r(context_, shape.get()));
  }
  Vec inner;
  GEOSGeomGetX_r(context_, point.get(), &inner.x);
  GEOSGeomGetY_r(context_, point.get(), &inner.y);
  return inner;
}

void Shapes::Append(const GEOSGeometry* geometry, std::vector<Polygon>& polygons) {
  const int type = GEOSGeomTypeId_r(context_, geometry);
  if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION) {
    for (int i = 0; i < GEOSGetNumGeometries_r(context_, geometry); ++i) {
      Append(GEOSGetGeometryN_r(context_, geometry, i), polygons);
    }
  } else if (type == GEOS_POLYGON && GEOSisEmpty_r(context_, geometry) == 0) {
    Polygon& polygon = polygons.emplace_back();
    polygon.push_back(ReadRing(context_, GEOSGetExteriorRing_r(context_, geometry), true));
    for (int i = 0; i < GEOSGetNumInteriorRings_r(context_, geometry); ++i) {
      polygon.push_back(ReadRing(context_, GEOSGetInteriorRingN_r(context_, geometry, i), false));
    }
  }
}

std::vector<Polygon> Shapes::PolygonsOf(const Shape& shape) {
  std::vector<Polygon> polygons;
  Append(shape.get(), polygons);
  return polygons;
}

}  // namespace jerboa::indoor
