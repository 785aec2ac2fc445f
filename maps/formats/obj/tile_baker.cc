#include "maps/formats/obj/tile_baker.h"

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "maps/formats/obj/misfits.h"
#include "maps/formats/obj/partition.h"
#include "maps/formats/obj/spans.h"
#include "maps/formats/obj/voxels.h"
#include "maps/navmesh/tile_check.h"

namespace jerboa::navmesh {
namespace {

// How Recast simplifies, in cells; these are the values of its demo.
constexpr int kMinIslandCells = 8 * 8;
constexpr int kMergeRegionCells = 20 * 20;
constexpr int kMaxEdgeCells = 40;

// One way to turn cells into polygons. Lengths are in cells.
struct Method {
  bool strips = false;  // Or else Recast's watershed, whose polygons are fewer and rounder.
  float outline_error = 1.3F;
  float height_spacing = 6;
};

// In the order that they are tried. Nearly every tile needs only the first.
constexpr Method kMethods[] = {{},
                               {.outline_error = 0.9F, .height_spacing = 3},
                               {.strips = true, .height_spacing = 3},
                               {.strips = true, .outline_error = 0.7F, .height_spacing = 2}};

// A compact heightfield numbers its spans in 24 bits.
constexpr int kMaxTileSpans = 1 << 24;

constexpr size_t kBytesPerSpan = 64;  // In that, and in what is drawn from it.
// Keeps a whole number of cells from rounding to the next.
constexpr float kCellSlack = 1e-3F;

int CellsCovering(float length, float cell) {
  return static_cast<int>(std::ceil(length / cell - kCellSlack));
}

// A sliver of ground can be simplified to a line, of which Recast would still make a polygon.
bool IsLine(const rcContour& outline) {
  const auto corner = [&](int i) {
    return Vec{static_cast<float>(outline.verts[i * 4]), 0,
               static_cast<float>(outline.verts[i * 4 + 2])};
  };
  return std::ranges::all_of(std::views::iota(0, outline.nverts),
                             [&](int i) { return Turn(corner(0), corner(1), corner(i)) == 0; });
}

// Recast logs many faults and carries on, so its return values do not tell whether all went well.
class RecastLog final : public rcContext {
 public:
  // The first error, and the first warning, since each was last taken.
  std::string TakeError() { return std::exchange(error_, ""); }
  std::string TakeWarning() { return std::exchange(warning_, ""); }

 private:
  void doLog(rcLogCategory category, const char* message, int length) override {
    const absl::string_view text(message, length);
    // It warns of a list that grows, too.
    if (category == RC_LOG_PROGRESS || absl::StrContains(text, "Expanding max")) return;
    std::string& kept = category == RC_LOG_ERROR ? error_ : warning_;
    if (kept.empty()) kept = std::string(text);
  }

  std::string error_;
  std::string warning_;
};

// What one method made of a tile.
struct Draft {
  std::string bytes;
  int misfits = 0;
  std::string complaint;

  std::pair<int, bool> Faults() const { return {misfits, !complaint.empty()}; }
  bool IsSound() const { return misfits == 0 && complaint.empty(); }
};

class TileBaker {
 public:
  TileBaker(const Level& level, const Solids& solids, const Recipe& recipe, const Body& body,
            const TileJob& job, Pace& pace)
      : level_(level),
        solids_(solids),
        recipe_(recipe),
        body_(body),
        job_(job),
        pace_(pace),
        border_(BorderCells(recipe, body)),
        height_(std::max(CellsCovering(body.height, recipe.cell_height), 3)),
        climb_(static_cast<int>(body.climb / recipe.cell_height + kCellSlack)) {
    for (size_t terrain = 0; terrain < recipe.terrains.size(); ++terrain) {
      areas_.push_back({static_cast<uint8_t>(terrain), 0});
    }
  }

  absl::StatusOr<BakedTile> Bake() && {
    JERBOA_RETURN_IF_ERROR(Voxelize());
    JERBOA_RETURN_IF_ERROR(DropIslands());
    JERBOA_RETURN_IF_ERROR(Mark());
    AbsorbLoneCells(open_);
    JERBOA_RETURN_IF_ERROR(After(rcBuildDistanceField(&log_, open_)));
    if (const std::string error = log_.TakeError(); !error.empty()) Warn("may be wrong: " + error);

    absl::StatusOr<Draft> best;
    for (const Method& method : kMethods) {
      absl::StatusOr<Draft> draft = Draw(method);
      if (absl::IsCancelled(draft.status())) return draft.status();
      if (!best.ok() || (draft.ok() && draft->Faults() < best->Faults())) best = std::move(draft);
      if (best.ok() && best->IsSound()) break;
    }
    if (!best.ok()) return best.status();
    if (!best->complaint.empty()) Warn("may be wrong: " + best->complaint);
    if (best->misfits > 0) {
      Warn(absl::StrCat("does not fit the level at ", best->misfits,
                        " of its cells or polygons; try another cell_size or tile_size"));
    }
    return BakedTile{{}, std::move(best->bytes), std::move(warnings_)};
  }

