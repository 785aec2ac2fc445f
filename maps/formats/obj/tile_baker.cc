#include "maps/formats/obj/tile_baker.h"

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include <numbers>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "maps/navmesh/tile_check.h"

namespace jerboa::navmesh {
namespace {

// How Recast simplifies, in cells; these are the values of its demo.
constexpr int kMinRegionCells = 8 * 8;
constexpr int kMergeRegionCells = 20 * 20;
constexpr int kMaxEdgeCells = 40;
constexpr float kMaxContourError = 1.3F;
constexpr float kDetailSampleCells = 6;

// Keeps a whole number of cells from rounding to the next.
constexpr float kCellSlack = 1e-3F;

int CellsCovering(float length, float cell) {
  return static_cast<int>(std::ceil(length / cell - kCellSlack));
}

// Keeps the first error that Recast reports.
class RecastLog final : public rcContext {
 public:
  std::string error;

 private:
  void doLog(rcLogCategory category, const char* message, int length) override {
    if (category == RC_LOG_ERROR && error.empty()) error.assign(message, length);
  }
};

class TileBaker {
 public:
  TileBaker(const Level& level, const Recipe& recipe, const Body& body, const TileJob& job)
      : level_(level),
        recipe_(recipe),
        body_(body),
        job_(job),
        border_(BorderCells(recipe, body)),
        height_(std::max(CellsCovering(body.height, recipe.cell_height), 3)),
        climb_(static_cast<int>(body.climb / recipe.cell_height + kCellSlack)) {
    for (size_t terrain = 0; terrain < recipe.terrains.size(); ++terrain) {
      areas_.push_back({static_cast<uint8_t>(terrain), 0});
    }
  }

  absl::StatusOr<std::string> Bake() && {
    JERBOA_RETURN_IF_ERROR(Voxelize());
    JERBOA_RETURN_IF_ERROR(Mark());
    const bool built =
        rcBuildDistanceField(&log_, open_) &&
        rcBuildRegions(&log_, open_, border_, kMinRegionCells, kMergeRegionCells) &&
        rcBuildContours(&log_, open_, kMaxContourError, kMaxEdgeCells, contours_) &&
        (contours_.nconts == 0 || rcBuildPolyMesh(&log_, contours_, DT_VERTS_PER_POLYGON, mesh_));
    if (!built) return TooComplex();
    if (mesh_.npolys == 0) return "";
    if (!rcBuildPolyMeshDetail(&log_, mesh_, open_, kDetailSampleCells * recipe_.cell_size,
                               recipe_.cell_height, *detail_)) {
      return TooComplex();
    }
    // Recast lifts the detail one cell above the polygons that it belongs to.
    const float lift = recipe_.cell_height + (mesh_.bmin[1] - base_);
    for (int i = 0; i < detail_->nverts; ++i) detail_->verts[i * 3 + 1] -= lift;
    mesh_.bmin[1] = base_;
    for (int i = 0; i < mesh_.npolys; ++i) {
      mesh_.areas[i] = areas_[mesh_.areas[i] - 1].terrain;
      mesh_.flags[i] = 1;
    }
    // Recast can fail to triangulate a sliver, and Detour would crash on the result.
    std::string tile = Serialize(/*with_detail=*/true);
    if (!CheckTile(tile).ok()) tile = Serialize(/*with_detail=*/false);
    if (tile.empty()) return TooComplex();
    return tile;
  }

 private:
  // What Recast's area number i + 1 stands for in this tile. Polygons never span two areas.
  struct Area {
    uint8_t terrain;
    size_t door;  // From 1; 0 for none.

    bool operator==(const Area&) const = default;
  };

  absl::Status Refuse(absl::string_view problem) const {
    const float side = recipe_.cell_size * static_cast<float>(recipe_.tile_size);
    const Point corner = level_.frame.Out(
        level_.bounds.min + Vec{static_cast<float>(job_.x), 0, static_cast<float>(job_.z)} * side);
    return absl::InvalidArgumentError(
        absl::StrCat("the tile at ", corner.x, ",", corner.y, ",", corner.z, " ", problem));
  }

