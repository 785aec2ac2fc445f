#include "solvers/surface/mesh/mesh_index.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/status_macros.h"
#include "solvers/index/label_draft.h"
#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/lantern.h"
#include "solvers/surface/mesh/mesh_queries.h"

namespace jerboa::navmesh {
namespace {

constexpr int kNodeBits = RouteIndex::kHubBits;
constexpr uint32_t kBearings = 1U << (32 - kNodeBits);
constexpr uint32_t kOwn = kBearings - 1;

// Rises with the angle between a way and the wall that it leaves by, to below half of kBearings.
uint32_t BearingFromWall(const Corner& corner, Flat way) {
  const bool right = corner.TurnsRight(way);
  const double along = Dot(way, right ? corner.right_wall : corner.left_wall);
  const double aside =
      std::max(right ? Turn(way, corner.right_wall) : Turn(corner.left_wall, way), 0.0);
  const double share = aside / std::max(aside + std::abs(along), 1e-30);
  return static_cast<uint32_t>((along >= 0 ? share : 2 - share) * (kBearings / 4.0 - 4));
}

// Orders the ways out of a corner: from its right wall outwards, and then in to its left wall.
uint32_t BearingOf(const Corner& corner, Flat way, uint32_t leeway = 0) {
  if (corner.is_free()) return kBearings / 2 - 1;
  const uint32_t bearing = std::min(BearingFromWall(corner, way) + leeway, kBearings / 2 - 1);
  return corner.TurnsRight(way) ? bearing : kBearings - 1 - bearing;
}

absl::Status TooIntricateAMesh() {
  return absl::ResourceExhaustedError("the mesh has too many corners for an index");
}

}  // namespace

class MeshIndexBuilder {
 public:
  MeshIndexBuilder(Scene& bare, const MeshCorners& corners, const IndexBudget& budget)
      : scene_(bare), corners_(corners), budget_(budget) {}

  absl::StatusOr<MeshIndex> Build() && {
    JERBOA_RETURN_IF_ERROR(ListLinkEnds());
    JERBOA_RETURN_IF_ERROR(JoinNodesInSight());
    const PricedGraph graph = MakeGraph();
    LabelDraft draft(graph, budget_);
    for (auto& each : towards_) each.resize(size());
    draft.on_labelled = [&](std::span<const LabelDraft::TreeNode> tree, Heading heading) {
      for (const auto& node : tree)
        towards_[!graph.two_way() && heading == Heading::kIn][node.corner].push_back(
            tree[node.parent].corner);
    };
    AddAllHubs(draft);
    if (!draft.WithinBudget(draft.entries() * (sizeof(MeshIndex::Entry) + 3 * sizeof(uint32_t)) +
                            sights_.size() * 3 * sizeof(Sighting)))
      return draft.status();
    if (draft.entries() + 2 * size() > std::numeric_limits<uint32_t>::max())
      return TooIntricateAMesh();
    JERBOA_RETURN_IF_ERROR(Freeze(draft, Heading::kOut, index_.out_));
    index_.two_way_ = graph.two_way();
    index_.polygon_count_ = scene_.surface.polygon_count();
    if (!graph.two_way()) JERBOA_RETURN_IF_ERROR(Freeze(draft, Heading::kIn, index_.in_));
    return std::move(index_);
  }

  // As the seer of a lantern at `root_`. An edge is kept from its lower end, but one between a
  // corner and a link's end from the latter.
  void SeeCorner(uint32_t number, const Corner& /*corner*/, Flat /*way*/, double /*length*/,
                 uint32_t /*cone*/) {
    if (number > root_ || root_ >= corners_.size()) seen_.push_back(number);
  }
  void SeePolygon(uint32_t number) {
    const Cone& cone = lantern_.cones()[number];
    const std::span<const Spot> ends = link_ends_;
    for (const Spot& end : std::ranges::equal_range(ends, cone.polygon, {}, &Spot::polygon)) {
      const uint32_t node = corners_.size() + (&end - ends.data());
      if (root_ >= corners_.size() && node > root_ && lantern_.Sees(cone, end.at))
        seen_.push_back(node);
    }
  }

