#include "maps/navmesh/cut_surface.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/checkpoint.h"

namespace jerboa::navmesh {
namespace {

// Gives a point's distance to the right of a line.
class Ruler {
 public:
  Ruler(Vec from, Vec to) : from_(from), way_(FlatOf(from, to)) {
    way_ = way_ * (1 / std::max(Length(way_), 1e-30));
  }
  double operator()(Vec point) const { return Turn(way_, FlatOf(from_, point)); }

  // Of a segment that crosses the line.
  Vec Crossing(Vec a, Vec b) const {
    return Lerp(a, b, static_cast<float>((*this)(a) / ((*this)(a) - (*this)(b))));
  }

 private:
  Vec from_;
  Flat way_;
};

// The parts of an arc to the right of a line that ends on its polygon's rim, and to the left.
std::array<std::optional<Arc>, 2> Divide(const Arc& arc, const Portal& line, float tolerance) {
  const Ruler ruler(line.left, line.right);
  const auto [left, right] = arc.portal;
  if (std::min(ruler(left), ruler(right)) >= -tolerance / 4) return {arc, std::nullopt};
  if (std::max(ruler(left), ruler(right)) <= tolerance / 4) return {std::nullopt, arc};
  Vec at = ruler.Crossing(left, right);
  for (const Vec end : {line.left, line.right}) {
    if (PlanDistance(at, end) <= tolerance) at = {end.x, at.y, end.z};
  }
  const auto part = [&](Vec from, Vec to) {
    return Arc{{from, to}, (from + to) * 0.5F, arc.polygon, arc.node, arc.id};
  };
  if (ruler(left) > 0) return {part(left, at), part(at, right)};
  return {part(at, right), part(left, at)};
}

}  // namespace

void CutSurface::LayOver(const CutSurface& below) {
  surface_ = below.surface_;
  below_ = &below;
  count_ = below.count_;
  arc_count_ = below.arc_count_;
  uncut_count_ = below.uncut_count_;
  is_cut_ = below.is_cut_;
  near_ = below.near_;
  slots_.clear();
  bytes_ = 0;
}

const CutSurface::Piece* CutSurface::Find(uint32_t p) const {
  for (const CutSurface* layer = this; layer != nullptr; layer = layer->below_) {
    if (const auto slot = layer->slots_.find(p); slot != layer->slots_.end())
      return &layer->pieces_[slot->second];
  }
  return nullptr;
}

CutSurface::Piece& CutSurface::Edit(uint32_t p) {
  if (const auto slot = slots_.find(p); slot != slots_.end()) return pieces_[slot->second];
  const Piece* const old = Find(p);
  if (slots_.size() == pieces_.size()) pieces_.emplace_back();
  Piece& piece = pieces_[slots_.size()];
  const Piece fresh{p};
  piece = old != nullptr ? *old : fresh;
  slots_.emplace(p, slots_.size());
  near_.set(piece.whole % near_.size());
  is_cut_ = true;
  bytes_ += piece.Bytes();
  return piece;
}

CutSurface::Piece& CutSurface::Reshape(uint32_t p) {
  Piece& piece = Edit(p);
  if (!piece.corners.empty()) return piece;
  piece.corners.assign(surface_->corners(p).begin(), surface_->corners(p).end());
  piece.arcs.assign(surface_->ArcsFrom(p).begin(), surface_->ArcsFrom(p).end());
  bytes_ += piece.Bytes();
  return piece;
}

void CutSurface::ForEachPiece(uint32_t whole, const Bounds& box,
                              absl::FunctionRef<void(uint32_t)> visit) const {
  const Flat half = FlatOf(box.min, box.max) * 0.5;
  for (absl::InlinedVector<uint32_t, 16> pending = {whole}; !pending.empty();) {
    const uint32_t p = pending.back();
    pending.pop_back();
    const Piece* const piece = Find(p);
    bool met = true;
    for (size_t i = 0; met && piece != nullptr && i < piece->forks.size(); ++i) {
      const Fork& fork = piece->forks[i];
      const Flat way = FlatOf(fork.line.left, fork.line.right);
      const double middle = Turn(way, FlatOf(fork.line.left, box.min) + half);
      const double spread = std::abs(way.y) * half.x + std::abs(way.x) * half.y;
      if (middle - spread <= 0) pending.push_back(fork.piece);
      met = middle + spread > 0;
    }
    if (met) visit(p);
  }
}

Vec CutSurface::ClosestInPlan(uint32_t p, Vec point) const {
  Vec closest = point;
  float best = kInfinity;
  const std::span<const Vec> ring = corners(p);
  Vec from = ring.back();
  for (const Vec to : ring) {
    if (Turn(from, to, point) <= 0) {
      const Vec on_edge = NearestOnSegment(from, to, point);
      const float gap = PlanDot(on_edge - point, on_edge - point);
      if (gap < best) {
        best = gap;
        closest = on_edge;
      }
    }
    from = to;
  }

  return closest;
}

bool CutSurface::Cut(const Blot& blot, size_t max_bytes) {
  absl::InlinedVector<uint32_t, 32> near;
  ForEachNear(blot.box, [&](uint32_t p) { near.push_back(p); });
  // A corner that is shut changes where ways bend on every storey that meets there.
  const float slack = surface_->tolerance();
  surface_->grid().ForEachMeeting(blot.box.Grown({slack, surface_->body().height, slack}),
                                  [&](uint32_t whole) { near_.set(whole % near_.size()); });
  for (size_t i = 0; i < near.size(); ++i) {
    if (i % 256 == 255) Checkpoint(bytes_ / 8);
    if (bytes_ + slots_.size() * sizeof(Piece) > max_bytes) return false;
    const uint32_t p = near[i];
    if (TollOn(p) == kInfinity || !Covers(blot, p)) continue;
    bool left = true;
    for (size_t k = 0; left && k < blot.outline.corners.size(); ++k)
      left = Trim(p, blot.outline.corners[k], blot.outline.next(k));
    if (!left) continue;
    Piece& piece = Edit(p);
    if (blot.shunned) {
      piece.shunned = std::max(piece.shunned, blot.factor);
    } else {
      piece.toll = blot.factor == kInfinity ? kInfinity : std::min(piece.toll * blot.factor, 1e6F);
    }
  }
  return true;
}

bool CutSurface::Covers(const Blot& blot, uint32_t p) const {
  Outline part = Outline(corners(p)).Within(blot.outline);
  if (part.corners.size() < 3) return false;
  Bounds extent;
  for (const Vec corner : part.corners) extent.Add(corner);
  // What only touches a polygon spares it.
  if (part.PlanArea() <= surface_->tolerance() * PlanDistance(extent.min, extent.max) / 2)
    return false;

  // Heights are those of the whole, or on a slope it would matter which blots were cut before.
  if (Reshaped(p) != nullptr) part = Outline(surface_->corners(WholeOf(p))).Within(blot.outline);
  extent = {};
  Vec middle;
  for (const Vec corner : part.corners) {
    extent.Add({corner.x, Height(p, corner), corner.z});
    middle = middle + corner * (1.0F / static_cast<float>(part.corners.size()));
  }
  extent.Add({middle.x, Height(p, middle), middle.z});
  return extent.min.y <= blot.box.max.y && extent.max.y >= blot.box.min.y;
}

bool CutSurface::Trim(uint32_t p, Vec from, Vec to) {
  // A corner this near the line is taken to be on it, so that no piece is a sliver.
  const float slack = 2 * surface_->tolerance();
  const Ruler ruler(from, to);
  const std::span<const Vec> old = corners(p);
  if (ruler(std::ranges::min(old, {}, ruler)) >= -slack) return true;
  const auto deepest = std::ranges::max_element(old, {}, ruler);
  if (ruler(*deepest) <= slack) return false;

  // From the deepest corner round to it again. Those from `first` to `last` are not to the right.
  Outline ring(old.subspan(deepest - old.begin()));
  ring.corners.insert(ring.corners.end(), old.begin(), deepest + 1);
  const auto is_off = [&](Vec corner) { return ruler(corner) <= slack; };
  const auto first = std::ranges::find_if(ring.corners, is_off);
  const auto last = std::find_if(ring.corners.rbegin(), ring.corners.rend(), is_off).base() - 1;
  const auto end_by = [&](Vec off, Vec inside) {
    return ruler(off) >= -slack ? off : ruler.Crossing(inside, off);
  };
  const Portal line{end_by(*first, first[-1]), end_by(*last, last[1])};

  const uint32_t other = count_++;
  const Piece& before = Reshape(p);
  const auto [whole, toll, shunned] = std::tuple(before.whole, before.toll, before.shunned);
  Piece& outer = Edit(other);
  std::tie(outer.whole, outer.toll, outer.shunned) = std::tuple(whole, toll, shunned);
  outer.corners.reserve(last - first + 3);
  if (line.left != *first) outer.corners.push_back(line.left);
  outer.corners.insert(outer.corners.end(), first, last + 1);
  if (line.right != *last) outer.corners.push_back(line.right);
  bytes_ += outer.Bytes() + sizeof(Fork);

  Piece& inner = Edit(p);
  inner.corners.assign(ring.corners.begin(), first);
  inner.corners.insert(inner.corners.end(), {line.left, line.right});
  inner.corners.insert(inner.corners.end(), last + 1, ring.corners.end() - 1);
  inner.forks.push_back({line, other});
  ShareArcs(p, other, line);
  return true;
}

void CutSurface::ShareArcs(uint32_t p, uint32_t other, const Portal& line) {
  const Vec middle = (line.left + line.right) * 0.5F;
  absl::InlinedVector<Arc, 12> inner = {{line, middle, other, NodeOf(other), arc_count_++}};
  absl::InlinedVector<Arc, 12> outer = {
      {{line.right, line.left}, middle, p, NodeOf(p), arc_count_++}};
  for (const Arc& arc : ArcsFrom(p)) {
    auto [kept, moved] = Divide(arc, line, surface_->tolerance());
    if (kept && moved) moved->id = arc_count_++;
    if (kept) inner.push_back(*kept);
    if (moved) outer.push_back(*moved);
  }
  Edit(p).arcs.assign(inner.begin(), inner.end());
  Edit(other).arcs.assign(outer.begin(), outer.end());
  bytes_ += (outer.size() + 2) * sizeof(Arc);
  for (const Arc& moved : std::span(outer).subspan(1)) {
    std::vector<Arc>& arcs = Reshape(moved.polygon).arcs;
    for (size_t i = 0, count = arcs.size(); i < count; ++i) {
      if (arcs[i].polygon != p) continue;
      auto [kept, turned] = Divide(arcs[i], line, surface_->tolerance());
      if (!turned) continue;
      turned->polygon = other;
      turned->node = NodeOf(other);
      if (kept) turned->id = arc_count_++;
      arcs[i] = *turned;
      if (kept) arcs.push_back(*kept);
    }
  }
}

}  // namespace jerboa::navmesh