  absl::Status TooComplex() const {
    return Refuse(absl::StrCat("is too complex to bake; lower tile_size. ", log_.error));
  }

  // Fills `open_` with the cells where the middle of the body can be.
  absl::Status Voxelize() {
    Bounds extent;
    for (const uint32_t i : job_.triangles) {
      for (const Vec corner : level_.CornersOf(level_.triangles[i])) extent.Add(corner);
    }
    // A floor is rounded up to the top of its cell, so the cells are laid to end just above the
    // lowest floor, and the same in every tile.
    const float cell = recipe_.cell_size;
    const float rise = recipe_.cell_height;
    base_ =
        level_.bounds.min.y + (std::floor((extent.min.y - level_.bounds.min.y) / rise) - 1) * rise;
    const auto edge = [&](int tile) {
      return static_cast<float>(tile * recipe_.tile_size - border_);
    };
    const Vec low{level_.bounds.min.x + edge(job_.x) * cell, base_ + 2 * kCellSlack * rise,
                  level_.bounds.min.z + edge(job_.z) * cell};
    const int side = recipe_.tile_size + 2 * border_;
    const float width = static_cast<float>(side) * cell;
    const Vec high{low.x + width, extent.max.y + rise, low.z + width};
    if (high.y - low.y >= RC_SPAN_MAX_HEIGHT * rise) {
      return Refuse(absl::StrCat("is over ", RC_SPAN_MAX_HEIGHT, " cells tall; raise cell_height"));
    }

    rcHeightfield solid;
    if (!rcCreateHeightfield(&log_, solid, side, side, TripleOf(low).data(), TripleOf(high).data(),
                             cell, rise)) {
      return TooComplex();
    }
    for (const uint32_t i : job_.triangles) {
      const Level::Triangle& triangle = level_.triangles[i];
      const auto corners = level_.CornersOf(triangle);
      const uint8_t area = IsFloor(corners, body_) ? triangle.terrain + 1 : RC_NULL_AREA;
      if (!rcRasterizeTriangle(&log_, TripleOf(corners[0]).data(), TripleOf(corners[1]).data(),
                               TripleOf(corners[2]).data(), area, solid, climb_)) {
        return TooComplex();
      }
    }
    rcFilterLowHangingWalkableObstacles(&log_, climb_, solid);
    rcFilterLedgeSpans(&log_, height_, climb_, solid);
    rcFilterWalkableLowHeightSpans(&log_, height_, solid);
    if (!rcBuildCompactHeightfield(&log_, height_, climb_, solid, open_) ||
        !rcErodeWalkableArea(&log_, CellsCovering(body_.radius, cell), open_)) {
      return TooComplex();
    }
    return absl::OkStatus();
  }

  absl::Status Mark() {
    for (size_t m = 0; m < job_.markings.size(); ++m) {
      const Marking& marking = job_.markings[m];
      // The first cell whose middle is past a coordinate.
      const auto cell_at = [&](float v, int axis) {
        const float cell = std::round((v - open_.bmin[axis]) / open_.cs);
        return static_cast<int>(std::clamp(cell, 0.0F, static_cast<float>(open_.width)));
      };
      for (int z = cell_at(marking.ground.min.z, 2); z < cell_at(marking.ground.max.z, 2); ++z) {
        for (int x = cell_at(marking.ground.min.x, 0); x < cell_at(marking.ground.max.x, 0); ++x) {
          if (!MarkColumn(open_.cells[x + z * open_.width], marking, m + 1)) {
            return Refuse("has too many doors; lower tile_size");
          }
        }
      }
    }
    return absl::OkStatus();
  }

