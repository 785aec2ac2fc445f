#include "maps/navmesh/nav_mesh.h"

#include <bitset>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/navmesh/locator.h"

namespace jerboa::navmesh {
namespace {

constexpr size_t kMaxMeshWarnings = 100;

void Warn(NavMesh& mesh, std::string warning) {
  if (mesh.report.warnings.size() < kMaxMeshWarnings) {
    mesh.report.warnings.push_back(std::move(warning));
  }
}

// Puts the links on a surface, and warns of those that miss it.
void PlaceLinks(NavMesh& mesh, Surface& surface, const std::string& for_whom) {
  const CutSurface uncut(surface);
  const Locator locator(uncut);
  const auto any = [](uint32_t /*polygon*/) { return true; };
  std::vector<Hop> hops;
  for (const LinkSettings& link : mesh.links) {
    const auto land = [&](const Point& end) {
      const Spot spot = locator.Under(mesh.frame.In(end), any);
      return spot ? spot : locator.Nearest(mesh.frame.In(end), link.snap_radius, any);
    };
    Checkpoint();
    const Spot from = land(link.from);
    const Spot to = land(link.to);
    if (!from || !to) {
      Warn(mesh, absl::StrCat("link ", Excerpt(link.id), " is left out", for_whom, ": its \"",
                              from ? "to" : "from", "\" is off the mesh"));
      continue;
    }
    const float cost = link.cost.value_or(Distance(from.at, to.at));
    hops.push_back({from, to, cost, &link});
    if (link.two_way) hops.push_back({to, from, cost, &link});
  }
  surface.SetHops(std::move(hops));
}

// A door that is only too narrow for some movers is as it should be.
void WarnOfStrayDoors(NavMesh& mesh) {
  for (const auto& [id, box] : mesh.doors) {
    Checkpoint();
    bool met = false;
    for (const Surface& surface : mesh.surfaces) {
      Locator(CutSurface(surface)).ForEachIn(box, [&](uint32_t /*polygon*/) { met = true; });
    }
    if (!met) Warn(mesh, absl::StrCat("door ", Excerpt(id), " is off the mesh"));
  }
}

// A terrain that nothing has is most often a material's name, misspelt.
void WarnOfUnusedTerrains(NavMesh& mesh, const Recipe& recipe) {
  std::bitset<kMaxTerrains + 1> used;
  for (const LinkSettings& link : mesh.links) used.set(link.terrain);
  for (const Surface& surface : mesh.surfaces) {
    for (uint32_t p = 0; p < surface.polygon_count(); ++p) used.set(surface.polygon(p).terrain);
  }
  for (size_t i = 1; i < recipe.terrains.size(); ++i) {
    if (!used[i]) {
      Warn(mesh, absl::StrCat("no floor or link has the terrain ", Excerpt(recipe.terrains[i])));
    }
  }
}

}  // namespace

std::string ForWhom(const std::string& profile) {
  return profile.empty() ? "" : " for " + Excerpt(profile);
}

size_t NavMesh::Bytes() const {
  size_t bytes = sizeof(*this) + std::span(links).size_bytes();
  for (const Surface& surface : surfaces) bytes += surface.Bytes();
  for (const auto& tile : kept_tiles) bytes += sizeof(BakedTile) + tile->bytes.size();
  return bytes + (occluders ? occluders->Bytes() : 0) + std::span(movers).size_bytes();
}

absl::Status Assemble(MeshData data, NavMesh& mesh) {
  auto& [baked, settings, baker, report] = data;
  mesh.report = std::move(report);
  mesh.frame = {settings.recipe.axes, baked.offset};
  mesh.terrains = settings.recipe.terrains;
  mesh.links = std::move(settings.links);
  if (!baked.level.triangles.empty()) mesh.occluders.emplace(std::move(baked.level));
  mesh.baker = baker;
  mesh.kept_tiles = std::move(baked.kept_tiles);
  for (TileSet& set : baked.surfaces) {
    JERBOA_ASSIGN_OR_RETURN(Surface surface, Surface::Join(std::move(set), mesh.frame, mesh.links));
    for (uint32_t p = 0; p < surface.polygon_count(); ++p) {
      const uint8_t terrain = surface.polygon(p).terrain;
      if (terrain >= mesh.terrains.size() && terrain != Surface::kDisabled)
        return absl::InvalidArgumentError("a polygon has a terrain that the file does not name");
    }
    mesh.surfaces.push_back(std::move(surface));
  }
  for (uint32_t i = 0; i < mesh.links.size(); ++i) mesh.links_by_id.emplace(mesh.links[i].id, i);
  for (const Volume& door : settings.recipe.doors) {
    mesh.doors[door.id] = mesh.frame.In(door.min, door.max);
  }

  size_t linked = 0;  // Bodies are numbered in the order that profiles first use them.
  for (const ProfileSettings& profile : settings.profiles) {
    Surface& surface = mesh.surfaces[profile.body];
    if (profile.body == linked) {
      PlaceLinks(mesh, surface, ForWhom(profile.name));
      ++linked;
    }
    mesh.movers.emplace_back(profile, surface);
  }
  WarnOfStrayDoors(mesh);
  if (baker == Baker::kJerboa) WarnOfUnusedTerrains(mesh, settings.recipe);
  return absl::OkStatus();
}

}  // namespace jerboa::navmesh
