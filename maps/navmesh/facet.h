#pragma once

#include <span>

#include "maps/navmesh/mesh_geometry.h"

namespace jerboa::navmesh {

// A triangle of a polygon's height detail, with its divisions done ahead of time. A path over
// rolling ground asks for dozens of heights, and Detour's own look-up would double its time.
class Facet {
 public:
  // The triangle must have an area in plan.
  Facet(Vec a, Vec b, Vec c) : origin_(a), rise_b_(b.y - a.y), rise_c_(c.y - a.y) {
    const auto scale = static_cast<float>(1 / Turn(a, b, c));
    b_by_x_ = (a.z - c.z) * scale;
    b_by_z_ = (c.x - a.x) * scale;
    c_by_x_ = (b.z - a.z) * scale;
    c_by_z_ = (a.x - b.x) * scale;
  }

  // The height at `point` of the facet that it is on in plan, or else least outside of.
  static float HeightOn(std::span<const Facet> facets, Vec point) {
    float height = facets[0].origin_.y;
    const Facet* best = facets.data();
    float deepest = -kInfinity;
    for (const Facet& facet : facets) {
      const float x = point.x - facet.origin_.x;
      const float z = point.z - facet.origin_.z;
      const float b = x * facet.b_by_x_ + z * facet.b_by_z_;
      const float c = x * facet.c_by_x_ + z * facet.c_by_z_;
      const float depth = std::min(std::min(b, c), 1 - b - c);
      const float here = facet.origin_.y + b * facet.rise_b_ + c * facet.rise_c_;
      height = depth > deepest ? here : height;
      best = depth > deepest ? &facet : best;
      deepest = std::max(deepest, depth);
    }
    // A sliver's plane is steep, and must not be followed far beyond it.
    return std::clamp(height, best->origin_.y + std::min({0.0F, best->rise_b_, best->rise_c_}),
                      best->origin_.y + std::max({0.0F, best->rise_b_, best->rise_c_}));
  }

  // The same for four points at once, with the same results.
  using Four [[gnu::vector_size(16)]] = float;
  static void HeightsOn(std::span<const Facet> facets, const Four& xs, const Four& zs,
                        Four& heights) {
    Four deepest = Four{} - kInfinity;
    heights = Four{} + facets[0].origin_.y;
    for (const Facet& facet : facets) {
      const Four x = xs - facet.origin_.x;
      const Four z = zs - facet.origin_.z;
      const Four b = x * facet.b_by_x_ + z * facet.b_by_z_;
      const Four c = x * facet.c_by_x_ + z * facet.c_by_z_;
      const Four a = 1 - b - c;
      Four depth = c < b ? c : b;
      depth = a < depth ? a : depth;
      const float low = facet.origin_.y + std::min(0.0F, std::min(facet.rise_b_, facet.rise_c_));
      const float high = facet.origin_.y + std::max(0.0F, std::max(facet.rise_b_, facet.rise_c_));
      Four here = facet.origin_.y + b * facet.rise_b_ + c * facet.rise_c_;
      here = here < low ? low : here;
      here = high < here ? high : here;
      heights = depth > deepest ? here : heights;
      deepest = deepest < depth ? depth : deepest;
    }
  }

 private:
  Vec origin_;
  float rise_b_;
  float rise_c_;
  // How the weights of the second and third corners grow along each axis.
  float b_by_x_;
  float b_by_z_;
  float c_by_x_;
  float c_by_z_;
};

}  // namespace jerboa::navmesh
