#include "solvers/surface/mesh/funnel.h"

#include <algorithm>
#include <cmath>

namespace jerboa::navmesh {

constexpr int kMaxSamplesPerPolygon = 32;

Bend NextBend(Vec apex, Arcs arcs, Vec end, float tolerance) {
  // A portal that the apex lies on has no sides to speak of, and is as good as passed.
  size_t i = 0;
  for (; i < arcs.size(); ++i) {
    const Portal& portal = arcs[i]->portal;
    const Vec gap = NearestOnSegment(portal.left, portal.right, apex) - apex;
    if (4 * PlanDot(gap, gap) > tolerance * tolerance) break;
  }
  if (i == arcs.size()) return {end, i};

  Bend left{arcs[i]->portal.left, i};
  Bend right{arcs[i]->portal.right, i};
  const auto beyond = [&](double turn, const Bend& side) {
    return turn > 0 && turn > PlanDistance(apex, side.at) * tolerance / 8;
  };
  while (++i <= arcs.size()) {
    const Portal portal = i < arcs.size() ? arcs[i]->portal : Portal{end, end};
    if (Turn(apex, right.at, portal.right) < 0) {
      if (beyond(-Turn(apex, left.at, portal.right), left)) return left;
      right = {portal.right, i};
    }
    if (Turn(apex, left.at, portal.left) > 0) {
      if (beyond(Turn(apex, right.at, portal.left), right)) return right;
      left = {portal.left, i};
    }
  }
  return {end, arcs.size()};
}

// Appends steps on one polygon, from just past a share `done` of a line to a share `t`.
void StringPuller::Sample(uint32_t polygon, Vec from, Vec to, float done, float t, float length) {
  const uint32_t whole = scene_.ground.WholeOf(polygon);
  const float rate = scene_.RateOn(polygon);
  const int samples = !surface_.polygon(whole).uneven
                          ? 1
                          : 1 + static_cast<int>(std::min(length / surface_.body().height,
                                                          float{kMaxSamplesPerPolygon}));
  if (samples == 1) {
    Vec at = Lerp(from, to, done + (t - done));
    at.y = surface_.Height(whole, at);
    return steps_.push_back({at, rate});
  }
  for (int first = 0; first < samples; first += 4) {
    const Facet::Four shares = done + (t - done) *
                                          (Facet::Four{1, 2, 3, 4} + static_cast<float>(first)) /
                                          static_cast<float>(samples);
    const Facet::Four xs = from.x + (to.x - from.x) * shares;
    const Facet::Four zs = from.z + (to.z - from.z) * shares;
    Facet::Four ys = Facet::Four{} + surface_.corners(whole)[0].y;
    if (!surface_.facets(whole).empty()) Facet::HeightsOn(surface_.facets(whole), xs, zs, ys);
    for (int i = 0; i < std::min(4, samples - first); ++i)
      steps_.push_back({{xs[i], ys[i], zs[i]}, rate});
  }
}

void StringPuller::Follow(Spot from, Arcs arcs, Vec to) {
  const float length = PlanDistance(from.at, to);
  if (length <= surface_.tolerance() / 2) return;
  const size_t first_step = steps_.size();
  uint32_t polygon = from.polygon;
  float done = 0;
  const auto advance = [&](float t) {
    const float stretch = (t - done) * length;
    if (stretch <= surface_.tolerance()) return;
    Sample(polygon, from.at, to, done, t, stretch);
    done = t;
  };
  for (const Arc* arc : arcs) {
    const Portal& portal = arc->portal;
    const double before = Turn(portal.left, portal.right, from.at);
    const double after = Turn(portal.left, portal.right, to);
    if (before > after) advance(static_cast<float>(std::min(before / (before - after), 1.0)));
    polygon = arc->polygon;
  }
  advance(1);
  if (steps_.size() == first_step) steps_.push_back({to, scene_.RateOn(polygon)});
  steps_.back().at = to;
  steps_.back().needed = true;
}

void StringPuller::Pull(Spot from, Arcs arcs, Vec to) {
  while (true) {
    const Bend bend = NextBend(from.at, arcs, to, surface_.tolerance());
    Follow(from, arcs.first(bend.arc), bend.at);
    if (bend.arc == arcs.size()) return;
    from = {arcs[bend.arc]->polygon, bend.at};
    if (const uint32_t whole = scene_.ground.WholeOf(from.polygon); surface_.polygon(whole).uneven)
      steps_.back().at.y = surface_.Height(whole, from.at);
    arcs = arcs.subspan(bend.arc + 1);
  }
}

void StringPuller::Straighten() {
  for (size_t from = 0, by = 0, to = 1; to < steps_.size(); ++to) {
    if (!steps_[to].needed) continue;
    const Vec at = steps_[by].at;
    const Vec gap = NearestOnSegment(steps_[from].at, steps_[to].at, at) - at;
    if (by != from && steps_[by].hop == kNone && steps_[to].hop == kNone &&
        64 * PlanDot(gap, gap) < surface_.tolerance() * surface_.tolerance()) {
      steps_[by].needed = false;
    } else {
      from = by;
    }
    by = to;
  }
}

void StringPuller::Thin(bool level) {
  for (size_t i = 1; !level && i + 1 < steps_.size(); ++i) {
    steps_[i].needed |= steps_[i].rate != steps_[i + 1].rate;
  }
  for (size_t from = 0; from + 1 < steps_.size();) {
    size_t to = from + 1;
    while (!steps_[to].needed) ++to;
    const size_t stray = FarthestFromLine(from, to);
    if (stray == to) from = to;
    steps_[stray].needed = true;
  }
  std::erase_if(steps_, [](const Step& step) { return !step.needed; });
}

// The step between these two whose height is most, and too far, off their line; or else `to`.
size_t StringPuller::FarthestFromLine(size_t from, size_t to) const {
  const Vec origin = steps_[from].at;
  const Vec line = steps_[to].at - origin;
  const float square = PlanDot(line, line);
  float worst = std::max(surface_.body().climb / 2, surface_.body().height / 10);
  size_t farthest = to;
  for (size_t i = from + 1; i < to; ++i) {
    const Vec step = steps_[i].at - origin;
    const float gap = std::abs(step.y - line.y * PlanDot(step, line) / square);
    if (gap > worst) {
      worst = gap;
      farthest = i;
    }
  }
  return farthest;
}

void PullString(Scene& scene, Spot start, uint32_t node, Vec end) {
  // A null stands for a hop, which is then the last of `hops`.
  std::vector<const Arc*>& corridor = scene.scratch.corridor;
  absl::InlinedVector<uint32_t, 16> hops;
  corridor.clear();
  for (; !scene.nodes[node].is_start(); node = scene.nodes[node].parent()) {
    const uint32_t via = scene.nodes[node].entrance.via;
    corridor.push_back((via & kViaHop) != 0 ? nullptr : &scene.ArcInto(scene.nodes[node]));
    if (corridor.back() == nullptr) hops.push_back(via & ~kViaHop);
  }
  std::ranges::reverse(corridor);

  StringPuller puller(scene, start.at);
  auto leg = corridor.begin();
  for (; !hops.empty(); hops.pop_back()) {
    const Hop hop = scene.HopAt(hops.back());
    const auto gap = std::find(leg, corridor.end(), nullptr);
    puller.Pull(start, {leg, gap}, hop.from.at);
    puller.TakeHop(hops.back());
    start = hop.to;
    leg = gap + 1;
  }
  puller.Pull(start, {leg, corridor.end()}, end);
  puller.Thin();
}

double CostInPlan(const Scene& scene) {
  const std::vector<Step>& steps = scene.scratch.steps;
  double cost = 0;
  for (size_t i = 1; i < steps.size(); ++i) {
    cost += steps[i].hop != kNone ? scene.mover.CostOf(scene.surface.hops()[steps[i].hop])
                                  : PlanDistance(steps[i - 1].at, steps[i].at) * steps[i].rate;
  }
  return cost;
}

bool KeepsToCheapest(const Scene& scene) {
  return std::ranges::all_of(
      scene.scratch.steps, [&](const Step& step) { return step.rate <= scene.mover.lowest_rate; });
}

}  // namespace jerboa::navmesh
