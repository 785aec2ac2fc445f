#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "maps/navmesh/blot.h"
#include "maps/navmesh/surface.h"

namespace jerboa::navmesh {

// A surface with blots cut into it. Each polygon that a blot's edge crosses is split into convex
// pieces, which are polygons like any other: one keeps its number, and the rest are numbered after
// the surface's own. It holds only the polygons that differ, and with none it is the surface.
class CutSurface {
 public:
  CutSurface() = default;
  explicit CutSurface(const Surface& of)
      : surface_(&of),
        count_(of.polygon_count()),
        arc_count_(of.arc_count()),
        uncut_count_(count_) {}

  // Becomes the same as `below`, which must outlive it, in constant time. It keeps its memory.
  void LayOver(const CutSurface& below);

  // Passes checkpoints. Spots and arcs that were had before mean nothing afterwards. False, with
  // the blot cut in part, if that takes it past `max_bytes`.
  bool Cut(const Blot& blot, size_t max_bytes = SIZE_MAX);

  const Surface& surface() const { return *surface_; }
  bool is_cut() const { return is_cut_; }
  uint32_t polygon_count() const { return count_; }
  uint32_t arc_count() const { return arc_count_; }  // Above every Arc::id.

  // Arc::node is below this, and is never the surface's node_count().
  uint32_t node_count() const { return NodeOf(count_); }
  uint32_t NodeOf(uint32_t p) const {
    return p < uncut_count_ ? p : p - uncut_count_ + surface_->node_count() + 1;
  }

  // False only if the polygon, and all that touches it, is as on the surface.
  bool MayDiffer(uint32_t p) const {
    return is_cut_ && (p >= uncut_count_ || near_[p % near_.size()]);
  }

  // The surface's polygon that it is a piece of.
  uint32_t WholeOf(uint32_t p) const { return p < uncut_count_ ? p : Find(p)->whole; }

  // What the blots multiply its cost by; infinite if it is shut.
  float TollOn(uint32_t p) const {
    const Piece* const piece = MayDiffer(p) ? Find(p) : nullptr;
    return piece != nullptr ? piece->toll * piece->shunned : 1;
  }
  std::span<const Vec> corners(uint32_t p) const {
    const Piece* const piece = Reshaped(p);
    return piece != nullptr ? piece->corners : surface_->corners(p);
  }
  std::span<const Arc> ArcsFrom(uint32_t p) const {
    const Piece* const piece = Reshaped(p);
    return piece != nullptr ? piece->arcs : surface_->ArcsFrom(p);
  }
  float Height(uint32_t p, Vec point) const { return surface_->Height(WholeOf(p), point); }

  // The point of a polygon's ground that is nearest in plan.
  Vec Closest(uint32_t p, Vec point) const {
    const Vec closest = ClosestInPlan(p, point);
    return {closest.x, Height(p, closest), closest.z};
  }
  Vec ClosestInPlan(uint32_t p, Vec point) const;  // At any height.

  // A spot of the surface, on the piece that holds it.
  Spot Locate(Spot spot) const {
    if (MayDiffer(spot.polygon))
      ForEachPiece(spot.polygon, {spot.at, spot.at}, [&](uint32_t piece) { spot.polygon = piece; });
    return spot;
  }

  // Calls visit(polygon) once for each that meets `box`, and perhaps others.
  void ForEachNear(const Bounds& box, auto visit) const {
    const float slack = surface_->tolerance();
    const Bounds around = box.Grown({slack, slack, slack});
    surface_->grid().ForEachMeeting(around, [&](uint32_t whole) {
      if (surface_->polygon(whole).terrain == Surface::kDisabled) return;
      MayDiffer(whole) ? ForEachPiece(whole, around, visit) : visit(whole);
    });
  }

  size_t Bytes() const {
    return sizeof(*this) + bytes_ + pieces_.capacity() * sizeof(Piece) + slots_.capacity() * 9;
  }

 private:
  // All that lay to the left of the line became `piece`.
  struct Fork {
    Portal line;
    uint32_t piece;
  };

  struct Piece {
    size_t Bytes() const {
      return corners.capacity() * sizeof(Vec) + arcs.capacity() * sizeof(Arc) +
             forks.capacity() * sizeof(Fork);
    }

    uint32_t whole = 0;
    float toll = 1;
    float shunned = 1;
    std::vector<Vec> corners;  // With none, its shape and its arcs are the surface's.
    std::vector<Arc> arcs;
    std::vector<Fork> forks;  // In order. They make a tree by which a place is found.
  };

  const Piece* Find(uint32_t p) const;
  const Piece* Reshaped(uint32_t p) const {
    const Piece* const piece = MayDiffer(p) ? Find(p) : nullptr;
    return piece != nullptr && !piece->corners.empty() ? piece : nullptr;
  }
  void ForEachPiece(uint32_t whole, const Bounds& box,
                    absl::FunctionRef<void(uint32_t)> visit) const;

  bool Covers(const Blot& blot, uint32_t p) const;
  // Leaves in `p` what lies to the right of the line. False if that is nothing.
  bool Trim(uint32_t p, Vec from, Vec to);
  void ShareArcs(uint32_t p, uint32_t other, const Portal& line);
  // Each is valid until the next call of either.
  Piece& Edit(uint32_t p);
  Piece& Reshape(uint32_t p);

  const Surface* surface_ = nullptr;
  const CutSurface* below_ = nullptr;
  uint32_t count_ = 0;
  uint32_t arc_count_ = 0;
  uint32_t uncut_count_ = 0;
  bool is_cut_ = false;
  std::bitset<4096> near_;
  absl::flat_hash_map<uint32_t, uint32_t> slots_;  // In `pieces_`, of which any others are spare.
  std::vector<Piece> pieces_;
  size_t bytes_ = 0;  // Of the pieces' arrays, nearly.
};

}  // namespace jerboa::navmesh
