#include "solvers/surface/mesh/mesh_index.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/status_macros.h"
#include "solvers/index/label_draft.h"
#include "solvers/surface/mesh/lantern.h"

namespace jerboa::navmesh {
namespace {

constexpr int kNodeBits = RouteIndex::kHubBits;
constexpr uint32_t kBearings = 1U << (32 - kNodeBits);

// Rises with the angle between a way and the wall that it leaves by, to below half of kBearings.
uint32_t BearingFromWall(const Corner& corner, Flat way) {
  const bool right = corner.TurnsRight(way);
  const double along = Dot(way, right ? corner.right_wall : corner.left_wall);
  const double aside =
      std::max(right ? Turn(way, corner.right_wall) : Turn(corner.left_wall, way), 0.0);
  const double share = aside / std::max(aside + std::abs(along), 1e-30);
  return static_cast<uint32_t>((along >= 0 ? share : 2 - share) * (kBearings / 4.0 - 4));
}

absl::Status TooIntricateAMesh() {
  return absl::ResourceExhaustedError("the mesh has too many corners for an index");
}

}  // namespace

class MeshIndex::Builder {
 public:
  Builder(const Scene& bare, const MeshCorners& corners, const IndexBudget& budget)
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
    if (!draft.WithinBudget(draft.entries() * (sizeof(Entry) + 3 * sizeof(uint32_t))))
      return draft.status();
    if (draft.entries() + 2 * size() > std::numeric_limits<uint32_t>::max())
      return TooIntricateAMesh();
    JERBOA_RETURN_IF_ERROR(Freeze(draft, Heading::kOut, index_.out_));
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
    const std::span<const Spot> ends = index_.link_ends_;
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

  uint32_t size() const { return corners_.size() + index_.link_ends_.size(); }
  Corner NodeAt(uint32_t node) const {
    return node < corners_.size() ? corners_[node]
                                  : Corner{index_.link_ends_[node - corners_.size()]};
  }
  uint32_t PriceOf(double length) const { return std::max(index_.PriceOf(length), 1U); }
  double LengthOf(const Hop& hop) const {
    return scene_.mover.CostOf(hop) / scene_.mover.lowest_rate;
  }

  // Also sets the prices, so that the longest likely way comes to 2^30.
  absl::Status ListLinkEnds() {
    const Bounds& all = scene_.surface.bounds();
    double longest = 24 * PlanDistance(all.min, all.max) + 1;
    std::vector<Spot>& ends = index_.link_ends_;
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
        index_.hops_.push_back({node_at(hop.from), node_at(hop.to), h});
    }
    return absl::OkStatus();
  }

