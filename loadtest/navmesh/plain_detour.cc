#include "loadtest/navmesh/plain_detour.h"

#include <bit>
#include <random>

namespace jerboa::navmesh {
namespace {

constexpr int kMostNodes = 65'535;
constexpr int kLongestCorridor = 8192;

float DrawFraction() {
  static std::mt19937 random(1);
  return static_cast<float>(random() >> 8) * 0x1p-24F;
}

}  // namespace

double PlainDetour::Answer::Length() const {
  double length = 0;
  for (size_t i = 1; i < points.size(); ++i) length += Distance(points[i - 1], points[i]);
  return length;
}

PlainDetour::PlainDetour(TileSet set)
    : set_(std::move(set)), corridor_(kLongestCorridor), points_(kLongestCorridor) {
  const auto tiles = static_cast<int>(std::bit_ceil(set_.tiles.size()));
  const dtNavMeshParams params{{set_.origin.x, set_.origin.y, set_.origin.z},
                               set_.tile_width,
                               set_.tile_depth,
                               tiles,
                               (1 << 22) / tiles};
  mesh_.init(&params);
  int polygons = 0;
  for (std::string& tile : set_.tiles) {
    dtTileRef ref = 0;
    mesh_.addTile(reinterpret_cast<unsigned char*>(tile.data()), static_cast<int>(tile.size()), 0,
                  0, &ref);
    polygons += mesh_.getTileByRef(ref)->header->polyCount;
  }
  // Enough for any search, and no more, as Detour clears a table of this size for each.
  query_.init(&mesh_, std::min(2 * polygons + 64, kMostNodes));
}

dtPolyRef PlainDetour::Locate(Vec& point) const {
  constexpr std::array<float, 3> kExtents = {2, 4, 2};
  dtPolyRef ref = 0;
  std::array<float, 3> nearest{};
  query_.findNearestPoly(TripleOf(point).data(), kExtents.data(), &filter_, &ref, nearest.data());
  point = VecOf(nearest.data());
  return ref;
}

PlainDetour::Answer PlainDetour::FindPath(Vec start, Vec goal) {
  const dtPolyRef from = Locate(start);
  const dtPolyRef to = Locate(goal);
  int polygons = 0;
  query_.findPath(from, to, TripleOf(start).data(), TripleOf(goal).data(), &filter_,
                  corridor_.data(), &polygons, kLongestCorridor);
  if (polygons == 0 || corridor_[polygons - 1] != to) return {};
  int count = 0;
  query_.findStraightPath(TripleOf(start).data(), TripleOf(goal).data(), corridor_.data(), polygons,
                          reinterpret_cast<float*>(points_.data()), nullptr, nullptr, &count,
                          kLongestCorridor);
  return {true, std::span(points_).first(count)};
}

std::optional<Vec> PlainDetour::Raycast(Vec start, Vec goal) const {
  const dtPolyRef from = Locate(start);
  dtRaycastHit hit{};
  query_.raycast(from, TripleOf(start).data(), TripleOf(goal).data(), &filter_, 0, &hit);
  if (hit.t > 1) return std::nullopt;
  return Lerp(start, goal, hit.t);
}

std::optional<Vec> PlainDetour::Nearest(Vec point) const {
  if (Locate(point) == 0) return std::nullopt;
  return point;
}

Vec PlainDetour::RandomPoint() const {
  dtPolyRef ref = 0;
  std::array<float, 3> point{};
  while (dtStatusFailed(query_.findRandomPoint(&filter_, DrawFraction, &ref, point.data()))) {
  }
  return VecOf(point.data());
}

}  // namespace jerboa::navmesh