  // False if the area numbers run out.
  bool MarkColumn(const rcCompactCell& column, const Marking& marking, size_t number) {
    for (unsigned i = column.index; i < column.index + unsigned{column.count}; ++i) {
      const float y = open_.bmin[1] + static_cast<float>(open_.spans[i].y) * open_.ch;
      if (open_.areas[i] == RC_NULL_AREA || y < marking.ground.min.y || y > marking.ground.max.y) {
        continue;
      }
      const Area area = marking.door ? Area{areas_[open_.areas[i] - 1].terrain, number}
                                     : Area{marking.terrain, 0};
      const size_t index = std::ranges::find(areas_, area) - areas_.begin();
      if (index == RC_WALKABLE_AREA) return false;
      if (index == areas_.size()) areas_.push_back(area);
      open_.areas[i] = index + 1;
    }
    return true;
  }

  // Empty if Detour cannot hold the tile.
  std::string Serialize(bool with_detail) const {
    dtNavMeshCreateParams params{};
    params.verts = mesh_.verts;
    params.vertCount = mesh_.nverts;
    params.polys = mesh_.polys;
    params.polyAreas = mesh_.areas;
    params.polyFlags = mesh_.flags;
    params.polyCount = mesh_.npolys;
    params.nvp = mesh_.nvp;
    if (with_detail) {
      params.detailMeshes = detail_->meshes;
      params.detailVerts = detail_->verts;
      params.detailVertsCount = detail_->nverts;
      params.detailTris = detail_->tris;
      params.detailTriCount = detail_->ntris;
    }
    params.walkableHeight = body_.height;
    params.walkableRadius = body_.radius;
    params.walkableClimb = body_.climb;
    params.tileX = job_.x;
    params.tileY = job_.z;
    rcVcopy(params.bmin, mesh_.bmin);
    rcVcopy(params.bmax, mesh_.bmax);
    params.cs = mesh_.cs;
    params.ch = mesh_.ch;
    params.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size)) return "";
    std::string tile(data, data + size);
    dtFree(data);
    return tile;
  }

  const Level& level_;
  const Recipe& recipe_;
  const Body& body_;
  const TileJob& job_;
  const int border_;  // These three are in cells.
  const int height_;
  const int climb_;
  float base_ = 0;  // The height of the lowest cell.
  std::vector<Area> areas_;
  RecastLog log_;
  rcCompactHeightfield open_;
  rcContourSet contours_;
  rcPolyMesh mesh_;
  std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail_{
      rcAllocPolyMeshDetail(), rcFreePolyMeshDetail};
};

}  // namespace

std::vector<Marking> MarkingsFor(const Recipe& recipe, const Frame& frame, const Body& body) {
  std::vector<Marking> markings;
  markings.reserve(recipe.volumes.size() + recipe.doors.size());
  for (const Volume& volume : recipe.volumes) {
    markings.push_back(
        {GroundIn(frame.In(volume.min, volume.max), body.height), false, volume.terrain});
  }
  // A shut door keeps a mover off as a wall does. The margin also takes up the error of the
  // contours, so that the door's box touches no polygons but its own.
  const float margin = std::max(body.radius, 2 * recipe.cell_size);
  for (const Volume& door : recipe.doors) {
    markings.push_back(
        {GroundIn(frame.In(door.min, door.max), body.height).Grown({margin, 0, margin}), true});
  }
  return markings;
}

int BorderCells(const Recipe& recipe, const Body& body) {
  return CellsCovering(body.radius, recipe.cell_size) + 3;
}

bool IsFloor(const std::array<Vec, 3>& corners, const Body& body) {
  const Vec normal = Cross(corners[1] - corners[0], corners[2] - corners[0]);
  return normal.y > std::sqrt(Dot(normal, normal)) * std::cos(body.slope * std::numbers::pi / 180);
}

absl::StatusOr<std::string> BakeTile(const Level& level, const Recipe& recipe, const Body& body,
                                     const TileJob& job) {
  return TileBaker(level, recipe, body, job).Bake();
}

}  // namespace jerboa::navmesh
