#include "maps/formats/obj/voxels.h"

#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "maps/navmesh/facet.h"

namespace jerboa::navmesh {
namespace {

// Floors nearer to one another than this share of a cell's height are at one height.
constexpr float kFlushShare = 0.01F;

// The columns that a triangle may touch, both ends included.
struct Footprint {
  Footprint(const std::array<Vec, 3>& corners, const rcHeightfield& field) {
    Bounds box;
    for (const Vec corner : corners) box.Add(corner - VecOf(field.bmin));
    const auto cell = [&](float v) {
      return static_cast<int>(std::clamp(v / field.cs, 0.0F, static_cast<float>(field.width - 1)));
    };
    x0 = cell(box.min.x - field.cs);
    x1 = cell(box.max.x + field.cs);
    z0 = cell(box.min.z - field.cs);
    z1 = cell(box.max.z + field.cs);
  }

  size_t size() const { return static_cast<size_t>(x1 - x0 + 1) * (z1 - z0 + 1); }

  int x0, x1, z0, z1;
};

bool AddTriangle(const std::array<Vec, 3>& corners, rcContext& log, rcHeightfield& field) {
  return rcRasterizeTriangle(&log, TripleOf(corners[0]).data(), TripleOf(corners[1]).data(),
                             TripleOf(corners[2]).data(), RC_NULL_AREA, field);
}

// Gives the spans of a finished heightfield their areas, a floor at a time.
class FloorPainter {
 public:
  FloorPainter(const Level& level, int climb, rcHeightfield& solid)
      : level_(level), climb_(climb), solid_(solid) {
    size_t count = 0;
    for (const rcSpan* span : std::span(solid.spans, solid.width * solid.height)) {
      first_span_.push_back(count);
      for (; span != nullptr; span = span->next) ++count;
    }
    heights_.resize(count);
  }

  // `alone` holds this floor and nothing else, and is left empty.
  void Paint(const Facet& floor, uint8_t terrain, const Footprint& cells, rcHeightfield& alone) {
    for (int z = cells.z0; z <= cells.z1; ++z) {
      for (int x = cells.x0; x <= cells.x1; ++x) {
        const int column = x + z * solid_.width;
        rcSpan* piece = std::exchange(alone.spans[column], nullptr);
        if (piece == nullptr) continue;
        const Vec offset{static_cast<float>(x) + 0.5F, 0, static_cast<float>(z) + 0.5F};
        const float y = Facet::HeightOn({&floor, 1}, VecOf(solid_.bmin) + offset * solid_.cs);
        PaintColumn(column, piece->smax, y, terrain);
        piece->next = std::exchange(alone.freelist, piece);
      }
    }
  }

 private:
  // `top` is the floor's height in cells, rounded up, and `y` is the exact one.
  void PaintColumn(int column, int top, float y, uint8_t terrain) {
    rcSpan* span = solid_.spans[column];
    size_t index = first_span_[column];
    for (; span->smax < top; span = span->next) ++index;
    if (span->smax - top > climb_) return;
    if (span->area != RC_NULL_AREA) {
      const float above = y - heights_[index];
      const bool flush = std::abs(above) <= kFlushShare * solid_.ch;
      if (flush ? !LiesOn(terrain, span->area - 1) : above < 0) return;
    }
    span->area = terrain + 1;
    heights_[index] = y;
  }

  // Of two floors at one height, the patch lies on the expanse, and everything on plain ground.
  bool LiesOn(int upper, int lower) const {
    const auto breadth = [&](int t) { return std::tuple(t == 0, level_.terrain_areas[t], -t); };
    return breadth(upper) < breadth(lower);
  }

  const Level& level_;
  const int climb_;
  rcHeightfield& solid_;
  std::vector<size_t> first_span_;  // Of each column, in `heights_`.
  std::vector<float> heights_;      // Of the floor that gave each span its area.
};

}  // namespace

absl::Status Rasterize(const Level& level, std::span<const uint32_t> triangles, const Body& body,
                       int climb, rcContext& log, Pace& pace, rcHeightfield& solid) {
  const auto no_room = [] { return absl::ResourceExhaustedError("Recast is out of memory"); };
  for (const uint32_t i : triangles) {
    const auto corners = level.CornersOf(level.triangles[i]);
    if (!AddTriangle(corners, log, solid)) return no_room();
    JERBOA_RETURN_IF_ERROR(pace.Spend(Footprint(corners, solid).size()));
  }
  rcHeightfield alone;
  if (!rcCreateHeightfield(&log, alone, solid.width, solid.height, solid.bmin, solid.bmax, solid.cs,
                           solid.ch)) {
    return no_room();
  }
  FloorPainter painter(level, climb, solid);
  for (const uint32_t i : triangles) {
    const auto corners = level.CornersOf(level.triangles[i]);
    const auto [a, b, c] = corners;
    if (!IsFloor(corners, body) || Turn(a, b, c) == 0) continue;
    if (!AddTriangle(corners, log, alone)) return no_room();
    const Footprint cells(corners, solid);
    painter.Paint(Facet(a, b, c), level.triangles[i].terrain, cells, alone);
    JERBOA_RETURN_IF_ERROR(pace.Spend(cells.size()));
  }
  return absl::OkStatus();
}

bool DropHighStoreys(rcHeightfield& solid) {
  bool dropped = false;
  for (rcSpan* span : std::span(solid.spans, solid.width * solid.height)) {
    for (int storeys = 0; span != nullptr; span = span->next) {
      if (span->area == RC_NULL_AREA || ++storeys <= kMaxStoreys) continue;
      span->area = RC_NULL_AREA;
      dropped = true;
    }
  }
  return dropped;
}

}  // namespace jerboa::navmesh