 private:
  struct Edge {
    uint32_t from;
    uint32_t to;
    uint32_t price;
  };

  // A Glimpse, before there are labels.
  struct Sighting {
    uint32_t polygon;
    uint32_t angle;
    uint32_t width;
    uint32_t node;
    uint32_t bearing;  // The farthest from the wall that a way from there may go on.
  };

  uint32_t size() const { return corners_.size() + link_ends_.size(); }
  Corner NodeAt(uint32_t node) const {
    return node < corners_.size() ? corners_[node] : Corner{link_ends_[node - corners_.size()]};
  }
  uint32_t PriceOf(double length) const { return std::max(index_.PriceOf(length), 1U); }
  double LengthOf(const Hop& hop) const {
    return scene_.mover.CostOf(hop) / scene_.mover.lowest_rate;
  }

  // Also sets the prices, so that the longest likely way comes to 2^30.
  absl::Status ListLinkEnds() {
    const Bounds& all = scene_.surface.bounds();
    double longest = 24 * PlanDistance(all.min, all.max) + 1;
    std::vector<Spot>& ends = link_ends_;
    for (const Hop& hop : scene_.surface.hops()) {
      if (!scene_.IsOpen(hop)) continue;
      ends.insert(ends.end(), {hop.from, hop.to});
      longest += LengthOf(hop);
    }
    const auto order = [](const Spot& spot) {
      return std::tuple(spot.polygon, spot.at.x, spot.at.z);
    };
    std::ranges::sort(ends, {}, order);
    ends.erase(std::ranges::unique(ends, {}, order).begin(), ends.end());
    index_.per_length_ = 0x1p30 / longest;
    if (size() >= 1U << kNodeBits) return TooIntricateAMesh();
    if (index_.per_length_ * scene_.surface.tolerance() < 1)
      return absl::ResourceExhaustedError("the mesh's links cost too much for an index");

    const auto node_at = [&](const Spot& spot) -> uint32_t {
      return corners_.size() +
             (std::ranges::lower_bound(ends, order(spot), {}, order) - ends.begin());
    };
    for (uint32_t h = 0; h < scene_.surface.hops().size(); ++h) {
      const Hop& hop = scene_.surface.hops()[h];
      if (scene_.IsOpen(hop) && node_at(hop.from) != node_at(hop.to))
        hops_.push_back({node_at(hop.from), node_at(hop.to), h});
    }
    return absl::OkStatus();
  }

  // False if the workspace has no room.
  bool LookAlong(const Corner& root, const Wedge& wedge) {
    // Prices are rounded, so a label's way may set out a little off the very shortest.
    constexpr uint32_t kLeeway = 4;
    std::vector<Cone>& cones = lantern_.cones();
    cones.clear();
    lantern_.Radiate(root.spot, wedge, *this);
    const auto first = std::ssize(sights_);
    const auto from_wall = [](uint32_t bearing) {
      return std::min(bearing, kBearings - 1 - bearing);
    };
    for (uint32_t i = 0; i < cones.size(); ++i) {
      if (i == Lantern::MostCones(scene_)) return false;
      if (cones[i].arc != nullptr) lantern_.Advance(i, *this);
      const Wedge& sides = cones[i].arc != nullptr ? cones[i].sides : wedge;
      const uint32_t angle = sides.is_whole() ? 0 : AngleOf(sides.left);
      sights_.push_back(
          {cones[i].polygon, angle, sides.is_whole() ? ~0U : AngleOf(sides.right) - angle, root_,
           std::ranges::max(BearingOf(root, sides.left * -1, kLeeway),
                            BearingOf(root, sides.right * -1, kLeeway), {}, from_wall)});
    }
    // Cones that have come side by side into one polygon are one.
    constexpr uint32_t kHair = 1 << 11;
    const uint32_t origin = wedge.is_whole() ? 0 : AngleOf(wedge.left);
    std::ranges::sort(sights_.begin() + first, sights_.end(), {}, [&](const Sighting& each) {
      return std::pair(each.polygon, each.angle - origin);
    });
    auto last = sights_.begin() + first;
    for (auto next = last + 1; next != sights_.end(); ++next) {
      const uint64_t apart = next->angle - last->angle;
      if (next->polygon != last->polygon || apart > uint64_t{last->width} + kHair) {
        *++last = *next;
        continue;
      }
      last->width = std::clamp<uint64_t>(apart + next->width, last->width, ~0U);
      last->bearing = std::ranges::max(last->bearing, next->bearing, {}, from_wall);
    }
    sights_.erase(last + 1, sights_.end());
    return true;
  }

