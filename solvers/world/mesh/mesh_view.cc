#include "maps/navmesh/locator.h"
#include "solvers/world/mesh/mesh_answers.h"

namespace jerboa::navmesh {
namespace {

void AddPolygonFigures(const NavMesh& mesh, const Mover& mover, const Regions& regions,
                       const ShutSet& shut, std::vector<Figure>& figures) {
  const Surface& surface = *mover.surface;
  std::vector<std::pair<float, uint32_t>> by_height;
  for (uint32_t p = 0; p < surface.polygon_count(); ++p) {
    if (surface.polygon(p).terrain == Surface::kDisabled) continue;
    by_height.emplace_back(std::ranges::max(surface.corners(p), {}, &Vec::y).y, p);
  }
  std::ranges::sort(by_height);
  for (const auto& [height, p] : by_height) {
    Figure& figure = figures.emplace_back();
    figure.kind = mover.RateOn(p) > 0 ? "floor" : "obstacle";
    figure.name = mesh.terrains[surface.polygon(p).terrain];
    figure.filled = true;
    figure.shut = shut.Contains(p);
    figure.region = regions.Of(p);
    for (const Vec corner : surface.corners(p)) figure.points.push_back(mesh.frame.Out(corner));
  }
}

void AddDoorFigures(const NavMesh& mesh, const Surface& surface, const ShutSet& shut,
                    std::vector<Figure>& figures) {
  Locator locator;
  locator.Bind(surface);
  for (const auto& [id, box] : mesh.doors) {
    Figure door{.kind = "door", .id = id, .filled = true};
    locator.ForEachIn(box, [&](uint32_t polygon) { door.shut |= shut.Contains(polygon); });
    for (const Vec corner :
         {box.min, Vec{box.min.x, box.min.y, box.max.z}, Vec{box.max.x, box.min.y, box.max.z},
          Vec{box.max.x, box.min.y, box.min.z}}) {
      door.points.push_back(mesh.frame.Out(corner));
    }
    figures.push_back(std::move(door));
  }
}

}  // namespace

MapView ViewMesh(const NavMesh& mesh, const Mover& mover, const Regions& regions,
                 const ShutSet& shut) {
  MapView view{.y_up = !mesh.frame.z_up};
  std::vector<Figure>& figures = view.floors.emplace_back().figures;
  const Surface& surface = *mover.surface;
  AddPolygonFigures(mesh, mover, regions, shut, figures);
  AddDoorFigures(mesh, surface, shut, figures);
  std::vector<bool> drawn(mesh.links.size());
  for (const Hop& hop : surface.hops()) {
    if (!mover.CanTake(hop) || drawn[mesh.NumberOf(hop)]) continue;
    drawn[mesh.NumberOf(hop)] = true;
    figures.push_back({.kind = "link",
                       .id = hop.link->id,
                       .points = {mesh.frame.Out(hop.from.at), mesh.frame.Out(hop.to.at)},
                       .shut = shut.Contains(surface.polygon_count() + mesh.NumberOf(hop))});
  }
  return view;
}

}  // namespace jerboa::navmesh
