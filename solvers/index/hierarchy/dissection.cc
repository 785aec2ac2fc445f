#include "solvers/index/hierarchy/dissection.h"

#include <algorithm>
#include <numeric>

#include "base/checkpoint.h"
#include "solvers/index/hierarchy/least_cut.h"

namespace jerboa {
namespace {

constexpr size_t kLargestLeaf = 16;
constexpr int kDeepest = 200;
constexpr size_t kFewestForFlow = 512;
constexpr double kBankShare = 0.3;  // Of the nodes: those at each end that a flow may not cut.

// Some of the nodes, numbered anew, and the arcs among them.
struct Piece {
  uint32_t size() const { return nodes.size(); }

  std::vector<uint32_t> nodes;
  Lists<uint32_t> neighbours;
};

// For each node, the steps from `start`. Lists them by that.
void CountSteps(const Piece& piece, uint32_t start, std::vector<uint32_t>& steps,
                std::vector<uint32_t>& order) {
  steps.assign(piece.size(), kNoSide);
  steps[start] = 0;
  order.assign(1, start);
  for (size_t i = 0; i < order.size(); ++i) {
    if (i % 32768 == 32767) Checkpoint();
    for (const uint32_t next : piece.neighbours[order[i]]) {
      if (steps[next] != kNoSide) continue;
      steps[next] = steps[order[i]] + 1;
      order.push_back(next);
    }
  }
}

class Dissector {
 public:
  explicit Dissector(std::span<const RoughPosition> positions) : positions_(positions) {}

  // Dissects each connected part of what lies outside the cut, and gives their top cuts.
  std::vector<uint32_t> DissectParts(Piece piece, std::vector<uint32_t> sides, int depth) {
    std::vector<Piece> parts = PartsOf(piece, sides);
    piece = {};
    sides = {};
    std::vector<uint32_t> tops;
    tops.reserve(parts.size());
    for (Piece& part : parts) tops.push_back(DissectWhole(std::move(part), depth));
    return tops;
  }

  Dissection Finish() && {
    result_.cuts.push_back({static_cast<uint32_t>(result_.nodes.size()), Dissection::kTop});
    return std::move(result_);
  }

 private:
  // Lower is better: few nodes, and halves of like size.
  static double Badness(double cut, double first, double second) {
    if (first == 0 || second == 0) return kHopeless;
    const double share = std::min(first, second) / (first + second);
    return cut / (first * second) * std::max(1.0, 0.04 / (share * share));
  }
  static double Badness(std::span<const uint32_t> sides) {
    std::array<double, 3> counts{};
    for (const uint32_t side : sides) ++counts[side];
    return Badness(counts[kInCut], counts[0], counts[1]);
  }
  static constexpr double kHopeless = 1e300;

  std::vector<Piece> PartsOf(const Piece& piece, std::span<const uint32_t> sides) {
    Checkpoint(piece.neighbours.Bytes());
    std::vector<Piece> parts;
    std::vector<uint32_t>& number = keys_;
    number.assign(piece.size(), kNoSide);
    for (uint32_t seed = 0; seed < piece.size(); ++seed) {
      if (sides[seed] == kInCut || number[seed] != kNoSide) continue;
      Piece& part = parts.emplace_back();
      number[seed] = 0;
      order_.assign(1, seed);
      for (size_t i = 0; i < order_.size(); ++i) {
        if (i % 32768 == 32767) Checkpoint();
        for (const uint32_t next : piece.neighbours[order_[i]]) {
          if (sides[next] == kInCut) continue;
          if (number[next] == kNoSide) {
            number[next] = order_.size();
            order_.push_back(next);
          }
          part.neighbours.Add(number[next]);
        }
        part.neighbours.EndList();
      }
      part.nodes.reserve(order_.size());
      for (const uint32_t node : order_) part.nodes.push_back(piece.nodes[node]);
    }
    return parts;
  }

  uint32_t DissectWhole(Piece piece, int depth) {
    std::vector<uint32_t> sides(piece.size(), kInCut);
    if (piece.size() > kLargestLeaf && depth < kDeepest) ChooseCut(piece, sides);
    std::vector<uint32_t> cut;
    for (uint32_t i = 0; i < piece.size(); ++i) {
      if (sides[i] == kInCut) cut.push_back(piece.nodes[i]);
    }
    std::ranges::sort(cut);
    const std::vector<uint32_t> children =
        cut.size() < piece.size() ? DissectParts(std::move(piece), std::move(sides), depth + 1)
                                  : std::vector<uint32_t>();
    const auto number = static_cast<uint32_t>(result_.cuts.size());
    for (const uint32_t child : children) result_.cuts[child].parent = number;
    result_.cuts.push_back({static_cast<uint32_t>(result_.nodes.size()), Dissection::kTop});
    // Like the marks of a ruler, so that a node has higher ones close by on both sides. Ways that
    // begin along the cut then need no arcs of their own.
    for (size_t stride = 1; stride <= cut.size(); stride *= 2) {
      for (size_t i = stride - 1; i < cut.size(); i += 2 * stride) result_.nodes.push_back(cut[i]);
    }
    return number;
  }

