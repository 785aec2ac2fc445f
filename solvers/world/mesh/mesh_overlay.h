#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "maps/navmesh/cut_surface.h"
#include "maps/navmesh/nav_mesh.h"
#include "maps/navmesh/shut_set.h"
#include "solvers/world.h"

namespace jerboa::navmesh {

// What an instance's patches do to a mesh. A door or link is shut whole, and a box is cut in.
struct MeshOverlay {
  // With no patches. `mesh` must outlive it and its copies.
  explicit MeshOverlay(const NavMesh& mesh);

  // This under `next`, which differs from its own patches by those in `touched`.
  MeshOverlay Changed(const NavMesh& mesh, const PatchSet& next,
                      std::span<const PatchSet::Entry> touched) const;

  size_t Bytes() const;

  // One of each for each surface.
  std::vector<ShutSet> shut;
  std::vector<CutSurface> ground;
  std::vector<Bounds> screens;  // The boxes and doors that stop sight.
};

// World::CheckPatch.
absl::Status CheckMeshPatch(const NavMesh& mesh, const Patch& patch);

}  // namespace jerboa::navmesh