  absl::Status JoinNodesInSight() {
    for (root_ = 0; root_ < size(); ++root_) {
      if (root_ % 16 == 0 && budget_.should_stop())
        return absl::CancelledError("the index build was abandoned");
      if (walks_.size() * 6 * sizeof(Edge) + sights_.size() * 3 * sizeof(Sighting) >
          budget_.max_bytes)
        return TooIntricateAMesh();
      const Corner root = NodeAt(root_);
      seen_.clear();
      // The widest shadows are those of the ways that come along its walls.
      if (!LookAlong(root, root.ShadowOf(root.left_wall * -1)) ||
          (!root.is_free() && !LookAlong(root, root.ShadowOf(root.right_wall * -1))))
        return TooIntricateAMesh();
      std::ranges::sort(seen_);
      seen_.erase(std::ranges::unique(seen_).begin(), seen_.end());
      for (const uint32_t other : seen_)
        walks_.push_back(
            {root_, other, PriceOf(Length(FlatOf(root.spot.at, NodeAt(other).spot.at)))});
    }
    return absl::OkStatus();
  }

  PricedGraph MakeGraph() {
    // Of the edges from one node to another, only the cheapest is kept.
    const auto edge_of = [&](const auto& hop) {
      return std::tuple(hop[0], hop[1], PriceOf(LengthOf(scene_.surface.hops()[hop[2]])));
    };
    auto& hops = hops_;
    std::ranges::sort(hops, {}, [&](const auto& hop) { return std::pair(edge_of(hop), hop[2]); });
    hops.erase(
        std::ranges::unique(hops, {}, [](const auto& hop) { return std::pair(hop[0], hop[1]); })
            .begin(),
        hops.end());
    std::erase_if(hops, [&](const auto& hop) {
      const auto walks = std::ranges::equal_range(
          walks_, std::pair(std::min(hop[0], hop[1]), std::max(hop[0], hop[1])), {},
          [](const Edge& edge) { return std::pair(edge.from, edge.to); });
      return !walks.empty() && walks[0].price <= std::get<2>(edge_of(hop));
    });
    const auto edges = [&](Heading heading) {
      return Lists<PricedGraph::Edge>(size(), [&](auto put) {
        for (const auto& [from, to, price] : walks_) {
          put(from, {to, price});
          put(to, {from, price});
        }
        for (const auto& hop : hops) {
          const auto [from, to, price] = edge_of(hop);
          heading == Heading::kOut ? put(from, {to, price}) : put(to, {from, price});
        }
      });
    };
    const bool two_way = std::ranges::all_of(hops, [&](const auto& hop) {
      return std::ranges::binary_search(hops, std::tuple(hop[1], hop[0], std::get<2>(edge_of(hop))),
                                        {}, edge_of);
    });
    PricedGraph graph(edges(Heading::kOut),
                      two_way ? Lists<PricedGraph::Edge>() : edges(Heading::kIn),
                      PriceOf(scene_.surface.body().height));
    walks_ = {};
    return graph;
  }

