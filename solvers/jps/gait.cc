#include "solvers/jps/gait.h"

#include <numbers>
#include <utility>

namespace jerboa {
namespace {

constexpr Gait::Turns MakeTurns(bool cuts) {
  Gait::Turns turns;
  for (uint32_t arrival = 0; arrival < 8; ++arrival) {
    for (DirectionSet moves = 0; moves < 256; ++moves) {
      DirectionSet natural = 1U << arrival;
      DirectionSet forced = 0;
      for (const int side : {-1, 1}) {
        const auto to = [&](int turn) { return 1U << Turn(arrival, turn * side); };
        const auto can = [&](int turn) { return (moves & to(turn)) != 0; };
        if (IsDiagonal(arrival)) {
          natural |= to(1);
          if (cuts && !can(3)) forced |= to(2);
        } else if (cuts ? !can(2) : can(2) && !can(3)) {  // A wall is ending, or has just ended.
          forced |= to(1) | to(2);
        }
      }
      turns.onward[arrival][moves] = static_cast<uint8_t>((natural | forced) & moves);
      if ((forced & moves) != 0) turns.stops[moves] |= 1 << arrival;
    }
  }
  return turns;
}

struct Fraction {
  uint32_t above;
  uint32_t below;
};

// `value` itself, if it is a fraction with a denominator up to kStraightCost. Otherwise one of its
// two neighbours among those, with no simpler fraction between them or equal to it: two paths then
// compare as their real lengths do, unless they differ by thousands of diagonal steps.
Fraction FractionFor(double value) {
  if (value == std::numbers::sqrt2) return {kDiagonalCost, kStraightCost};
  Fraction low{0, 1};
  Fraction high{1, 0};
  while (low.below + high.below <= kStraightCost) {
    const Fraction middle{low.above + high.above, low.below + high.below};
    const double excess = middle.above - value * middle.below;
    if (std::abs(excess) < 1e-10) return middle;
    (excess < 0 ? low : high) = middle;
  }
  return low.below > high.below ? low : high;
}

// The greatest number up to `limit`, which is at least 1, that has one digit and then zeros.
uint32_t RoundNumberUpTo(uint32_t limit) {
  uint32_t unit = 1;
  while (unit * 10 <= limit) unit *= 10;
  return limit / unit * unit;
}

bool IsWhole(double value) { return std::abs(value - std::round(value)) < 1e-9; }

}  // namespace

Gait::Gait(const GridLayer& layer, std::span<const double> costs) {
  static constexpr std::array kTurns = {MakeTurns(false), MakeTurns(true)};
  const Profile& profile = layer.profile();
  staircase = profile.moves == 4 || profile.diagonal_cost > 2;
  squeezes = staircase && profile.moves == 8 && profile.corners == CornerRule::kAlways;
  corners = staircase ? CornerRule::kBothFree : profile.corners;
  moves_ = &MoveTableFor(8, corners);
  turns_ = &kTurns[cuts()];
  const double length = profile.moves == 4 ? 2 : profile.diagonal_cost;
  diagonal_length_ = std::min(length, 2.0);

  const Fraction fraction = FractionFor(length);
  whole_ = IsWhole(length * fraction.below);
  uint32_t times = RoundNumberUpTo(kStraightCost / fraction.below);
  const bool integers = std::ranges::all_of(costs, IsWhole);
  const auto is_priced = [&](double cost) {
    return whole_ && IsWhole(cost * times * fraction.below) &&
           IsWhole(cost * times * fraction.above);
  };
  if (!integers && !std::ranges::all_of(costs, is_priced)) {
    // As fine as leaves 31 bits enough for a way four times round the map.
    const uint32_t finest = (1U << 28) / (layer.width() + layer.height() + 256);
    times = std::max(times, RoundNumberUpTo(std::max(1U, finest / fraction.below)));
  }
  straight = fraction.below * times;
  true_diagonal_ = times == 1 ? fraction.above : std::round(length * straight);
  diagonal = std::min(static_cast<uint32_t>(true_diagonal_), 2 * straight);
  // Of equally cheap ways, the one that zigzags least; unless they could add up to a step.
  if (length == 1 && integers && layer.width() + layer.height() < static_cast<int32_t>(straight)) {
    ++diagonal;
    breaks_ties_ = true;
    whole_ = false;
  }
  for (uint32_t i = 1; i < straight && !whole_ && inverse_diagonal_ == 0 && costs.empty(); ++i) {
    if (i * diagonal % straight == 1) inverse_diagonal_ = i;
  }
}

std::optional<double> Gait::LengthOf(uint64_t price) const {
  if (whole_) return static_cast<double>(price) / straight;
  if (inverse_diagonal_ == 0 || price >= uint64_t{straight} * diagonal) return std::nullopt;
  const uint64_t diagonals = price * inverse_diagonal_ % straight;
  const uint64_t straights = (price - diagonals * diagonal) / straight;
  return static_cast<double>(straights) + static_cast<double>(diagonals) * diagonal_length_;
}

}  // namespace jerboa
