#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "solvers/index/route_index.h"
#include "solvers/surface/mesh/corners.h"
#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

// Hub labels over a mesh's corners and the ends of its links, joined where they see each other.
// They give the shortest ways in plan on the bare map, as if all ground cost the mover's least.
//
// A way that has come to a corner can go on only into its shadow. So a label is sorted by how near
// the wall each hub's way sets out, and a query reads one end of it. Immutable.
class MeshIndex {
 public:
  using Entry = RouteIndex::Entry;  // Its via() is that bearing.
  using Label = std::span<const Entry>;

  // RESOURCE_EXHAUSTED or CANCELLED by the budget. The scene's `has` is null.
  static absl::StatusOr<MeshIndex> Build(const Scene& bare, const MeshCorners& corners,
                                         const IndexBudget& budget);

  // The nodes are the corners, and then these.
  std::span<const Spot> link_ends() const { return link_ends_; }  // Sorted by polygon.
  uint32_t PriceOf(double length) const {
    return static_cast<uint32_t>(length * per_length_ + 0.5);
  }

  Label LabelOf(uint32_t node, Heading heading) const {
    const Side& side = SideFor(heading);
    return {side.entries.data() + side.firsts[node], side.entries.data() + side.firsts[node + 1]};
  }
  // The part that a shortest way can need, if it comes to the corner in this direction.
  static Label ShadowIn(Label label, const Corner& corner, Flat way);

  // Appends the nodes from the one whose label has `entry` to its hub.
  void AppendWayToHub(uint32_t node, Heading heading, const Entry& entry,
                      std::vector<uint32_t>& way) const;

  // The hop that is the edge between two nodes; kNone if that is walked.
  uint32_t HopBetween(uint32_t from, uint32_t to) const;

  uint32_t size() const { return out_.firsts.size() - 1; }
  size_t Bytes() const;

  static void Fields(auto& self, auto& archive) {
    archive(self.out_, self.in_, self.link_ends_, self.hops_, self.per_length_);
  }

 private:
  class Builder;

  // A label begins and ends with its node's own entry.
  struct Side {
    static void Fields(auto& self, auto& archive) {
      archive(self.firsts, self.entries, self.onward);
    }

    std::vector<uint32_t> firsts;
    std::vector<Entry> entries;
    // For each entry: the next node on the way, and above that where its label has the hub.
    std::vector<uint32_t> onward;
  };

  const Side& SideFor(Heading heading) const {
    return heading == Heading::kOut || in_.firsts.empty() ? out_ : in_;
  }

  Side out_;
  Side in_;  // Empty if every way can be retraced at its cost.
  std::vector<Spot> link_ends_;
  std::vector<std::array<uint32_t, 3>> hops_;  // From, to and its number. Sorted.
  double per_length_ = 1;
};

}  // namespace jerboa::navmesh
