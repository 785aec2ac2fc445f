#include "solvers/index/hierarchy/contraction.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

#include "base/checkpoint.h"
#include "base/cpu.h"

namespace jerboa {
namespace {

constexpr double kApart = std::numeric_limits<double>::infinity();

// row = min(row, offset + other).
inline void LowerRow(double* __restrict row, const double* __restrict other, double offset,
                     size_t count) {
  for (size_t i = 0; i < count; ++i) row[i] = std::min(row[i], offset + other[i]);
}

// Prices between some nodes, row by row.
struct Square {
  Square(std::vector<uint32_t> sorted_ranks, Effort& counted)
      : ranks(std::move(sorted_ranks)), effort(counted) {
    Checkpoint(size() * size() * sizeof(double));
    prices.assign(size() * size(), kApart);
    effort.bytes += prices.size() * sizeof(double);
  }
  Square(Square&&) = default;
  ~Square() { effort.bytes -= prices.size() * sizeof(double); }

  size_t size() const { return ranks.size(); }
  double* operator[](size_t row) { return &prices[row * size()]; }
  const double* operator[](size_t row) const { return &prices[row * size()]; }

  std::vector<uint32_t> ranks;
  std::vector<double> prices;
  Effort& effort;
};

// A cut's *front* is its own nodes, and then the higher ones that it or any under it has arcs to.
class Contractor {
 public:
  Contractor(const std::vector<Dissection::Cut>& cuts, const RankedArcs& arcs, Effort& effort)
      : effort_(effort),
        cuts_(cuts),
        arcs_(arcs),
        children_(cuts.size(),
                  [&](auto put) {
                    for (uint32_t cut = 0; cut + 1 < cuts.size(); ++cut)
                      put(std::min<size_t>(cuts[cut].parent, cuts.size() - 1), cut);
                  }),
        fronts_(cuts.size()),
        position_(cuts.back().first) {}

  RankedArcs Run() {
    for (const uint32_t top : children_[cuts_.size() - 1] | std::views::reverse) {
      Climb(top);
      Descend(top, Square({}, effort_));
    }
    RankedArcs result;
    const uint32_t last = cuts_.back().first - 1;
    for (size_t side = 0; side < 2; ++side) {
      const Lists<RankedArc> falling = std::move(kept_[side]);
      result[side] = Lists<RankedArc>(falling.size(), [&](auto put) {
        for (uint32_t rank = 0; rank < falling.size(); ++rank) {
          if (rank % 65536 == 0) Checkpoint();
          for (const RankedArc& arc : falling[last - rank]) put(rank, arc);
        }
      });
    }
    return result;
  }

 private:
  // For each own node of a front, its prices to the later ones and then from them, by lower nodes.
  struct Front {
    std::vector<uint32_t> ranks;
    std::vector<double> prices;
  };

  size_t OwnOf(uint32_t cut) const { return cuts_[cut + 1].first - cuts_[cut].first; }

  void NotePositions(const Square& square) {
    for (uint32_t i = 0; i < square.size(); ++i) position_[square.ranks[i]] = i;
  }

  // The front's prices by way of its own nodes and those under them.
  Square Climb(uint32_t cut) {
    const size_t own = OwnOf(cut);
    Square square = Assemble(cut);
    const size_t size = square.size();
    Front& front = fronts_[cut];
    effort_.sums += 1.0 * (own + 4) * size * size;
    Checkpoint(own * (2 * size - own) * sizeof(double));
    front.ranks = square.ranks;
    front.prices.reserve(own * (2 * size - own - 1));
    effort_.bytes += front.prices.capacity() * sizeof(double);
    for (size_t node = 0; node < own; ++node) {
      if (size > 256) Checkpoint();
      const size_t later = size - node - 1;
      const double* const onward = square[node] + node + 1;
      front.prices.insert(front.prices.end(), onward, onward + later);
      RunTuned([&] {
        for (size_t from = node + 1; from < size; ++from) {
          const double price = square[from][node];
          front.prices.push_back(price);
          if (price != kApart) LowerRow(square[from] + node + 1, onward, price, later);
        }
      });
    }
    return square;
  }

