#include "maps/formats/obj/bake.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/formats/obj/bakery.h"
#include "maps/formats/obj/obj_reader.h"
#include "maps/formats/obj/tile_baker.h"

namespace jerboa::navmesh {
namespace {

// Bounds the memory for sorting triangles and volumes into tiles, each of which may cover many.
constexpr int64_t kMaxTriangleVisits = int64_t{64} << 20;
constexpr int64_t kMaxMarkingVisits = int64_t{4} << 20;

constexpr size_t kMaxBakeWarnings = 50;

// What to try if the level looks as if it were lying on its side or inside out; otherwise empty.
std::string OrientationHint(const Level& level, const Body& body) {
  double floor = 0;
  double ceiling = 0;
  double other_axis = 0;
  const float sign = level.frame.axes.z_up() ? -1 : 1;
  const auto turned = [&](Vec v) { return Vec{v.x, sign * v.z, -sign * v.y}; };
  for (const Level::Triangle& triangle : level.triangles) {
    const auto [a, b, c] = level.CornersOf(triangle);
    const double area = Length(Cross(b - a, c - a));
    if (IsFloor({a, b, c}, body)) floor += area;
    if (IsFloor({a, c, b}, body)) ceiling += area;
    if (IsFloor({turned(a), turned(b), turned(c)}, body)) other_axis += area;
  }
  if (std::max(ceiling, other_axis) <= 4 * floor) return "";
  if (ceiling >= other_axis) {
    return "most faces look down, so the winding may be reversed: a floor must be "
           "counter-clockwise as seen from above";
  }
  const char* axis = level.frame.axes.z_up() ? "y" : "z";
  return absl::StrCat("most faces look along the ", axis, " axis: if that is up, set \"up\": \"",
                      axis, "\"");
}

std::string ForBody(const MeshSettings& settings, size_t body) {
  const auto profile = std::ranges::find(settings.profiles, body, &ProfileSettings::body);
  return body == 0 ? "" : " for profile " + Excerpt(profile->name);
}

absl::Status NothingWalkable(const Level& level, const MeshSettings& settings, size_t body) {
  std::string hint = OrientationHint(level, settings.recipe.bodies[body]);
  if (hint.empty()) {
    hint =
        "check the up axis (\"up\"), the winding of the faces, and that radius, height and "
        "cell_size suit the level's units";
  }
  return absl::InvalidArgumentError(
      absl::StrCat("no walkable surface", ForBody(settings, body), "; ", hint));
}

// Sorts the level into tiles, row by row.
absl::StatusOr<std::vector<TileJob>> PlanTiles(const Level& level, const Recipe& recipe,
                                               const Body& body, const MapLimits& limits,
                                               Pace& pace) {
  const Vec size = level.bounds.max - level.bounds.min;
  const float side = recipe.cell_size * static_cast<float>(recipe.tile_size);
  const auto columns = static_cast<int64_t>(size.x / side) + 1;
  const auto rows = static_cast<int64_t>(size.z / side) + 1;
  // A sliver of a level still costs whole tiles.
  const double cells = std::max(size.x, side) / double{recipe.cell_size} *
                       (std::max(size.z, side) / double{recipe.cell_size});
  if (cells > static_cast<double>(limits.max_cells)) {
    return absl::ResourceExhaustedError(absl::StrFormat(
        "the level is %g by %g, which is %.0f cells of %g; the limit is %d. Raise cell_size",
        size.x, size.z, cells, recipe.cell_size, limits.max_cells));
  }
  std::vector<TileJob> jobs(columns * rows);
  for (int64_t i = 0; i < std::ssize(jobs); ++i) {
    jobs[i].x = static_cast<int>(i % columns);
    jobs[i].z = static_cast<int>(i / columns);
  }

  const float border = static_cast<float>(BorderCells(recipe, body)) * recipe.cell_size;
  // Calls add(TileJob&) for each tile that can see `box`, and gives their number.
  const auto spread = [&](const Bounds& box, auto add) {
    const auto tile = [&](float v, int64_t count) {
      return std::clamp(static_cast<int64_t>(std::floor(v / side)), int64_t{0}, count - 1);
    };
    const Vec low = box.min - level.bounds.min;
    const Vec high = box.max - level.bounds.min;
    int64_t count = 0;
    for (int64_t z = tile(low.z - border, rows); z <= tile(high.z + border, rows); ++z) {
      for (int64_t x = tile(low.x - border, columns); x <= tile(high.x + border, columns); ++x) {
        add(jobs[z * columns + x]);
        ++count;
      }
    }
    return count;
  };
  int64_t visits = 0;
  for (uint32_t i = 0; i < level.triangles.size(); ++i) {
    Bounds box;
    for (const Vec corner : level.CornersOf(level.triangles[i])) box.Add(corner);
    const int64_t tiles = spread(box, [&](TileJob& job) { job.triangles.push_back(i); });
    JERBOA_RETURN_IF_ERROR(pace.Spend(tiles));
    visits += tiles;
    if (visits > kMaxTriangleVisits) {
      return absl::ResourceExhaustedError("too many faces span too many tiles; raise tile_size");
    }
  }
  visits = 0;
  for (const Marking& marking : MarkingsFor(recipe, level.frame, body)) {
    visits += spread(marking.ground, [&](TileJob& job) { job.markings.push_back(marking); });
    if (visits > kMaxMarkingVisits) {
      return absl::ResourceExhaustedError("too many volumes span too many tiles; raise tile_size");
    }
  }
  std::erase_if(jobs, [](const TileJob& job) { return job.triangles.empty(); });
  return jobs;
}

// A solid that a link ends in is a room after all. `jobs` are in the order of PlanTiles.
absl::Status HollowOutLinked(const Level& level, const MeshSettings& settings, const Body& body,
                             std::span<const TileJob> jobs, Solids& solids, Pace& pace) {
  const float side = settings.recipe.cell_size * static_cast<float>(settings.recipe.tile_size);
  const auto place = [](const TileJob& job) { return std::pair(job.z, job.x); };
  for (const LinkSettings& link : settings.links) {
    for (const Point& end : {link.from, link.to}) {
      const Vec waist = level.frame.In(end) + Vec{0, body.height / 2, 0};
      const Vec tile = (level.bounds.Clamp(waist) - level.bounds.min) * (1 / side);
      const std::pair wanted(static_cast<int>(tile.z), static_cast<int>(tile.x));
      for (const TileJob& job : std::ranges::equal_range(jobs, wanted, {}, place)) {
        solids.HollowOut(waist, job.triangles);
        JERBOA_RETURN_IF_ERROR(pace.Spend(job.triangles.size()));
      }
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<BakedMesh> BakeLevel(const Level& level, const MeshSettings& settings,
                                    const MapSource& source, std::vector<std::string>& warnings) {
  const Recipe& recipe = settings.recipe;
  const float side = recipe.cell_size * static_cast<float>(recipe.tile_size);
  Pace pace(source);
  JERBOA_ASSIGN_OR_RETURN(Solids solids, Solids::Of(level, pace));
  BakedMesh baked{level.frame.offset};
  for (size_t b = 0; b < recipe.bodies.size(); ++b) {
    const Body& body = recipe.bodies[b];
    JERBOA_ASSIGN_OR_RETURN(const std::vector<TileJob> jobs,
                            PlanTiles(level, recipe, body, source.limits, pace));
    JERBOA_RETURN_IF_ERROR(HollowOutLinked(level, settings, body, jobs, solids, pace));
    TileSet set{level.bounds.min, side, side};
    const auto progress = [&](size_t done) {
      return pace.Reach(static_cast<double>(b * jobs.size() + done) /
                        static_cast<double>(recipe.bodies.size() * jobs.size()));
    };
    JERBOA_ASSIGN_OR_RETURN(const KeptTiles tiles, BakeTiles(level, solids, recipe, body, jobs,
                                                             pace, progress, baked.reused_tiles));
    for (const auto& tile : tiles) {
      baked.kept_tiles.push_back(tile);
      if (!tile->bytes.empty()) set.tiles.push_back(tile->bytes);
      for (const std::string& warning : tile->warnings) {
        warnings.push_back(b == 0 ? warning : absl::StrCat(warning, ",", ForBody(settings, b)));
      }
    }
    if (set.tiles.empty()) return NothingWalkable(level, settings, b);
    baked.surfaces.push_back(std::move(set));
  }
  // A vertex that no face uses may lie anywhere.
  for (const Vec vertex : level.vertices)
    baked.level.vertices.push_back(level.bounds.Clamp(vertex));
  for (const Level::Triangle& triangle : level.triangles)
    baked.level.triangles.push_back(triangle.corners);
  if (warnings.size() > kMaxBakeWarnings) {
    const size_t more = warnings.size() - kMaxBakeWarnings;
    warnings.resize(kMaxBakeWarnings);
    warnings.push_back(absl::StrCat("and ", more, " more warnings of tiles"));
  }
  return baked;
}

}  // namespace

absl::StatusOr<MeshData> BakeObj(const MapSource& source) {
  JERBOA_ASSIGN_OR_RETURN(MeshSettings settings, ReadMeshSettings(source.settings, Baker::kJerboa));
  JERBOA_ASSIGN_OR_RETURN(const std::string text, source.read(source.file));
  JERBOA_ASSIGN_OR_RETURN(const Level level,
                          ReadObj(text, source.file, settings.recipe, Pace(source)));
  MapReport report = level.report;
  JERBOA_ASSIGN_OR_RETURN(BakedMesh baked,
                          About(source.file, BakeLevel(level, settings, source, report.warnings)));
  report.notes.insert(report.notes.begin(),
                      absl::StrCat("baked from ", level.triangles.size(), " triangles, ",
                                   level.frame.axes.z_up() ? "z" : "y", " up"));
  if (std::string hint = OrientationHint(level, settings.recipe.bodies[0]); !hint.empty()) {
    report.warnings.push_back(std::move(hint));
  }
  return MeshData{std::move(baked), std::move(settings), Baker::kJerboa, std::move(report)};
}

}  // namespace jerboa::navmesh
