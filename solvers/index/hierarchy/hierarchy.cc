#include "solvers/index/hierarchy/hierarchy.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "solvers/index/hierarchy/contraction.h"

namespace jerboa {

class Hierarchy::Builder {
 public:
  explicit Builder(Hierarchy& made) : made_(made) {}

  Effort effort;  // A supervisor may read it at any checkpoint.

  static absl::Status TooTangled() {
    return absl::ResourceExhaustedError("the map is too tangled for an index");
  }

  absl::Status Build(PlainNetwork network) {
    const size_t nodes = network.arcs.size();
    effort.bytes = 3 * network.arcs.Bytes();
    JERBOA_RETURN_IF_ERROR(ChooseScale(network));
    const Dissection dissection = Dissect(NeighboursIn(network), network.positions);
    JERBOA_RETURN_IF_ERROR(NoteRanks(dissection));
    const RankedArcs plain = Rank(network);
    network = {};
    effort.bytes = plain[0].Bytes() + plain[1].Bytes() + 32 * nodes;
    const RankedArcs arcs = Contract(dissection.cuts, plain, effort);
    for (size_t side = 0; side < 2; ++side) Freeze(plain[side], arcs[side], made_.sides_[side]);
    for (uint32_t rank = 0; rank < nodes; ++rank) {
      if (rank % 64 == 0) Checkpoint();
      JoinTrailsAt(rank, arcs);
    }
    made_.pairs_.shrink_to_fit();
    return absl::OkStatus();
  }

 private:
  // The finest at which the prices of any way, and of any two, add up exactly.
  absl::Status ChooseScale(const PlainNetwork& network) {
    double longest = 0;
    std::vector<double> dearest;
    for (uint32_t node = 0; node < network.arcs.size(); ++node) {
      double most = 0;
      for (const PlainNetwork::Arc& arc : network.arcs[node]) most = std::max(most, arc.cost);
      longest += most;
      if (most > 0) dearest.push_back(most);
    }
    if (dearest.empty()) return absl::OkStatus();
    const auto middle = dearest.begin() + std::ssize(dearest) / 2;
    std::ranges::nth_element(dearest, middle);
    scale_ = std::ldexp(1, 50 - std::ilogb(longest));
    if (*middle * scale_ >= 0x1p21 && longest < 1e30 && *middle > 1e-20) return absl::OkStatus();
    return absl::ResourceExhaustedError("the map's costs differ too widely for an index");
  }

  static Lists<uint32_t> NeighboursIn(const PlainNetwork& network) {
    return {network.arcs.size(), [&](auto put) {
              for (uint32_t node = 0; node < network.arcs.size(); ++node) {
                if (node % 16384 == 0) Checkpoint();
                for (const PlainNetwork::Arc& arc : network.arcs[node]) {
                  put(node, arc.to);
                  // An arc back is not looked for among very many: listing one twice is harmless.
                  const auto back = network.arcs[arc.to];
                  if (back.size() > 64 ||
                      std::ranges::find(back, node, &PlainNetwork::Arc::to) == back.end())
                    put(arc.to, node);
                }
              }
            }};
  }

  absl::Status NoteRanks(const Dissection& dissection) {
    made_.rank_of_.resize(dissection.nodes.size());
    made_.cut_of_.resize(dissection.nodes.size());
    depth_of_.resize(dissection.nodes.size());
    made_.cuts_.resize(dissection.cuts.size(), {dissection.cuts.back().first, kTop, 0});
    for (size_t cut = dissection.cuts.size() - 1; cut-- > 0;) {
      const auto [first, parent] = dissection.cuts[cut];
      uint32_t depth = parent == kTop ? 0 : made_.cuts_[parent].depth + 1;
      for (uint32_t rank = dissection.cuts[cut + 1].first; rank-- > first;) {
        made_.rank_of_[dissection.nodes[rank]] = rank;
        made_.cut_of_[rank] = cut;
        depth_of_[rank] = depth++;
      }
      made_.cuts_[cut] = {first, parent, depth - 1};
      made_.height_ = std::max(made_.height_, depth);
    }
    beyond_.assign(made_.height_, {});
    return made_.height_ <= kHighest ? absl::OkStatus() : TooTangled();
  }

  RankedArcs Rank(const PlainNetwork& network) const {
    const auto side = [&](bool out) {
      return Lists<RankedArc>(network.arcs.size(), [&](auto put) {
        for (uint32_t node = 0; node < network.arcs.size(); ++node) {
          if (node % 16384 == 0) Checkpoint();
          for (const auto& [to, via, cost] : network.arcs[node]) {
            const uint32_t lower = made_.rank_of_[out ? node : to];
            const uint32_t higher = made_.rank_of_[out ? to : node];
            if (lower < higher) put(lower, {higher, via, std::max(1.0, std::round(cost * scale_))});
          }
        }
      });
    };
    return {side(true), side(false)};
  }

