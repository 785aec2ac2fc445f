#include "maps/formats/obj/misfits.h"

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "maps/formats/obj/spans.h"
#include "maps/navmesh/facet.h"

namespace jerboa::navmesh {
namespace {

// A simplified outline stays within this many cells of the true one.
constexpr int kOutlineSlack = 2;

bool HasArea(std::span<const Vec> corners) {
  return std::ranges::any_of(corners, [&](Vec v) { return Turn(corners[0], corners[1], v) > 0; });
}

// All lengths here are in cells, from the low corner of the heightfield.
class MisfitCounter {
 public:
  MisfitCounter(const rcCompactHeightfield& open, const rcPolyMesh& mesh,
                const rcPolyMeshDetail& detail)
      : open_(open), mesh_(mesh), detail_(detail), covered_(open.spanCount) {}

  int Count() && {
    int count = CountCutOff();
    for (int p = 0; p < mesh_.npolys; ++p) count += Cover(p);
    ForEachSpan(open_, open_.borderSize, [&](SpanAt at) {
      // Recast counts distances in half cells.
      if (!covered_[at.index] && open_.dist[at.index] >= 2 * kOutlineSlack) ++count;
    });
    return count;
  }

 private:
  // A polygon's corners, or with `half` 1 its neighbours.
  std::span<const uint16_t> Row(int p, int half) const {
    return {&mesh_.polys[(2 * p + half) * mesh_.nvp], static_cast<size_t>(mesh_.nvp)};
  }

  std::vector<Vec> CornersOf(int p) const {
    std::vector<Vec> corners;
    for (const int v : Row(p, 0)) {
      if (v == RC_MESH_NULL_IDX) break;
      corners.push_back({static_cast<float>(mesh_.verts[v * 3] + open_.borderSize), 0,
                         static_cast<float>(mesh_.verts[v * 3 + 2] + open_.borderSize)});
    }
    return corners;
  }

  std::vector<Facet> FacetsOf(int p) const {
    const unsigned* part = &detail_.meshes[p * 4];
    std::vector<Facet> facets;
    for (unsigned t = part[2]; t < part[2] + part[3]; ++t) {
      const auto corner = [&](int k) {
        const Vec v =
            VecOf(&detail_.verts[(part[0] + detail_.tris[t * 4 + k]) * 3]) - VecOf(open_.bmin);
        return Vec{v.x / open_.cs, v.y / open_.ch - 1, v.z / open_.cs};
      };
      if (Turn(corner(0), corner(1), corner(2)) != 0) {
        facets.emplace_back(corner(0), corner(1), corner(2));
      }
    }
    return facets;
  }

  // The span that a mover at height `y` of a column would be taken to stand on.
  std::optional<int> SpanNear(int x, int z, float y) const {
    const auto reach = static_cast<float>(std::max(open_.walkableHeight / 2, open_.walkableClimb));
    for (const int i : SpansIn(open_, x, z)) {
      if (std::abs(static_cast<float>(open_.spans[i].y) - y) <= reach) return i;
    }
    return std::nullopt;
  }

  bool HasGroundNear(int x, int z, float y, int area) const {
    for (int dz = -kOutlineSlack; dz <= kOutlineSlack; ++dz) {
      for (int dx = -kOutlineSlack; dx <= kOutlineSlack; ++dx) {
        const auto span = SpanNear(x + dx, z + dz, y);
        if (span && open_.areas[*span] == area) return true;
      }
    }
    return false;
  }

  // Marks the spans under a polygon, and counts the cells where it has none.
  int Cover(int p) {
    const std::vector<Vec> corners = CornersOf(p);
    const std::vector<Facet> facets = FacetsOf(p);
    // A ray that enters a polygon with no area may never leave it.
    if (facets.empty() || !HasArea(corners)) return 1;
    Bounds box;
    for (const Vec corner : corners) box.Add(corner);
    int count = 0;
    for (auto z = static_cast<int>(box.min.z); z < static_cast<int>(box.max.z); ++z) {
      for (auto x = static_cast<int>(box.min.x); x < static_cast<int>(box.max.x); ++x) {
        const Vec middle{static_cast<float>(x) + 0.5F, 0, static_cast<float>(z) + 0.5F};
        Vec from = corners.back();
        const auto is_within = [&](Vec to) {
          return Turn(std::exchange(from, to), to, middle) >= 0;
        };
        if (!std::ranges::all_of(corners, is_within)) continue;
        const float y = Facet::HeightOn(facets, middle);
        const auto span = SpanNear(x, z, y);
        if (span) covered_[*span] = true;
        if (span && open_.areas[*span] == mesh_.areas[p]) continue;
        if (!HasGroundNear(x, z, y, mesh_.areas[p])) ++count;
      }
    }
    return count;
  }

  int CountCutOff() const {
    UnionFind islands = IslandsOf(open_, open_.borderSize);
    std::vector<uint32_t> island_of_patch(open_.maxRegions + 1);
    ForEachSpan(open_, open_.borderSize, [&](SpanAt at) {
      const int patch = open_.spans[at.index].reg;
      if (patch <= open_.maxRegions) island_of_patch[patch] = islands.Root(at.index);
    });
    UnionFind joined(mesh_.npolys);
    for (int p = 0; p < mesh_.npolys; ++p) {
      for (const int next : Row(p, 1)) {
        if (next < std::min<int>(mesh_.npolys, RC_BORDER_REG)) joined.Join(p, next);
      }
    }
    std::map<uint32_t, uint32_t> piece_of_island;
    int count = 0;
    for (int p = 0; p < mesh_.npolys; ++p) {
      if (mesh_.regs[p] == RC_MULTIPLE_REGS) continue;
      const auto first = piece_of_island.emplace(island_of_patch[mesh_.regs[p]], joined.Root(p));
      if (first.first->second != joined.Root(p)) ++count;
    }
    return count;
  }

  const rcCompactHeightfield& open_;
  const rcPolyMesh& mesh_;
  const rcPolyMeshDetail& detail_;
  std::vector<bool> covered_;
};

}  // namespace

int CountMisfits(const rcCompactHeightfield& open, const rcPolyMesh& mesh,
                 const rcPolyMeshDetail& detail) {
  return MisfitCounter(open, mesh, detail).Count();
}

}  // namespace jerboa::navmesh
