#pragma once

#include <vector>

#include "solvers/surface/mesh/corners.h"
#include "solvers/surface/mesh/scene.h"

// What can be walked to in a straight line, found by following cones of lines from portal to portal
// (Bungiu, Hemmer, Hershberger, Huang and Kroller, "Efficient Computation of Visibility Polygons",
// 2014). It keeps to joined polygons, so storeys need no care.

namespace jerboa::navmesh {

// The lines from `root` that enter one polygon by one portal.
struct Cone {
  Wedge sides;
  Vec root;
  uint32_t polygon = 0;
  uint32_t behind = kNone;   // The cone that they come from.
  float estimate = 0;        // A search's own.
  const Arc* arc = nullptr;  // Null if the root is on the polygon, and sees all of it.
  uint64_t trail = 0;        // The low byte of the polygon of each of the last cones behind it.
};

struct LanternScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + cones.capacity() * sizeof(Cone) + fresh.Bytes();
  }

  std::vector<Cone> cones;
  FreshCorners fresh;
};

// A Seer has these, which are given the number of the cone that sees:
//
//   void SeePolygon(uint32_t cone);
//   void SeeCorner(uint32_t number, Corner, Flat way, double length, uint32_t cone);  // Grazed.
//
// New cones are appended to cones(). Each that has an arc is yet to be given to Advance.
class Lantern {
 public:
  // It forgets the cones of any other lantern of the workspace.
  Lantern(const Scene& scene, const MeshCorners& corners)
      : scene_(scene),
        corners_(corners),
        scratch_(scene.workspace.Get<LanternScratch>()),
        tolerance_(scene.surface.tolerance()),
        slack_squared_(tolerance_ * tolerance_ / 16) {
    scratch_.cones.clear();
    if (scene.is_reshaped()) scratch_.fresh.Clear();
  }

  // What a workspace may hold.
  static uint32_t MostCones(const Scene& scene) {
    return std::min<size_t>(scene.workspace.max_bytes() / 512, 1 << 24);
  }

  std::vector<Cone>& cones() const { return scratch_.cones; }
  const Corner& corner(uint32_t number) const {
    return number < corners_.size() ? corners_[number] : scratch_.fresh[number - corners_.size()];
  }

  bool Sees(const Cone& cone, Vec point) const {
    return cone.sides.Holds(FlatOf(cone.root, point), slack_squared_);
  }

  void Radiate(Spot root, const Wedge& wedge, auto& seer) {
    Fan fan = {root.polygon};
    for (size_t i = 0; i < fan.size(); ++i) {
      const auto own = static_cast<uint32_t>(cones().size());
      cones().push_back({{}, root.at, fan[i]});
      seer.SeePolygon(own);
      ForEachPortal(fan[i], kNone, root.at, wedge, own, seer, [&](const Arc& arc, Wedge through) {
        if (Touches(through.left, through.right, tolerance_)) return AddToFan(fan, arc.polygon);
        if (Turn(through.left, through.right) <= 0) return;
        const bool left_in = wedge.Holds(through.left);
        const bool right_in = wedge.Holds(through.right);
        if ((!left_in && !through.Holds(wedge.left)) || (!right_in && !through.Holds(wedge.right)))
          return;
        Add({left_in ? through.left : wedge.left, right_in ? through.right : wedge.right}, root.at,
            arc, own);
      });
    }
  }

  void Advance(uint32_t number, auto& seer) {
    seer.SeePolygon(number);
    const Cone cone = cones()[number];
    const auto [left, right] = cone.sides;
    ForEachPortal(cone.polygon, cones()[cone.behind].polygon, cone.root, cone.sides, number, seer,
                  [&](const Arc& arc, Wedge through) {
                    if (Turn(through.left, through.right) <= 0) return;
                    Add({Turn(left, through.left) > 0 ? through.left : left,
                         Turn(through.right, right) > 0 ? through.right : right},
                        cone.root, arc, number);
                  });
  }

 private:
  void Add(const Wedge& sides, Vec root, const Arc& arc, uint32_t behind) {
    // A thinner cone comes of rounding, and its neighbours see all that it would.
    constexpr double kThinnest = 1e-6;
    const double turn = Turn(sides.left, sides.right);
    if (turn <= 0 || (turn <= kThinnest * Dot(sides.left, sides.right))) return;
    const uint64_t trail = cones()[behind].trail << 8 | (cones()[behind].polygon & 0xFF);
    if (!Circles(arc.polygon, trail, behind))
      cones().push_back({sides, root, arc.polygon, behind, 0, &arc, trail});
  }

  // No line enters a polygon twice. Yet among polygons with no area, or along a portal, a cone can
  // seem to go round and round.
  bool Circles(uint32_t polygon, uint64_t trail, uint32_t behind) const {
    constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
    const uint64_t unlike = trail ^ kOnes * (polygon & 0xFF);
    if (((unlike - kOnes) & ~unlike & kOnes << 7) == 0) [[likely]]
      return false;
    for (int i = 0; i < 8 && behind != kNone; ++i, behind = cones()[behind].behind) {
      if (cones()[behind].polygon == polygon) return true;
    }
    return false;
  }

  // Shows the seer the corners in `wedge`, and calls pass(Arc, Wedge) for each open portal.
  void ForEachPortal(uint32_t polygon, uint32_t but, Vec root, const Wedge& wedge, uint32_t cone,
                     auto& seer, auto pass) {
    const bool changed = scene_.IsNearChange(polygon);
    for (const Arc& arc : scene_.ground.ArcsFrom(polygon)) {
      if (arc.polygon == but || !scene_.IsOpen(arc.polygon)) continue;
      const std::array ways = {FlatOf(root, arc.portal.left), FlatOf(root, arc.portal.right)};
      for (const int end : {0, 1}) {
        if ((!changed && corners_.AtEndsOf(arc)[end] == kNone) ||
            !wedge.Holds(ways[end], slack_squared_))
          continue;
        const uint32_t number = changed
                                    ? scratch_.fresh.At(scene_, polygon, arc, end, corners_.size())
                                    : corners_.AtEndsOf(arc)[end];
        if (number == kNone) continue;
        const double length = Length(ways[end]);
        if (length > tolerance_ && corner(number).IsGrazedBy(ways[end], length))
          seer.SeeCorner(number, corner(number), ways[end], length, cone);
      }
      pass(arc, Wedge{ways[0], ways[1]});
    }
  }

  const Scene& scene_;
  const MeshCorners& corners_;
  LanternScratch& scratch_;
  const double tolerance_;
  const double slack_squared_;
};

}  // namespace jerboa::navmesh