 private:
  // What Recast's area number i + 1 stands for in this tile. Polygons never span two areas.
  struct Area {
    uint8_t terrain;
    size_t door;  // From 1; 0 for none.

    bool operator==(const Area&) const = default;
  };

  std::string OfTile(absl::string_view problem) const {
    const float side = recipe_.cell_size * static_cast<float>(recipe_.tile_size);
    const Point corner = level_.frame.Out(
        level_.bounds.min + Vec{static_cast<float>(job_.x), 0, static_cast<float>(job_.z)} * side);
    return absl::StrCat("the tile at ", corner.x, ",", corner.y, ",", corner.z, " ",
                        absl::StripTrailingAsciiWhitespace(problem));
  }

  void Warn(absl::string_view problem) { warnings_.push_back(OfTile(problem)); }

  absl::Status Refuse(absl::string_view problem) const {
    return absl::InvalidArgumentError(OfTile(problem));
  }

  absl::Status TooComplex() {
    return Refuse(absl::StrCat("is too complex to bake; lower tile_size. ", log_.TakeError()));
  }

  // Follows each of Recast's passes over the tile, which cannot themselves be stopped.
  absl::Status After(bool succeeded) {
    if (!succeeded) return TooComplex();
    return pace_.Spend(std::max(spans_, recipe_.tile_size * recipe_.tile_size));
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
    lowest_cell_ = static_cast<int>((extent.min.y - level_.bounds.min.y) / rise);
    base_ = level_.bounds.min.y + static_cast<float>(lowest_cell_ - 1) * rise;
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
    JERBOA_RETURN_IF_ERROR(After(rcCreateHeightfield(&log_, solid, side, side, TripleOf(low).data(),
                                                     TripleOf(high).data(), cell, rise)));
    JERBOA_RETURN_IF_ERROR(Rasterize(level_, job_.triangles, body_, climb_, log_, pace_, solid));
    spans_ = rcGetHeightFieldSpanCount(&log_, solid);
    JERBOA_RETURN_IF_ERROR(After(spans_ < kMaxTileSpans));
    rcFilterLowHangingWalkableObstacles(&log_, climb_, solid);
    rcFilterLedgeSpans(&log_, height_, climb_, solid);
    JERBOA_RETURN_IF_ERROR(After(true));
    rcFilterWalkableLowHeightSpans(&log_, height_, solid);
    if (DropHighStoreys(solid)) {
      Warn(absl::StrCat("has too many layers: over ", kMaxStoreys,
                        " floors lie above one another, and the higher ones are left out"));
    }
    JERBOA_RETURN_IF_ERROR(After(rcGetHeightFieldSpanCount(&log_, solid) < kMaxTileSpans));
    Checkpoint(static_cast<size_t>(spans_) * kBytesPerSpan);
    JERBOA_RETURN_IF_ERROR(After(rcBuildCompactHeightfield(&log_, height_, climb_, solid, open_)));
    open_.borderSize = border_;
    return After(rcErodeWalkableArea(&log_, CellsCovering(body_.radius, cell), open_));
  }

