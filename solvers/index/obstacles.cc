#include "solvers/index/obstacles.h"

namespace jerboa {

void Obstacles::Add(const Box& site, std::span<const Cell> posts) {
  const size_t first = posts_.size();
  posts_.insert(posts_.end(), posts.begin(), posts.end());
  if (posts.empty()) {
    // Round plain walls, a way that cuts no corner bends only off their corners.
    bool plain = !gait_->cuts() && !gait_->squeezes &&
                 !(layer_->has_walls() &&
                   layer_->walls()->MayMeet(site.Grown(2).Intersect(layer_->bounds())));
    site.ForEach(
        [&](Cell cell) { plain = plain && !(layer_->IsFree(cell) && layer_->DiffersAt(cell)); });
    const auto is_corner = [&](Cell cell) {
      const DirectionSet moves = gait_->MovesFrom(layer_->rows(), cell);
      return (0xAA & ~moves & moves << 1 & (moves >> 1 | moves << 7)) != 0;
    };
    const auto is_by_terrain = [&](Cell cell) {
      bool found = false;
      Box{cell, cell}.Grown(1).ForEach([&](Cell other) {
        found = found || (layer_->IsFree(other) && layer_->CostAt(other) != layer_->CostAt(cell));
      });
      return found;
    };
    ForEachOnSite(*layer_, site, [&](Cell cell) {
      if (!plain || is_corner(cell) || (!layer_->uniform() && is_by_terrain(cell)))
        posts_.push_back(cell);
    });
  }
  for (const Cell post : this->posts().subspan(first)) {
    if (!layer_->DiffersAt(post)) outer_posts_.push_back(post);
  }
  sites_.push_back({site, first, posts_.size() - first});
}

std::optional<Cell> Obstacles::FirstTouched(Cell from, Cell to, const Box& within,
                                            bool skip_held) const {
  const auto counts = [&](Cell cell) {
    return within.Contains(cell) && layer_->DiffersAt(cell) && !(skip_held && Holds(cell));
  };
  if (counts(from)) return from;
  const Box near = within.Grown(1);
  for (const Cell end : {BendBetween(from, to), to}) {
    if (end == from) continue;
    const Direction direction = Towards(from, end);
    // Only the steps that end near the box.
    int32_t first = 1;
    int32_t last = StepsBetween(from, end);
    const auto clip = [&](int32_t at, int32_t step, int32_t low, int32_t high) {
      if (step == 0 && (at < low || at > high)) last = 0;
      if (step == 0) return;
      first = std::max(first, step > 0 ? low - at : at - high);
      last = std::min(last, step > 0 ? high - at : at - low);
    };
    clip(from.x, kStepX[direction], near.min.x, near.max.x);
    clip(from.y, kStepY[direction], near.min.y, near.max.y);
    for (int32_t steps = first; steps <= last; ++steps) {
      const Cell cell = Step(from, direction, steps);
      if (counts(cell)) return cell;
      if (!IsDiagonal(direction)) continue;
      for (const int side : {-3, 3}) {
        if (counts(Step(cell, Turn(direction, side)))) return Step(cell, Turn(direction, side));
      }
    }
    from = end;
  }
  return std::nullopt;
}

bool Obstacles::Spoil(const Way& way) const {
  for (size_t i = 1; i < way.size() && !sites_.empty(); ++i) {
    const Cell from = way[i - 1].cell;
    const Cell to = way[i].cell;
    if (way[i].hop != nullptr ? Spoil(from, from) || Spoil(to, to) : Spoil(from, to)) return true;
  }
  return false;
}

void Obstacles::FindOthersOn(const Way& way, std::vector<Cell>& touched) const {
  touched.clear();
  const auto look = [&](Cell from, Cell to) {
    const Box around = Box{from, from}.Join({to, to});
    if (!layer_->MayDifferIn(around)) return;
    if (const std::optional<Cell> cell = FirstTouched(from, to, around, true))
      touched.push_back(*cell);
  };
  constexpr int32_t kStretch = 16;
  for (size_t i = 1; i < way.size(); ++i) {
    if (i % 256 == 0) Checkpoint();
    Cell from = way[i - 1].cell;
    const Cell to = way[i].cell;
    if (way[i].hop != nullptr) {
      look(from, from);
      look(way[i].hop->landing, to);
      continue;
    }
    if (!layer_->MayDifferIn(Box{from, from}.Join({to, to}))) continue;
    for (const Cell end : {BendBetween(from, to), to}) {
      while (from != end) {
        const Cell next =
            Step(from, Towards(from, end), std::min(kStretch, StepsBetween(from, end)));
        look(std::exchange(from, next), next);
      }
    }
  }
}

}  // namespace jerboa
