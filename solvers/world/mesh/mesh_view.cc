#include "maps/navmesh/locator.h"
#include "solvers/world/mesh/mesh_answers.h"

namespace jerboa::navmesh {
namespace {

void AddPolygonFigures(const MeshTopology& map, const Regions& regions,
                       std::vector<Figure>& figures) {
  std::vector<std::pair<float, uint32_t>> by_height;
  for (uint32_t p = 0; p < map.ground.polygon_count(); ++p) {
    if (map.surface.polygon(map.ground.WholeOf(p)).terrain == Surface::kDisabled) continue;
    by_height.emplace_back(std::ranges::max(map.ground.corners(p), {}, &Vec::y).y, p);
  }
  std::ranges::sort(by_height);
  for (const auto& [height, p] : by_height) {
    const uint32_t whole = map.ground.WholeOf(p);
    Figure& figure = figures.emplace_back();
    figure.kind = map.mover.RateOn(whole) > 0 ? "floor" : "obstacle";
    figure.name = map.mesh.terrains[map.surface.polygon(whole).terrain];
    figure.filled = true;
    figure.shut = map.mover.RateOn(whole) > 0 && !map.IsOpen(p);
    figure.region = regions.Of(whole);
    for (const Vec corner : map.ground.corners(p))
      figure.points.push_back(map.mesh.frame.Out(corner));
  }
}

void AddDoorFigures(const NavMesh& mesh, const Surface& surface, const ShutSet& shut,
                    std::vector<Figure>& figures) {
  const CutSurface uncut(surface);
  const Locator locator(uncut);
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

MapView ViewMesh(const MeshTopology& map, const Regions& regions, const ShutSet& shut) {
  const NavMesh& mesh = map.mesh;
  const Mover& mover = map.mover;
  MapView view{.y_up = !mesh.frame.axes.z_up()};
  std::vector<Figure>& figures = view.floors.emplace_back().figures;
  const Surface& surface = *mover.surface;
  AddPolygonFigures(map, regions, figures);
  AddDoorFigures(mesh, surface, shut, figures);
  std::vector<bool> drawn(mesh.links.size());
  for (const Hop& hop : surface.hops()) {
    if (!mover.CanTake(hop) || drawn[mesh.NumberOf(hop)]) continue;
    drawn[mesh.NumberOf(hop)] = true;
    figures.push_back({.kind = "link",
                       .id = hop.link->id,
                       .points = {mesh.frame.Out(hop.from.at), mesh.frame.Out(hop.to.at)},
                       .shut = shut.Contains(surface.polygon_count() + mesh.NumberOf(hop)),
                       .one_way = !hop.link->two_way});
  }
  return view;
}

}  // namespace jerboa::navmesh
