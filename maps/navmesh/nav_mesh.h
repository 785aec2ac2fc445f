#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/map_source.h"
#include "maps/navmesh/mover.h"
#include "maps/navmesh/occluders.h"
#include "maps/navmesh/surface.h"

namespace jerboa::navmesh {

// One version of a mesh map. Immutable, so any thread may read it.
struct NavMesh {
  NavMesh() = default;
  NavMesh(const NavMesh&) = delete;  // The movers point into the surfaces.
  NavMesh& operator=(const NavMesh&) = delete;

  uint32_t NumberOf(const Hop& hop) const { return hop.link - links.data(); }  // In `links`.
  size_t Bytes() const;

  Frame frame;
  std::vector<std::string> terrains;
  std::vector<Surface> surfaces;
  std::vector<Mover> movers;  // The first is the default, and the rest are sorted by name.
  std::vector<LinkSettings> links;
  // What a patch can name. The links of a foreign tile set may share an id.
  std::multimap<std::string, uint32_t> links_by_id;
  std::map<std::string, Bounds> doors;
  Baker baker = Baker::kJerboa;
  std::optional<Occluders> occluders;  // None if the file has only the ground.
  KeptTiles kept_tiles;
  MapReport report;
};

// For a report: " for" and the name of the profile, or nothing for the default one.
std::string ForWhom(const std::string& profile);

// Checks and joins the tiles, and puts the links on them. `mesh` must be new.
absl::Status Assemble(MeshData data, NavMesh& mesh);

}  // namespace jerboa::navmesh
