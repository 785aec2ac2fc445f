#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/json_reader.h"
#include "base/status_macros.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/navmesh/tile_check.h"

namespace jerboa::navmesh {
namespace {

// The first setting in which `wanted` asks for polygons that `baked` does not have, or null.
const char* UnbakedSetting(const Recipe& wanted, const Recipe& baked) {
  if (wanted.axes != baked.axes) return "up";
  if (wanted.cell_size != baked.cell_size) return "cell_size";
  if (wanted.cell_height != baked.cell_height) return "cell_height";
  if (wanted.tile_size != baked.tile_size) return "tile_size";
  if (wanted.terrains != baked.terrains) return "the names of the terrains";
  if (wanted.volumes != baked.volumes) return "volumes";
  if (wanted.doors != baked.doors) return "doors";
  for (const Body& body : wanted.bodies) {
    if (std::ranges::count(baked.bodies, body) == 0) return "a radius, height, climb or slope";
  }
  return nullptr;
}

// The settings for a baked file, whose surfaces are put in the order that those need.
absl::StatusOr<MeshSettings> SettingsFor(MeshFile& file, const MapSource& source) {
  std::string given = source.settings;
  if (file.baker == Baker::kRecastDemo) return ReadMeshSettings(given, file.baker);
  JERBOA_ASSIGN_OR_RETURN(MeshSettings baked, ReadMeshSettings(file.settings, file.baker));
  const Point& offset = file.mesh.offset;
  if (file.mesh.surfaces.size() != baked.recipe.bodies.size() ||
      !(std::abs(offset.x) + std::abs(offset.y) + std::abs(offset.z) <= 3 * kMaxCoordinate)) {
    return absl::InvalidArgumentError("the file is damaged");
  }
  if (absl::StripAsciiWhitespace(given).empty()) return baked;
  if (source.settings_are_defaults) given = Json::Overlay(given, file.settings);

  JERBOA_ASSIGN_OR_RETURN(MeshSettings wanted, ReadMeshSettings(given, file.baker));
  if (const char* setting = UnbakedSetting(wanted.recipe, baked.recipe)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the settings differ in ", setting, " from those that it was baked with; bake it again"));
  }
  std::vector<TileSet> surfaces;
  for (const Body& body : wanted.recipe.bodies) {
    const auto found = std::ranges::find(baked.recipe.bodies, body);
    surfaces.push_back(std::move(file.mesh.surfaces[found - baked.recipe.bodies.begin()]));
  }
  file.mesh.surfaces = std::move(surfaces);
  return wanted;
}

}  // namespace

absl::StatusOr<MeshData> ReadNavMesh(const MapSource& source) {
  JERBOA_ASSIGN_OR_RETURN(const std::string bytes, source.read(source.file));
  JERBOA_ASSIGN_OR_RETURN(MeshFile file, About(source.file, ReadMeshFile(bytes)));
  JERBOA_ASSIGN_OR_RETURN(MeshSettings settings, About(source.file, SettingsFor(file, source)));
  MeshData data{std::move(file.mesh), std::move(settings), file.baker};
  if (file.baker == Baker::kRecastDemo) data.report.notes.emplace_back("a RecastDemo tile set");
  int mended = 0;
  for (TileSet& set : data.baked.surfaces) {
    for (std::string& tile : set.tiles) mended += MendHeights(tile);
  }
  if (mended > 0) {
    data.report.warnings.push_back(absl::StrCat(
        "height samples far off the ground were put back on their polygons: ", mended));
  }
  return data;
}

}  // namespace jerboa::navmesh
