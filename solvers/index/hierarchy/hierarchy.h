#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/lists.h"
#include "solvers/index/hierarchy/dissection.h"
#include "solvers/search/topology.h"
#include "solvers/workspace.h"

namespace jerboa {

// Any network, with its nodes numbered from 0.
struct PlainNetwork {
  struct Arc {
    uint32_t to;
    uint32_t via;  // Below 2^30. Ways take least room where most are below 8.
    double cost;
  };

  Lists<Arc> arcs;
  std::vector<RoughPosition> positions;
};

// An exact index of any directed network: a contraction hierarchy in the order of a nested
// dissection. All that a node's arcs lead up to lies on one line of cuts, so a node there is known
// by its *depth* on that line, and a query needs no queue and no table as large as the network.
// Immutable.
//
// Arcs hold floats, so a path is the cheapest to about one part in ten million. The order follows
// the map's shape alone, which builds quickly; one that follows the costs answers sooner where few
// ways tie. A query's time goes on relaxing the arcs along the line, and stalling nodes costs more
// than it saves.
//
// The build needs about 512 bytes a free cell at its peak, and is given up past 16,000 places on
// one line of cuts, or about half a minute's work. A grid then gets landmarks for A*: 8 at 64 bytes
// a free cell, or above 256 MiB 4 or 2.
class Hierarchy {
 public:
  static constexpr uint32_t kTop = Dissection::kTop;

  // To a higher node, or from it.
  struct [[gnu::packed, gnu::aligned(2)]] Arc {
    float cost;
    uint16_t depth;
  };

  struct Cut {
    uint32_t first;  // Its ranks run from here to the next cut's first.
    uint32_t parent;
    uint32_t depth;  // Of its first rank. Each later one is one less deep.
  };

  // RESOURCE_EXHAUSTED or CANCELLED by the budget, which also bounds what the build holds.
  static absl::StatusOr<Hierarchy> Build(PlainNetwork network, const IndexBudget& budget);

  uint32_t size() const { return rank_of_.size(); }
  uint32_t height() const { return height_; }  // No depth is as great.
  uint32_t RankOf(uint32_t node) const { return rank_of_[node]; }
  uint32_t CutOf(uint32_t rank) const { return cut_of_[rank]; }
  const Cut& cut(uint32_t number) const { return cuts_[number]; }

  // The deepest first.
  std::span<const Arc> ArcsOf(uint32_t rank, Heading heading) const {
    return SideFor(heading).arcs[rank];
  }

  // Appends the `via` of each arc of the network that one of ArcsOf stands for, as they are taken.
  void Unpack(const Arc& arc, Heading heading, std::vector<uint32_t>& vias) const {
    const Side& side = SideFor(heading);
    Unpack(side.trails[&arc - side.arcs.values().data()], vias);
  }

  size_t Bytes() const;

  static void Fields(auto& self, auto& archive) {
    archive(self.height_, self.rank_of_, self.cut_of_, self.cuts_, self.sides_[0], self.sides_[1],
            self.pairs_);
  }

 private:
  class Builder;

  // What an arc stands for. Below kSingle: up to ten vias of three bits, the first lowest, under a
  // bit that ends them. Below kPair: kSingle plus any one via. Else kPair plus a place in `pairs_`.
  using Trail = uint32_t;
  static constexpr Trail kSingle = 2U << 30;
  static constexpr Trail kPair = 3U << 30;

  struct Side {
    static void Fields(auto& self, auto& archive) { archive(self.arcs, self.trails); }

    Lists<Arc> arcs;  // By rank.
    std::vector<Trail> trails;
  };

  const Side& SideFor(Heading heading) const { return sides_[heading == Heading::kIn]; }
  void Unpack(Trail trail, std::vector<uint32_t>& vias) const;

  uint32_t height_ = 0;
  std::vector<uint32_t> rank_of_;
  std::vector<uint32_t> cut_of_;
  std::vector<Cut> cuts_;  // The last is only there to end the list.
  std::array<Side, 2> sides_;
  std::vector<std::array<Trail, 2>> pairs_;
};

}  // namespace jerboa