  // Gives a trail only to the arcs that are the network's own.
  void Freeze(const Lists<RankedArc>& plain, const Lists<RankedArc>& arcs, Side& side) const {
    side.arcs = Lists<Arc>(arcs.size(), [&](auto put) {
      for (uint32_t rank = 0; rank < arcs.size(); ++rank) {
        if (rank % 16384 == 0) Checkpoint();
        for (const RankedArc& arc : arcs[rank])
          put(rank, {static_cast<float>(arc.price / scale_), depth_of_[arc.higher]});
      }
    });
    side.trails.resize(arcs.values().size());
    for (uint32_t rank = 0; rank < arcs.size(); ++rank) {
      if (rank % 16384 == 0) Checkpoint();
      for (const RankedArc& own : plain[rank]) {
        const auto found = std::ranges::lower_bound(arcs[rank], own.higher, {}, &RankedArc::higher);
        if (found == arcs[rank].end() || found->higher != own.higher || found->price != own.price)
          continue;
        Trail& trail = side.trails[&*found - arcs.values().data()];
        if (trail == 0) trail = own.via < 8 ? 8 + own.via : kSingle + own.via;
      }
    }
  }

  // Every other arc is as dear as some two that meet at a lower node.
  void JoinTrailsAt(uint32_t rank, const RankedArcs& arcs) {
    for (size_t side = 0; side < 2; ++side) {
      const std::span<const RankedArc> all = arcs[side].values();
      std::vector<Trail>& trails = made_.sides_[side].trails;
      const std::span<const Arc> frozen = made_.sides_[side].arcs.values();
      for (const uint32_t i : arcs[side].NumbersIn(rank))
        beyond_[frozen[i].depth] = {all[i].price, trails[i]};
      for (const uint32_t first : arcs[1 - side].NumbersIn(rank)) {
        const RankedArc& near = arcs[1 - side].values()[first];
        const Trail before = made_.sides_[1 - side].trails[first];
        for (const uint32_t i : arcs[side].NumbersIn(near.higher)) {
          const Beyond& rest = beyond_[frozen[i].depth];
          if (near.price + rest.price != all[i].price || trails[i] != 0) continue;
          trails[i] = side == 0 ? Join(before, rest.trail) : Join(rest.trail, before);
        }
      }
      for (const uint32_t i : arcs[side].NumbersIn(rank)) beyond_[frozen[i].depth] = {};
    }
  }

  Trail Join(Trail first, Trail second) {
    const int bits = std::bit_width(first) - 1;
    if (std::max(first, second) < kSingle && bits + std::bit_width(second) < 32)
      return (first ^ 1U << bits) | second << bits;
    CheckpointIfFull(made_.pairs_);
    made_.pairs_.push_back({first, second});
    return kPair + made_.pairs_.size() - 1;
  }

  // Past this, the matrices of the top cuts would take gigabytes and minutes.
  static constexpr uint32_t kHighest = 16'000;

  struct Beyond {
    double price = std::numeric_limits<double>::infinity();
    Trail trail = 0;
  };

  Hierarchy& made_;
  double scale_ = 0x1p40;
  std::vector<uint16_t> depth_of_;  // By rank.
  std::vector<Beyond> beyond_;      // By depth.
};

absl::StatusOr<Hierarchy> Hierarchy::Build(PlainNetwork network, const IndexBudget& budget) {
  Hierarchy made;
  Builder builder(made);
  uint32_t asked = 0;
  const auto keep_to_budget = [&](size_t more) {
    if (builder.effort.bytes + more > budget.max_bytes) {
      return absl::ResourceExhaustedError(
          absl::StrCat("the index needs more than the ", budget.max_bytes, " bytes left for it"));
    }
    constexpr double kMostSums = 1e11;  // About half a minute's, which leaves time for landmarks.
    if (builder.effort.sums > kMostSums) return Builder::TooTangled();
    // Small cuts pass a checkpoint every microsecond.
    const bool is_due = more == 0 || more > 16384 || ++asked % 64 == 0;
    return is_due && budget.should_stop() ? absl::CancelledError("the index build was abandoned")
                                          : absl::OkStatus();
  };
  JERBOA_RETURN_IF_ERROR(
      Supervised(keep_to_budget, [&] { return builder.Build(std::move(network)); }));
  return made;
}

void Hierarchy::Unpack(Trail trail, std::vector<uint32_t>& vias) const {
  for (; trail >= kPair; trail = pairs_[trail - kPair][1]) {
    const auto [first, second] = pairs_[trail - kPair];
    if (second >= kPair) __builtin_prefetch(&pairs_[second - kPair]);
    Unpack(first, vias);
  }
  if (trail >= kSingle) return vias.push_back(trail - kSingle);
  for (; trail > 1; trail >>= 3) vias.push_back(trail & 7);
}

size_t Hierarchy::Bytes() const {
  size_t bytes = sizeof(*this) + (rank_of_.size() + cut_of_.size()) * sizeof(uint32_t) +
                 cuts_.size() * sizeof(Cut) + pairs_.size() * sizeof(pairs_[0]);
  for (const Side& side : sides_) bytes += side.arcs.Bytes() + side.trails.size() * sizeof(Trail);
  return bytes;
}

}  // namespace jerboa
