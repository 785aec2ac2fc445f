#include "solvers/world/mesh/mesh_overlay.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/text_lines.h"
#include "maps/navmesh/locator.h"

namespace jerboa::navmesh {
namespace {

// One that was made for another kind of map may have rows, or a cost below 1, and does nothing.
bool IsBox(const Patch& patch) {
  return patch.min && patch.rows.empty() && (patch.cost == 0 || patch.cost > 1);
}

Bounds BoxOf(const NavMesh& mesh, const Patch& patch) {
  return mesh.frame.In(*patch.min, patch.max.value_or(*patch.min));
}

void CountFeature(const NavMesh& mesh, const Surface& surface, const std::string& id, bool goes,
                  ShutSet& shut) {
  const auto count = [&](uint32_t item) { goes ? shut.Remove(item) : shut.Add(item); };
  for (auto [link, end] = mesh.links_by_id.equal_range(id); link != end; ++link)
    count(surface.polygon_count() + link->second);
  const auto door = mesh.doors.find(id);
  if (door == mesh.doors.end()) return;
  const CutSurface uncut(surface);
  size_t visits = 0;
  Locator(uncut).ForEachInDoor(door->second, [&](uint32_t polygon) {
    if (++visits % 1024 == 0) Checkpoint();
    count(polygon);
    const Vec slack{surface.tolerance(), surface.body().height, surface.tolerance()};
    if (!goes)
      surface.grid().ForEachMeeting(surface.grid().box(polygon).Grown(slack),
                                    [&](uint32_t other) { shut.NoteBeside(other); });
  });
}

}  // namespace

MeshOverlay::MeshOverlay(const NavMesh& mesh)
    : shut(mesh.surfaces.size()), ground(mesh.surfaces.begin(), mesh.surfaces.end()) {}

MeshOverlay MeshOverlay::Changed(const NavMesh& mesh, const PatchSet& next,
                                 std::span<const PatchSet::Entry> touched) const {
  absl::flat_hash_set<const Patch*> gone;
  for (const PatchSet::Entry& patch : touched) gone.insert(patch.get());
  absl::flat_hash_set<const Patch*> added;
  next.ForEach([&](const PatchSet::Entry& patch) {
    if (gone.erase(patch.get()) > 0) added.insert(patch.get());
  });
  // A cut cannot be undone, so if a box goes the others are cut again.
  const bool afresh = std::ranges::any_of(gone, [](const Patch* patch) { return IsBox(*patch); });
  MeshOverlay changed(mesh);
  changed.shut = shut;
  if (!afresh) {
    Checkpoint(Bytes());
    changed.ground = ground;
  }
  for (size_t i = 0; i < mesh.surfaces.size(); ++i) {
    for (const PatchSet::Entry& patch : touched) {
      if (patch->feature.empty()) continue;
      Checkpoint();
      CountFeature(mesh, mesh.surfaces[i], patch->feature, gone.contains(patch.get()),
                   changed.shut[i]);
    }
  }
  next.ForEach([&](const PatchSet::Entry& patch) {
    if (const auto door = mesh.doors.find(patch->feature); door != mesh.doors.end())
      changed.screens.push_back(door->second);
    if (!IsBox(*patch)) return;
    if (patch->cost == 0) changed.screens.push_back(BoxOf(mesh, *patch));
    if (!afresh && !added.contains(patch.get())) return;
    for (CutSurface& each : changed.ground) {
      Blot blot = Blot::OfBox(BoxOf(mesh, *patch), each.surface());
      if (patch->cost != 0) blot.factor = static_cast<float>(patch->cost);
      const size_t before = each.Bytes();
      each.Cut(blot);
      Checkpoint(each.Bytes() - before);
    }
  });
  return changed;
}

size_t MeshOverlay::Bytes() const {
  size_t bytes = screens.capacity() * sizeof(Bounds);
  for (size_t i = 0; i < shut.size(); ++i) bytes += shut[i].Bytes() + ground[i].Bytes();
  return bytes;
}

absl::Status CheckMeshPatch(const NavMesh& mesh, const Patch& patch) {
  if (!patch.rows.empty()) return absl::InvalidArgumentError("a navmesh does not take rows");
  if (!patch.terrain.empty()) {
    return absl::InvalidArgumentError("a navmesh does not take terrain; give a cost, or neither");
  }
  if (patch.cost != 0 && (!patch.min || patch.cost < 1 || patch.cost > kMaxAvoidedCost)) {
    return absl::InvalidArgumentError("on a navmesh, a cost is for a box, and from 1 to 1e+06");
  }
  if (patch.feature.empty() ? !patch.min : patch.min || patch.max) {
    return absl::InvalidArgumentError("give either a box, by min and max, or a feature");
  }
  if (!patch.feature.empty()) {
    if (mesh.doors.contains(patch.feature) || mesh.links_by_id.contains(patch.feature)) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(
        absl::StrCat("no door or link is named ", Excerpt(patch.feature)));
  }
  const Point& min = *patch.min;
  const Point max = patch.max.value_or(min);
  if (min.x > max.x || min.y > max.y || min.z > max.z) {
    return absl::InvalidArgumentError("min is above max on some axis");
  }
  return absl::OkStatus();
}

}  // namespace jerboa::navmesh