  // The front's prices by way of the nodes under it.
  Square Assemble(uint32_t cut) {
    std::vector<Square> below;
    std::vector<uint32_t> ranks(OwnOf(cut));
    std::iota(ranks.begin(), ranks.end(), cuts_[cut].first);
    for (const uint32_t child : children_[cut]) {
      const Square& square = below.emplace_back(Climb(child));
      ranks.insert(ranks.end(), square.ranks.begin() + OwnOf(child), square.ranks.end());
    }
    const auto own = std::views::iota(cuts_[cut].first, cuts_[cut + 1].first);
    for (const uint32_t rank : own) {
      for (const Lists<RankedArc>& side : arcs_) {
        for (const RankedArc& arc : side[rank]) ranks.push_back(arc.higher);
      }
    }
    std::ranges::sort(ranks);
    ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
    Square square(std::move(ranks), effort_);
    NotePositions(square);
    const auto lower = [&](uint32_t from, uint32_t to, double price) {
      double& least = square[position_[from]][position_[to]];
      least = std::min(least, price);
    };
    for (const uint32_t rank : own) {
      for (const RankedArc& arc : arcs_[0][rank]) lower(rank, arc.higher, arc.price);
      for (const RankedArc& arc : arcs_[1][rank]) lower(arc.higher, rank, arc.price);
    }
    for (size_t i = 0; i < below.size(); ++i) {
      const Square& part = below[i];
      const size_t first = OwnOf(children_[cut][i]);
      for (size_t from = first; from < part.size(); ++from) {
        for (size_t to = first; to < part.size(); ++to)
          lower(part.ranks[from], part.ranks[to], part[from][to]);
      }
    }
    return square;
  }

  // Works out the true prices of the front from those of the one above, its highest node first.
  void Descend(uint32_t cut, const Square& above) {
    const size_t own = OwnOf(cut);
    Square square(std::move(fronts_[cut].ranks), effort_);
    const size_t size = square.size();
    {
      const std::vector<double> prices = std::move(fronts_[cut].prices);
      Square turned(square.ranks, effort_);
      NotePositions(above);
      for (size_t from = own; from < size; ++from) {
        const double* const row = above[position_[square.ranks[from]]];
        for (size_t to = own; to < size; ++to)
          turned[to][from] = square[from][to] = row[position_[square.ranks[to]]];
      }
      effort_.bytes -= prices.size() * sizeof(double);
      const double* rest = prices.data() + prices.size();
      for (size_t node = own; node-- > 0;) {
        if (size > 256) Checkpoint();
        const size_t later = size - node - 1;
        rest -= 2 * later;
        RunTuned([&] {
          Settle(square, node, {rest, later}, kept_[0]);
          Settle(turned, node, {rest + later, later}, kept_[1]);
        });
        for (size_t other = node + 1; other < size; ++other) {
          square[other][node] = turned[node][other];
          turned[other][node] = square[node][other];
        }
      }
    }
    for (const uint32_t child : children_[cut] | std::views::reverse) Descend(child, square);
  }

  // Fills a node's row, given its prices by lower nodes. An arc can be spared only for a cheaper
  // one, so they are tried from the cheapest up.
  void Settle(Square& square, size_t node, std::span<const double> by_lower,
              Lists<RankedArc>& kept) {
    double* const row = square[node] + node + 1;
    square[node][node] = 0;
    open_.resize(by_lower.size());
    std::iota(open_.begin(), open_.end(), 0);
    chosen_.clear();
    while (true) {
      std::erase_if(open_, [&](uint32_t i) { return row[i] <= by_lower[i]; });
      if (open_.empty()) break;
      const uint32_t i = std::ranges::min(open_, {}, [&](uint32_t each) { return by_lower[each]; });
      LowerRow(row, square[node + 1 + i] + node + 1, by_lower[i], by_lower.size());
      chosen_.push_back(i);
    }
    std::ranges::sort(chosen_);
    for (const uint32_t i : chosen_) kept.Add({square.ranks[node + 1 + i], 0, by_lower[i]});
    kept.EndList();
    effort_.bytes += 2 * chosen_.size() * sizeof(RankedArc);  // They are copied in the end.
  }

  Effort& effort_;
  const std::vector<Dissection::Cut>& cuts_;
  const RankedArcs& arcs_;
  const Lists<uint32_t> children_;  // The last list has the top cuts.
  std::vector<Front> fronts_;
  std::vector<uint32_t> position_;  // By rank, in the square in hand.
  RankedArcs kept_;                 // From the highest rank down.
  std::vector<uint32_t> open_;
  std::vector<uint32_t> chosen_;
};

}  // namespace

RankedArcs Contract(const std::vector<Dissection::Cut>& cuts, const RankedArcs& arcs,
                    Effort& effort) {
  return Contractor(cuts, arcs, effort).Run();
}

}  // namespace jerboa