  // Lines the nodes up in a few ways: along each axis, and by their steps from one end.
  void ChooseCut(const Piece& piece, std::vector<uint32_t>& sides) {
    least_ = kHopeless;
    for (float RoughPosition::* axis : {&RoughPosition::x, &RoughPosition::y, &RoughPosition::z}) {
      const auto along = [&](uint32_t node) { return positions_[node].*axis; };
      const auto [low, high] = std::ranges::minmax(piece.nodes | std::views::transform(along));
      if (low == high) continue;
      const double scale = std::min<double>(piece.size(), 1 << 16) / (1.0 * high - low);
      keys_.resize(piece.size());
      for (uint32_t i = 0; i < piece.size(); ++i)
        keys_[i] = (1.0 * along(piece.nodes[i]) - low) * scale;
      TryKeys(piece, sides);
    }
    if (least_ < kHopeless && piece.size() < kFewestForFlow) return;
    CountSteps(piece, piece.size() - 1, keys_, order_);
    TryKeys(piece, sides);
  }

  // Each key makes a cut: the nodes that have it or more, and a neighbour with less.
  void TryKeys(const Piece& piece, std::vector<uint32_t>& sides) {
    Checkpoint();
    tallies_.assign(std::ranges::max(keys_) + 2, {});
    lowest_.resize(piece.size());
    for (uint32_t node = 0; node < piece.size(); ++node) {
      uint32_t lowest = keys_[node];
      for (const uint32_t next : piece.neighbours[node]) lowest = std::min(lowest, keys_[next]);
      ++tallies_[(lowest_[node] = lowest) + 1].joining;
      ++tallies_[keys_[node] + 1].passed;
    }
    uint32_t best = 0;
    double least = least_;
    std::array<uint32_t, 2> quarters = {0, 0};
    for (uint32_t key = 0, below = 0, met = 0; key < tallies_.size(); ++key) {
      below += tallies_[key].passed;
      met += tallies_[key].joining;
      if (below <= piece.size() * kBankShare) quarters[0] = key;
      if (below <= piece.size() * (1 - kBankShare)) quarters[1] = key;
      const double badness = Badness(met - below, below, piece.size() - met);
      if (badness < least) std::tie(least, best) = std::pair(badness, key);
    }
    const auto side_at = [&](uint32_t node, uint32_t low, uint32_t high) {
      return keys_[node] < low ? 0 : lowest_[node] < high ? kInCut : 1;
    };
    if (least < least_) {
      least_ = least;
      for (uint32_t node = 0; node < piece.size(); ++node) sides[node] = side_at(node, best, best);
    }
    if (piece.size() < kFewestForFlow) return;
    trial_.resize(piece.size());
    for (uint32_t node = 0; node < piece.size(); ++node)
      trial_[node] = side_at(node, quarters[0], quarters[1]);
    NarrowCut(piece.neighbours, trial_);
    if (const double badness = Badness(trial_); badness < least_) {
      least_ = badness;
      sides.swap(trial_);
    }
  }

  struct Tally {
    uint32_t joining = 0;
    uint32_t passed = 0;
  };

  std::span<const RoughPosition> positions_;
  Dissection result_;
  // Of the piece in hand.
  double least_ = kHopeless;
  std::vector<uint32_t> keys_;
  std::vector<uint32_t> lowest_;
  std::vector<uint32_t> order_;
  std::vector<uint32_t> trial_;
  std::vector<Tally> tallies_;
};

}  // namespace

Dissection Dissect(const Lists<uint32_t>& neighbours, std::span<const RoughPosition> positions) {
  Piece whole{std::vector<uint32_t>(neighbours.size()), neighbours};
  std::iota(whole.nodes.begin(), whole.nodes.end(), 0);
  Dissector dissector(positions);
  dissector.DissectParts(std::move(whole), std::vector<uint32_t>(neighbours.size()), 0);
  return std::move(dissector).Finish();
}

}  // namespace jerboa