  absl::Status Freeze(LabelDraft& draft, Heading heading, MeshIndex::Side& side) {
    const std::vector<std::vector<uint32_t>>& towards = towards_[heading == Heading::kIn];
    firsts_.assign(1, 0);
    for (uint32_t node = 0; node < size(); ++node) {
      if (towards[node].size() >= kOwn) return TooIntricateAMesh();
      firsts_.push_back(firsts_.back() + towards[node].size() + 1);
    }
    side.heads_.resize(firsts_.size(), {0, 0, firsts_.back()});
    for (uint32_t node = 0; node < size(); ++node)
      side.heads_[node] = {NodeAt(node).spot.at.x, NodeAt(node).spot.at.z, firsts_[node]};
    side.entries_.resize(firsts_.back());
    side.onward_.resize(firsts_.back());
    moved_to_.assign(firsts_.back(), 0);
    for (uint32_t node = 0; node < size(); ++node) {
      if (node % 256 == 0 && !draft.WithinBudget()) return draft.status();
      SortLabel(node, draft.LabelOf(node, heading), towards[node], &side.entries_[firsts_[node]]);
    }
    for (uint32_t node = 0; node < size(); ++node) {
      if (node % 16 == 0 && !draft.WithinBudget(side.Bytes())) return draft.status();
      AddLegs(node, draft, heading, side);
      if (side.legs_.size() >= 1U << kNodeBits) return TooIntricateAMesh();
    }
    side.legs_.push_back({0, static_cast<uint32_t>(side.points_.size()), kNone});
    side.legs_.shrink_to_fit();
    side.points_.shrink_to_fit();
    side.glimpses_ = Lists<MeshIndex::Glimpse>(scene_.surface.polygon_count(), [&](auto put) {
      for (const Sighting& sight : sights_) put(sight.polygon, GlimpseOf(sight, side));
    });
    return absl::OkStatus();
  }

  // An entry's via() is its bearing.
  void SortLabel(uint32_t node, std::span<const LabelDraft::Entry> label,
                 std::span<const uint32_t> towards, MeshIndex::Entry* frozen) {
    const Corner corner = NodeAt(node);
    std::vector<std::pair<uint32_t, uint32_t>> order(label.size() - 1);
    for (uint32_t i = 0; i < order.size(); ++i)
      order[i] = {BearingOf(corner, FlatOf(corner.spot.at, NodeAt(towards[i]).spot.at)), i};
    std::ranges::sort(order);
    frozen[0] = {label.back().hub, 0};
    frozen[label.size()] = {label.back().hub | (kBearings - 1) << kNodeBits, 0};
    for (uint32_t place = 1; place <= order.size(); ++place) {
      const auto [bearing, i] = order[place - 1];
      frozen[place] = {label[i].hub | bearing << kNodeBits, label[i].distance};
      moved_to_[firsts_[node] + i] = place;
    }
  }

  void AddLegs(uint32_t node, LabelDraft& draft, Heading heading, MeshIndex::Side& side) {
    const std::vector<LabelDraft::Entry>& label = draft.LabelOf(node, heading);
    const Spot from = NodeAt(node).spot;
    const auto own = static_cast<uint32_t>(side.legs_.size());
    side.legs_.push_back({0, static_cast<uint32_t>(side.points_.size()), kNone});
    side.points_.push_back(from.at);
    side.onward_[firsts_[node]] = side.onward_[firsts_[node + 1] - 1] = own | kOwn << kNodeBits;
    for (uint32_t i = 0; i + 1 < label.size(); ++i) {
      const uint32_t next = towards_[heading == Heading::kIn][node][i];
      const auto known = std::ranges::find(side.legs_.begin() + own + 1, side.legs_.end(),
                                           firsts_[next], &MeshIndex::Side::Leg::next_label);
      const auto leg = static_cast<uint32_t>(known - side.legs_.begin());
      if (leg == side.legs_.size())
        AddLeg(from, next,
               heading == Heading::kOut ? HopBetween(node, next) : HopBetween(next, node), side);
      const std::vector<LabelDraft::Entry>& other = draft.LabelOf(next, heading);
      const auto same = std::ranges::lower_bound(other, label[i].hub, {}, &LabelDraft::Entry::hub) -
                        other.begin();
      side.onward_[firsts_[node] + moved_to_[firsts_[node] + i]] =
          leg | uint32_t{moved_to_[firsts_[next] + same]} << kNodeBits;
    }
  }