  absl::Status JoinNodesInSight() {
    std::vector<Cone>& cones = lantern_.cones();
    for (root_ = 0; root_ < size(); ++root_) {
      if (root_ % 16 == 0 && budget_.should_stop())
        return absl::CancelledError("the index build was abandoned");
      if (walks_.size() * 6 * sizeof(Edge) > budget_.max_bytes) return TooIntricateAMesh();
      const Corner root = NodeAt(root_);
      cones.clear();
      seen_.clear();
      // The widest shadows are those of the ways that come along its walls.
      lantern_.Radiate(root.spot, root.ShadowOf(root.left_wall * -1), *this);
      if (!root.is_free()) lantern_.Radiate(root.spot, root.ShadowOf(root.right_wall * -1), *this);
      for (uint32_t i = 0; i < cones.size(); ++i) {
        if (i == Lantern::MostCones(scene_)) return TooIntricateAMesh();
        if (cones[i].arc != nullptr) lantern_.Advance(i, *this);
      }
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
    auto& hops = index_.hops_;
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

  absl::Status Freeze(LabelDraft& draft, Heading heading, Side& side) {
    const std::vector<std::vector<uint32_t>>& towards = towards_[heading == Heading::kIn];
    side.firsts.assign(1, 0);
    for (uint32_t node = 0; node < size(); ++node) {
      if (towards[node].size() >= kBearings) return TooIntricateAMesh();
      side.firsts.push_back(side.firsts.back() + towards[node].size() + 1);
    }
    side.entries.resize(side.firsts.back());
    side.onward.resize(side.firsts.back());
    std::vector<uint16_t> moved_to(side.firsts.back());  // By the draft's order.
    std::vector<std::pair<uint32_t, uint32_t>> order;
    for (uint32_t node = 0; node < size(); ++node) {
      if (node % 256 == 0 && !draft.WithinBudget()) return draft.status();
      const std::vector<LabelDraft::Entry>& label = draft.LabelOf(node, heading);
      const Corner corner = NodeAt(node);
      order.clear();
      for (uint32_t i = 0; i + 1 < label.size(); ++i) {
        const Flat way = FlatOf(corner.spot.at, NodeAt(towards[node][i]).spot.at);
        const uint32_t bearing = corner.is_free() ? 0 : BearingFromWall(corner, way);
        order.emplace_back(corner.TurnsRight(way) ? bearing : kBearings - 1 - bearing, i);
      }
      std::ranges::sort(order);
      Entry* const frozen = &side.entries[side.firsts[node]];
      frozen[0] = {label.back().hub, 0};
      frozen[label.size()] = {label.back().hub | (kBearings - 1) << kNodeBits, 0};
      for (uint32_t place = 1; place <= order.size(); ++place) {
        const auto [bearing, i] = order[place - 1];
        frozen[place] = {label[i].hub | bearing << kNodeBits, label[i].distance};
        moved_to[side.firsts[node] + i] = place;
      }
    }
    for (uint32_t node = 0; node < size(); ++node) {
      if (node % 256 == 0 && !draft.WithinBudget()) return draft.status();
      const std::vector<LabelDraft::Entry>& label = draft.LabelOf(node, heading);
      for (uint32_t i = 0; i + 1 < label.size(); ++i) {
        const uint32_t next = towards[node][i];
        const std::vector<LabelDraft::Entry>& other = draft.LabelOf(next, heading);
        const auto same =
            std::ranges::lower_bound(other, label[i].hub, {}, &LabelDraft::Entry::hub) -
            other.begin();
        side.onward[side.firsts[node] + moved_to[side.firsts[node] + i]] =
            next | uint32_t{moved_to[side.firsts[next] + same]} << kNodeBits;
      }
    }
    return absl::OkStatus();
  }

  const Scene& scene_;
  const MeshCorners& corners_;
  const IndexBudget& budget_;
  Lantern lantern_{scene_, corners_};
  MeshIndex index_;
  uint32_t root_ = 0;
  std::vector<uint32_t> seen_;
  std::vector<Edge> walks_;  // Sorted. Each goes both ways.
  // For each entry of the draft's labels, out and in: the next node on the way to its hub.
  std::array<std::vector<std::vector<uint32_t>>, 2> towards_;
};

absl::StatusOr<MeshIndex> MeshIndex::Build(const Scene& bare, const MeshCorners& corners,
                                           const IndexBudget& budget) {
  return Builder(bare, corners, budget).Build();
}

MeshIndex::Label MeshIndex::ShadowIn(Label label, const Corner& corner, Flat way) {
  // Prices are rounded, so a label's way may set out a little off the very shortest.
  constexpr uint32_t kLeeway = 6;
  if (corner.is_free()) return label;
  const uint32_t most = std::min(BearingFromWall(corner, way) + kLeeway, kBearings / 2 - 1);
  size_t count = 1;
  if (corner.TurnsRight(way)) {
    while (label[count].via() <= most) ++count;
    return label.first(count);
  }
  while (label[label.size() - 1 - count].via() >= kBearings - 1 - most) ++count;
  return label.last(count);
}

void MeshIndex::AppendWayToHub(uint32_t node, Heading heading, const Entry& entry,
                               std::vector<uint32_t>& way) const {
  const Side& side = SideFor(heading);
  way.push_back(node);
  for (size_t at = &entry - side.entries.data();
       at != side.firsts[node] && at + 1 != side.firsts[node + 1];) {
    node = side.onward[at] & ((1U << kNodeBits) - 1);
    at = side.firsts[node] + (side.onward[at] >> kNodeBits);
    way.push_back(node);
  }
}

uint32_t MeshIndex::HopBetween(uint32_t from, uint32_t to) const {
  const auto hop = std::ranges::lower_bound(hops_, std::array{from, to, 0U});
  return hop != hops_.end() && (*hop)[0] == from && (*hop)[1] == to ? (*hop)[2] : kNone;
}

size_t MeshIndex::Bytes() const {
  return (out_.entries.size() + in_.entries.size()) * (sizeof(Entry) + sizeof(uint32_t)) +
         (out_.firsts.size() + in_.firsts.size()) * sizeof(uint32_t) +
         link_ends_.size() * sizeof(Spot) + hops_.size() * sizeof(hops_[0]);
}

}  // namespace jerboa::navmesh
