#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "solvers/index/route_index.h"
#include "solvers/surface/mesh/corners.h"
#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

// The shortest ways in plan on a bare mesh, as if all ground cost the mover's least. Its nodes are
// the corners and the ends of links, joined where they see each other. Each has a hub label, and
// each polygon a list of the nodes that can be seen from it. Immutable.
class MeshIndex {
 public:
  using Entry = RouteIndex::Entry;

  // A node, as seen from a part of one polygon.
  struct Glimpse {
    uint32_t angle;       // The part lies from here, as the node sees it,
    uint32_t width : 31;  // to twice this much farther round.
    // A shortest way from there can go on by only so many entries of its label, at one end.
    uint32_t at_back : 1;
    uint32_t count : 32 - RouteIndex::kHubBits;
    uint32_t node : RouteIndex::kHubBits;
  };

  // The labels of one heading.
  class Side {
   public:
    std::span<const Glimpse> GlimpsesFrom(uint32_t polygon) const { return glimpses_[polygon]; }
    Vec PlaceOf(const Glimpse& glimpse) const {
      return {heads_[glimpse.node].x, 0, heads_[glimpse.node].z};
    }
    std::span<const Entry> LabelOf(const Glimpse& glimpse) const {
      const uint32_t skipped = glimpse.at_back * glimpse.count;
      return {entries_.data() + heads_[glimpse.node + glimpse.at_back].first - skipped,
              glimpse.count};
    }

    // Appends a step at the node whose label has `entry`, and those from there to its hub. A step's
    // `hop` is the one between it and the step before, whichever way that leads.
    void AppendWayToHub(const Entry& entry, float rate, std::vector<Step>& steps) const;

    size_t Bytes() const;
    static void Fields(auto& self, auto& archive) {
      archive(self.glimpses_, self.heads_, self.entries_, self.onward_, self.legs_, self.points_);
    }

   private:
    friend class MeshIndex;
    friend class MeshIndexBuilder;

    // An edge. Its points leave out its far end, and end where the next leg's begin.
    struct Leg {
      uint32_t next_label;
      uint32_t first_point;
      uint32_t hop;
    };

    struct Head {
      float x;
      float z;
      uint32_t first;
    };

    Lists<Glimpse> glimpses_;
    std::vector<Head> heads_;  // By node, and a spare.
    // A label is sorted by how near each wall the way to each hub sets out, and begins and ends
    // with the node's own entry.
    std::vector<Entry> entries_;
    // For each entry: its first leg, and above that where the next label has the hub. For an own
    // entry, a leg of one point and kOwn.
    std::vector<uint32_t> onward_;
    std::vector<Leg> legs_;
    std::vector<Vec> points_;
  };

  // RESOURCE_EXHAUSTED or CANCELLED by the budget. The scene's `has` is null.
  static absl::StatusOr<MeshIndex> Build(Scene& bare, const MeshCorners& corners,
                                         const IndexBudget& budget);

  const Side& SideFor(Heading heading) const {
    return heading == Heading::kOut || two_way_ ? out_ : in_;
  }
  uint32_t PriceOf(double length) const {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a call.
    return static_cast<uint32_t>(length * per_length_ + 0.5);
  }

  size_t mean_label() const { return out_.entries_.size() / out_.heads_.size(); }
  uint32_t polygon_count() const { return polygon_count_; }
  size_t Bytes() const { return out_.Bytes() + in_.Bytes(); }

  static void Fields(auto& self, auto& archive) {
    archive(self.out_, self.in_, self.two_way_, self.per_length_, self.polygon_count_);
  }

 private:
  friend class MeshIndexBuilder;

  Side out_;
  Side in_;
  bool two_way_ = true;  // Then every way can be retraced at its cost, and `in_` is empty.
  double per_length_ = 1;
  uint32_t polygon_count_ = 0;
};

}  // namespace jerboa::navmesh