  // Drops the islands that are tiny, or inside a solid. Recast can drop tiny ones too, but takes a
  // small patch of terrain amid other ground for one.
  absl::Status DropIslands() {
    std::vector<SpanAt> samples;
    std::vector<int> sizes(open_.spanCount);
    UnionFind islands = IslandsOf(open_, 0);
    ForEachSpan(open_, 0, [&](SpanAt at) {
      int& size = sizes[islands.Root(at.index)];
      if (size == 0) samples.push_back(at);
      // One that leaves the tile may be of any size.
      size = IsInset(open_, at.x, at.z, border_) ? size + 1 : kMinIslandCells;
    });
    for (const SpanAt at : samples) {
      int& size = sizes[islands.Root(at.index)];
      if (size < kMinIslandCells) continue;
      // No face passes between the spans of an island, so one speaks for all.
      const Vec feet{(static_cast<float>(at.x) + 0.5F) * open_.cs,
                     static_cast<float>(open_.spans[at.index].y) * open_.ch,
                     (static_cast<float>(at.z) + 0.5F) * open_.cs};
      const Vec waist = VecOf(open_.bmin) + feet + Vec{0, body_.height / 2, 0};
      if (solids_.Hold(waist, job_.triangles)) size = 0;
      JERBOA_RETURN_IF_ERROR(pace_.Spend(job_.triangles.size()));
    }
    ForEachSpan(open_, 0, [&](SpanAt at) {
      if (sizes[islands.Root(at.index)] < kMinIslandCells) open_.areas[at.index] = RC_NULL_AREA;
    });
    return After(true);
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
        JERBOA_RETURN_IF_ERROR(pace_.Spend(open_.width));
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

  absl::StatusOr<Draft> Draw(const Method& method) {
    JERBOA_RETURN_IF_ERROR(
        After(method.strips ? PartitionIntoStrips(open_)
                            : rcBuildRegions(&log_, open_, border_, 0, kMergeRegionCells)));
    // A patch that overlaps itself, as on a spiral stair, has no outline worth drawing.
    if (const std::string error = log_.TakeError(); !error.empty()) return Refuse(error);
    PartitionBorder(open_, lowest_cell_);
    rcContourSet outlines;
    rcPolyMesh mesh;
    JERBOA_RETURN_IF_ERROR(
        After(rcBuildContours(&log_, open_, method.outline_error, kMaxEdgeCells, outlines)));
    for (rcContour& outline : std::span(outlines.conts, outlines.nconts)) {
      if (IsLine(outline)) outline.nverts = 0;
    }
    JERBOA_RETURN_IF_ERROR(After(outlines.nconts == 0 ||
                                 rcBuildPolyMesh(&log_, outlines, DT_VERTS_PER_POLYGON, mesh)));
    Draft draft{.complaint = log_.TakeWarning()};
    const std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(
        rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    JERBOA_RETURN_IF_ERROR(After(rcBuildPolyMeshDetail(
        &log_, mesh, open_, method.height_spacing * open_.cs, open_.ch, *detail)));
    log_.TakeWarning();  // These are of heights, which are measured next.
    if (std::string error = log_.TakeError(); !error.empty()) draft.complaint = std::move(error);
    draft.misfits = CountMisfits(open_, mesh, *detail);
    if (mesh.npolys == 0) return draft;

    // Recast lifts the detail one cell above the polygons that it belongs to.
    const float lift = recipe_.cell_height + (mesh.bmin[1] - base_);
    for (int i = 0; i < detail->nverts; ++i) detail->verts[i * 3 + 1] -= lift;
    mesh.bmin[1] = base_;
    for (int i = 0; i < mesh.npolys; ++i) {
      mesh.areas[i] = areas_[mesh.areas[i] - 1].terrain;
      mesh.flags[i] = 1;
    }
    // Recast can fail to triangulate a sliver, and Detour would crash on the result.
    draft.bytes = Serialize(mesh, detail.get());
    if (!CheckTile(draft.bytes).ok()) {
      draft.bytes = Serialize(mesh, nullptr);
      draft.complaint = "its heights are right only at the corners of polygons";
    }
    if (draft.bytes.empty()) return TooComplex();
    MendHeights(draft.bytes);
    return draft;
  }

  // Empty if Detour cannot hold the tile.
  std::string Serialize(const rcPolyMesh& mesh, const rcPolyMeshDetail* detail) const {
    dtNavMeshCreateParams params{};
    params.verts = mesh.verts;
    params.vertCount = mesh.nverts;
    params.polys = mesh.polys;
    params.polyAreas = mesh.areas;
    params.polyFlags = mesh.flags;
    params.polyCount = mesh.npolys;
    params.nvp = mesh.nvp;
    if (detail != nullptr) {
      params.detailMeshes = detail->meshes;
      params.detailVerts = detail->verts;
      params.detailVertsCount = detail->nverts;
      params.detailTris = detail->tris;
      params.detailTriCount = detail->ntris;
    }
    params.walkableHeight = body_.height;
    params.walkableRadius = body_.radius;
    params.walkableClimb = body_.climb;
    params.tileX = job_.x;
    params.tileY = job_.z;
    rcVcopy(params.bmin, mesh.bmin);
    rcVcopy(params.bmax, mesh.bmax);
    params.cs = mesh.cs;
    params.ch = mesh.ch;
    params.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size)) return "";
    std::string tile(data, data + size);
    dtFree(data);
    return tile;
  }

  const Level& level_;
  const Solids& solids_;
  const Recipe& recipe_;
  const Body& body_;
  const TileJob& job_;
  Pace& pace_;
  const int border_;  // These three are in cells.
  const int height_;
  const int climb_;
  int spans_ = 0;        // The floors in all columns, which is what a pass costs.
  int lowest_cell_ = 0;  // Counted from the lowest of the level.
  float base_ = 0;       // The height of the lowest cell.
  std::vector<Area> areas_;
  RecastLog log_;
  rcCompactHeightfield open_;
  std::vector<std::string> warnings_;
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

absl::StatusOr<BakedTile> BakeTile(const Level& level, const Solids& solids, const Recipe& recipe,
                                   const Body& body, const TileJob& job, Pace& pace) {
  return TileBaker(level, solids, recipe, body, job, pace).Bake();
}

}  // namespace jerboa::navmesh