  void AddLeg(Spot from, uint32_t next, uint32_t hop, MeshIndex::Side& side) {
    side.legs_.push_back({firsts_[next], static_cast<uint32_t>(side.points_.size()), hop});
    const Vec to = NodeAt(next).spot.at;
    StringPuller puller(scene_, from.at);
    if (hop == kNone && WalkCorridor(scene_, from, to)) {
      puller.Follow(from, scene_.scratch.corridor, to);
      puller.Thin(true);
    }
    const std::vector<Step>& steps = scene_.scratch.steps;
    for (size_t i = 0; i == 0 || i + 1 < steps.size(); ++i) side.points_.push_back(steps[i].at);
  }

  uint32_t HopBetween(uint32_t from, uint32_t to) const {
    const auto hop = std::ranges::lower_bound(hops_, std::array{from, to, 0U});
    return hop != hops_.end() && (*hop)[0] == from && (*hop)[1] == to ? (*hop)[2] : kNone;
  }

  MeshIndex::Glimpse GlimpseOf(const Sighting& sight, const MeshIndex::Side& side) const {
    const auto label =
        std::span(side.entries_)
            .subspan(firsts_[sight.node], firsts_[sight.node + 1] - firsts_[sight.node]);
    const auto part =
        sight.bearing < kBearings / 2
            ? std::span(label.begin(),
                        std::ranges::upper_bound(label, sight.bearing, {}, &MeshIndex::Entry::via))
            : std::span(std::ranges::lower_bound(label, sight.bearing, {}, &MeshIndex::Entry::via),
                        label.end());
    return {sight.angle, std::min(sight.width / 2 + 1, ~0U >> 1),
            sight.bearing >= kBearings / 2 ? 1U : 0U, static_cast<uint32_t>(part.size()),
            sight.node};
  }

  Scene& scene_;
  const MeshCorners& corners_;
  const IndexBudget& budget_;
  Lantern lantern_{scene_, corners_};
  MeshIndex index_;
  std::vector<Spot> link_ends_;                // The nodes after the corners. Sorted by polygon.
  std::vector<std::array<uint32_t, 3>> hops_;  // From, to and its number. Sorted.
  std::vector<Sighting> sights_;
  std::vector<uint32_t> firsts_;    // Of each node's label, in the side that is being frozen.
  std::vector<uint16_t> moved_to_;  // There, for each entry of the draft's: its place in the label.
  uint32_t root_ = 0;
  std::vector<uint32_t> seen_;
  std::vector<Edge> walks_;  // Sorted. Each goes both ways.
  // For each entry of the draft's labels, out and in: the next node on the way to its hub.
  std::array<std::vector<std::vector<uint32_t>>, 2> towards_;
};

absl::StatusOr<MeshIndex> MeshIndex::Build(Scene& bare, const MeshCorners& corners,
                                           const IndexBudget& budget) {
  return MeshIndexBuilder(bare, corners, budget).Build();
}

void MeshIndex::Side::AppendWayToHub(const Entry& entry, float rate,
                                     std::vector<Step>& steps) const {
  uint32_t hop = kNone;
  for (uint32_t onward = onward_[&entry - entries_.data()];;) {
    const Leg* const leg = &legs_[onward % (1U << kNodeBits)];
    for (uint32_t i = leg[0].first_point; i < leg[1].first_point; ++i)
      steps.push_back({points_[i], rate, std::exchange(hop, kNone), true});
    if (onward >> kNodeBits == kOwn) return;
    hop = leg->hop;
    onward = onward_[leg->next_label + (onward >> kNodeBits)];
  }
}

size_t MeshIndex::Side::Bytes() const {
  return glimpses_.Bytes() + heads_.size() * sizeof(Head) +
         entries_.size() * (sizeof(Entry) + sizeof(uint32_t)) + legs_.size() * sizeof(Leg) +
         points_.size() * sizeof(Vec);
}

}  // namespace jerboa::navmesh
