#include "maps/formats/obj/solids.h"

#include <map>

#include "absl/container/flat_hash_map.h"
#include "base/checkpoint.h"
#include "base/lists.h"
#include "base/status_macros.h"
#include "base/union_find.h"
#include "maps/navmesh/facet.h"

namespace jerboa::navmesh {
namespace {

constexpr size_t kStepsToHash = 4;

// The three sides of each triangle in turn. Sides that run between the same two places have one
// number, and those that run back have that number with its lowest bit flipped.
struct Sides {
  std::vector<uint32_t> numbers;
  size_t count = 0;

  std::span<const uint32_t> Of(size_t triangle) const { return {&numbers[triangle * 3], 3}; }
};

absl::StatusOr<Sides> NumberSides(const Level& level, Pace& pace) {
  // Exporters repeat a vertex for each face that it shades.
  std::vector<uint32_t> places;
  absl::flat_hash_map<std::array<float, 3>, uint32_t> by_position(level.vertices.size());
  for (const Vec vertex : level.vertices) {
    places.push_back(by_position.try_emplace(TripleOf(vertex), places.size()).first->second);
    JERBOA_RETURN_IF_ERROR(pace.Spend(kStepsToHash));
  }
  by_position = {};
  Sides sides;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t> edges(2 * level.triangles.size());
  for (const Level::Triangle& triangle : level.triangles) {
    for (int k = 0; k < 3; ++k) {
      const uint32_t from = places[triangle.corners[k]];
      const uint32_t to = places[triangle.corners[(k + 1) % 3]];
      const auto edge = edges.try_emplace({std::min(from, to), std::max(from, to)}, edges.size());
      sides.numbers.push_back(2 * edge.first->second + (from < to ? 0 : 1));
    }
    JERBOA_RETURN_IF_ERROR(pace.Spend(3 * kStepsToHash));
  }
  sides.count = 2 * edges.size();
  return sides;
}

// Peels off each triangle with a side that no other runs back along, until only shells are left.
// That frees a shell of any open sheet that it shares edges with, such as the ground under it.
absl::StatusOr<std::vector<bool>> PeelOpenFaces(const Sides& sides,
                                                const Lists<uint32_t>& triangles_on, Pace& pace) {
  std::vector<bool> peeled(sides.numbers.size() / 3);
  std::vector<uint32_t> left(sides.count);
  std::vector<uint32_t> bare;
  for (uint32_t side = 0; side < sides.count; ++side) {
    left[side] = triangles_on[side].size();
    if (left[side] == 0) bare.push_back(side);
  }
  while (!bare.empty()) {
    const std::span<const uint32_t> unmatched = triangles_on[bare.back() ^ 1];
    bare.pop_back();
    for (const uint32_t triangle : unmatched) {
      if (peeled[triangle]) continue;
      peeled[triangle] = true;
      for (const uint32_t side : sides.Of(triangle)) {
        if (--left[side] == 0) bare.push_back(side);
      }
    }
    JERBOA_RETURN_IF_ERROR(pace.Spend(unmatched.size() + 1));
  }
  return peeled;
}

// What a ray straight up meets of one shell.
struct Crossings {
  float first_back = kInfinity;  // The heights of the lowest faces seen from behind and in front.
  float first_front = kInfinity;
  int depth = 0;  // Backs less fronts: above 0 from inside a solid, and below it from a room.
};

}  // namespace

absl::StatusOr<Solids> Solids::Of(const Level& level, Pace& pace) {
  constexpr size_t kBytesPerTriangle = 150;  // Mostly the table of edges, as it grows.
  Checkpoint(level.triangles.size() * kBytesPerTriangle);
  JERBOA_ASSIGN_OR_RETURN(const Sides sides, NumberSides(level, pace));
  const Lists<uint32_t> triangles_on(sides.count, [&](auto put) {
    for (uint32_t i = 0; i < sides.numbers.size(); ++i) put(sides.numbers[i], i / 3);
  });
  JERBOA_ASSIGN_OR_RETURN(const std::vector<bool> peeled, PeelOpenFaces(sides, triangles_on, pace));

  UnionFind edges(sides.count / 2);
  for (uint32_t i = 0; i < peeled.size(); ++i) {
    if (peeled[i]) continue;
    for (const uint32_t side : sides.Of(i)) edges.Join(sides.Of(i)[0] / 2, side / 2);
    JERBOA_RETURN_IF_ERROR(pace.Spend(2));
  }
  Solids solids(level);
  solids.shell_of_.resize(peeled.size());
  std::vector<uint32_t> shell_at(sides.count / 2);
  for (uint32_t i = 0; i < peeled.size(); ++i) {
    if (peeled[i]) continue;
    uint32_t& shell = shell_at[edges.Root(sides.Of(i)[0] / 2)];
    if (shell == 0) {
      shell = solids.shells_.size();
      solids.shells_.emplace_back();
    }
    solids.shell_of_[i] = shell;
    for (const Vec v : level.CornersOf(level.triangles[i])) solids.shells_[shell].bounds.Add(v);
    JERBOA_RETURN_IF_ERROR(pace.Spend(2));
  }
  // A box round the whole level is its sky, whichever way it faces.
  for (Shell& shell : solids.shells_) shell.hollow = shell.bounds == level.bounds;
  return solids;
}

std::optional<uint32_t> Solids::SolidAround(Vec point, std::span<const uint32_t> triangles) const {
  if (shells_.size() == 1) return std::nullopt;
  std::map<uint32_t, Crossings> met;
  for (const uint32_t i : triangles) {
    const auto [a, b, c] = level_->CornersOf(level_->triangles[i]);
    const double facing = Turn(a, b, c);
    // A point on an edge counts for just one of the two faces there.
    const auto within = [&](Vec from, Vec to) {
      const double turn = Turn(from, to, point);
      return (turn != 0 ? turn > 0 : TripleOf(from) < TripleOf(to)) == (facing > 0);
    };
    if (facing == 0 || !within(a, b) || !within(b, c) || !within(c, a)) continue;
    const float y = Facet::HeightOn(std::array{Facet(a, b, c)}, point);
    if (y < point.y) continue;
    Crossings& crossings = met[shell_of_[i]];
    float& first = facing > 0 ? crossings.first_back : crossings.first_front;
    first = std::min(first, y);
    crossings.depth += facing > 0 ? 1 : -1;
  }

  std::optional<uint32_t> innermost;
  float least = kInfinity;
  for (const auto& [shell, crossings] : met) {
    // Depth alone would be misled by a face that is listed twice.
    const bool inside =
        crossings.depth > 0 ? crossings.first_back <= crossings.first_front : crossings.depth < 0;
    const Vec size = shells_[shell].bounds.max - shells_[shell].bounds.min;
    if (shell == 0 || !inside || size.x * size.y * size.z >= least) continue;
    least = size.x * size.y * size.z;
    innermost = shell;
  }
  if (!innermost || shells_[*innermost].hollow) return std::nullopt;
  // A ceiling makes a room, even one whose faces do not close.
  const Crossings around = met[*innermost];
  return around.depth > 0 && around.first_back <= met[0].first_front ? innermost : std::nullopt;
}

bool Solids::Hold(Vec point, std::span<const uint32_t> triangles) const {
  return SolidAround(point, triangles).has_value();
}

void Solids::HollowOut(Vec point, std::span<const uint32_t> triangles) {
  if (const auto solid = SolidAround(point, triangles)) shells_[*solid].hollow = true;
}

}  // namespace jerboa::navmesh
