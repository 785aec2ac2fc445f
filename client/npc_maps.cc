#include "client/npc_maps.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace jerboa {
namespace {

npc::GridFrame WholeFrame(const v1::GetMapResponse& map) {
  return {map.width(),
          map.height(),
          static_cast<float>(map.cell_size()),
          {map.origin().x(), map.origin().y()}};
}

npc::GridFrame WindowFrame(const v1::GetMapResponse& map, const v1::Window& window) {
  const npc::GridFrame whole = WholeFrame(map);
  const npc::Vec2 corner{static_cast<float>(window.min().x()),
                         static_cast<float>(window.min().y())};
  return {window.max().x() - window.min().x() + 1, window.max().y() - window.min().y() + 1,
          whole.cell_size, whole.origin + corner * whole.cell_size};
}

template <class Response>
npc::Path PathOf(const Response& response, const Projection& projection) {
  npc::Path path;
  path.points.resize(std::min(response.x_size(), response.y_size()));
  for (int i = 0; i < std::ssize(path.points); ++i) {
    path.points[i] = projection.from_map(response.x(i), response.y(i),
                                         i < response.z_size() ? response.z(i) : 0);
  }
  for (const v1::LinkUse& link : response.links())
    path.links.push_back({link.segment(), link.id()});
  return path;
}

}  // namespace

v1::Point MakePoint(float x, float y, float z) {
  v1::Point point;
  point.set_x(x);
  point.set_y(y);
  point.set_z(z);
  return point;
}

absl::StatusOr<npc::WalkGrid> ToWalkGrid(const v1::GetMapResponse& map) {
  if (map.kind() != v1::MAP_KIND_GRID) return absl::InvalidArgumentError("the map is not a grid");
  return npc::WalkGrid::Create(WindowFrame(map, map.window()), map.walkable());
}

absl::StatusOr<npc::FlowField> ToFlowField(v1::GetFlowFieldResponse field,
                                           const v1::GetMapResponse& map) {
  if (field.outcome() != v1::OUTCOME_FOUND) return npc::FlowField();
  const npc::GridFrame whole = WholeFrame(map);
  std::vector<npc::FlowField::Link> links;
  for (const v1::FlowLink& link : field.links()) {
    links.push_back({whole.Center(link.from().x(), link.from().y()),
                     whole.Center(link.to().x(), link.to().y()), link.id()});
  }
  return npc::FlowField::Create(WindowFrame(map, field.window()),
                                std::move(*field.mutable_directions()), std::move(links));
}

Projection Projection::ForGrid(const v1::GetMapResponse& map) {
  const npc::GridFrame frame = WholeFrame(map);
  const npc::Vec2 shift = map.world_units() ? npc::Vec2{} : npc::Vec2{0.5F, 0.5F};
  return {[=](npc::NpcId, End, npc::Vec2 at) {
            // A body that brushes a wall is on a cell's very edge, where the service's doubles
            // might floor the other way. Its cell's centre is beyond doubt.
            if (const auto cell = frame.CellAt(at)) at = frame.Center(*cell) - shift;
            return MakePoint(at.x, at.y);
          },
          [=](float x, float y, float) { return npc::Vec2{x, y} + shift; }};
}

Projection Projection::ForMesh(std::function<float(npc::NpcId, End, npc::Vec2)> height) {
  return {[height = std::move(height)](npc::NpcId npc, End end, npc::Vec2 at) {
            return MakePoint(at.x, height(npc, end, at), at.y);
          },
          [](float x, float, float z) { return npc::Vec2{x, z}; }};
}

npc::Path ToPath(const v1::FindPathResponse& response, const Projection& projection) {
  return PathOf(response, projection);
}

npc::Path ToPath(const v1::FleeResponse& response, const Projection& projection) {
  return PathOf(response, projection);
}

npc::Path ToPath(const v1::MoverPath& response, const Projection& projection) {
  return PathOf(response, projection);
}

}  // namespace jerboa
