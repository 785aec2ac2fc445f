#include "maps/formats/landsandboat/landsandboat.h"

#include "maps/formats/import/checkout.h"
#include "maps/formats/import/map_draft.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/navmesh/tile_check.h"
#include "maps/navmesh/tile_parts.h"

namespace jerboa::landsandboat {
namespace {

constexpr char kRules[] = R"({
  "axes": ["x", "-y", "-z"],
  "profiles": {"monster": {"takes_links": false}}
}
)";

}  // namespace

absl::StatusOr<Import> ImportWorld(const MapSource& source) {
  const Checkout checkout(source);
  std::string folder = "navmeshes/";  // In the server's checkout.
  JERBOA_ASSIGN_OR_RETURN(std::vector<std::string> zones, checkout.Stems(folder, ".nav"));
  if (zones.empty()) {
    JERBOA_ASSIGN_OR_RETURN(zones, checkout.Stems(folder = "", ".nav"));
  }
  if (zones.empty()) return checkout.WrongFolder("LandSandBoat's navmeshes", "*.nav");
  Import import;
  int64_t polygons = 0;
  Tally mended;
  for (const std::string& zone : zones) {
    JERBOA_RETURN_IF_ERROR(checkout.Progress(1.0 * import.maps.size() / zones.size()));
    const std::string file = folder + zone + ".nav";
    JERBOA_ASSIGN_OR_RETURN(const std::string bytes, checkout.Read(file));
    absl::StatusOr<navmesh::MeshFile> set = navmesh::ReadMeshFile(bytes);
    if (!set.ok()) return checkout.Error(file, set.status().message());
    if (set->baker != navmesh::Baker::kRecastDemo)
      return checkout.Error(file, "it is no RecastDemo tile set");
    navmesh::TileSet& tiles = set->mesh.surfaces[0];
    int strays = 0;
    for (std::string& tile : tiles.tiles) strays += navmesh::MendHeights(tile);
    if (strays > 0) mended.Add(zone);
    absl::StatusOr<ImportedMap> map = FinishMesh(zone, tiles, kRules, source.limits);
    if (!map.ok()) return checkout.Error(file, map.status().message());
    import.maps.push_back(*std::move(map));
    for (const std::string& tile : tiles.tiles)
      polygons += navmesh::SplitTile(tile).header.offMeshBase;
  }
  import.read = {absl::StrCat(zones.size(), " zones, with ", polygons, " polygons")};
  mended.Report("zones whose stray heights were put back on the ground", import.read);
  import.left = {"zone lines and doors, which are in the server's database"};
  return import;
}

}  // namespace jerboa::landsandboat
