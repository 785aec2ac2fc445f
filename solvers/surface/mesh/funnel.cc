#include <span>

#include "solvers/surface/mesh/corridor_search.h"

namespace jerboa::navmesh {
namespace {

constexpr int kMaxSamplesPerPolygon = 32;

class StringPuller {
 public:
  explicit StringPuller(Scene& scene)
      : scene_(scene), surface_(scene.surface), steps_(scene.scratch.steps) {}

  // Appends the way from `from`, which is the last step, through `arcs` to `to`.
  void Pull(Spot from, std::span<const uint32_t> arcs, Vec to) {
    while (true) {
      const Corner corner = NextCorner(from.at, arcs, to);
      Follow(from, arcs.first(corner.portal), corner.at);
      if (corner.portal == arcs.size()) return;
      from = {surface_.arc(arcs[corner.portal]).polygon, corner.at};
      if (surface_.polygon(from.polygon).uneven) {
        steps_.back().at.y = surface_.Height(from.polygon, from.at);
      }
      arcs = arcs.subspan(corner.portal + 1);
    }
  }

  // Drops the steps that only lie along the way, by Douglas and Peucker's method on their heights.
  void Thin() {
    for (size_t i = 1; i + 1 < steps_.size(); ++i) {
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

 private:
  struct Corner {
    Vec at;
    size_t portal;  // That it is an end of; the number of portals for the end of the way.
  };

  Corner NextCorner(Vec apex, std::span<const uint32_t> arcs, Vec end) const {
    // A portal that the apex lies on has no sides to speak of, and is as good as passed.
    size_t i = 0;
    for (; i < arcs.size(); ++i) {
      const Portal& portal = surface_.portal(arcs[i]);
      const Vec gap = NearestOnSegment(portal.left, portal.right, apex) - apex;
      if (4 * PlanDot(gap, gap) > surface_.tolerance() * surface_.tolerance()) break;
    }
    if (i == arcs.size()) return {end, i};

    Corner left{surface_.portal(arcs[i]).left, i};
    Corner right{surface_.portal(arcs[i]).right, i};
    const auto beyond = [&](double turn, const Corner& side) {
      return turn > 0 && turn > PlanDistance(apex, side.at) * surface_.tolerance() / 8;
    };
    while (++i <= arcs.size()) {
      const Portal portal = i < arcs.size() ? surface_.portal(arcs[i]) : Portal{end, end};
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

  // Appends a step for each polygon under a straight line, the last of them at `to`.
  void Follow(Spot from, std::span<const uint32_t> arcs, Vec to) {
    const float length = PlanDistance(from.at, to);
    if (length <= surface_.tolerance() / 2) return;
    const size_t first_step = steps_.size();
    uint32_t polygon = from.polygon;
    float done = 0;
    const auto advance = [&](float t) {
      const float stretch = (t - done) * length;
      if (stretch <= surface_.tolerance()) return;
      int samples = 1;
      if (surface_.polygon(polygon).uneven) {
        samples += static_cast<int>(
            std::min(stretch / surface_.body().height, float{kMaxSamplesPerPolygon}));
      }
      for (int i = 1; i <= samples; ++i) {
        Vec at = Lerp(from.at, to,
                      done + (t - done) * static_cast<float>(i) / static_cast<float>(samples));
        at.y = surface_.Height(polygon, at);
        steps_.push_back({at, scene_.RateOn(polygon)});
      }
      done = t;
    };
    for (const uint32_t arc : arcs) {
      const Portal& portal = surface_.portal(arc);
      const double before = Turn(portal.left, portal.right, from.at);
      const double after = Turn(portal.left, portal.right, to);
      if (before > after) advance(static_cast<float>(std::min(before / (before - after), 1.0)));
      polygon = surface_.arc(arc).polygon;
    }
    advance(1);
    if (steps_.size() == first_step) steps_.push_back({to, scene_.RateOn(polygon)});
    steps_.back().at = to;
    steps_.back().needed = true;
  }

  // The step between these two whose height is most, and too far, off their line; or else `to`.
  size_t FarthestFromLine(size_t from, size_t to) const {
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

  Scene& scene_;
  const Surface& surface_;
  std::vector<Step>& steps_;
};

}  // namespace

void PullString(Scene& scene, Spot start, uint32_t node, Vec end) {
  std::vector<uint32_t>& corridor = scene.scratch.numbers;
  corridor.clear();
  for (; !scene.nodes[node].is_start(); node = scene.nodes[node].parent()) {
    corridor.push_back(scene.nodes[node].entrance.via);
  }
  std::ranges::reverse(corridor);

  scene.scratch.steps.assign(1, {.at = start.at, .needed = true});
  StringPuller puller(scene);
  auto leg = corridor.begin();
  for (auto via = leg; via != corridor.end(); ++via) {
    if ((*via & kViaHop) == 0) continue;
    const Hop& hop = scene.surface.hops()[*via & ~kViaHop];
    puller.Pull(start, {leg, via}, hop.from.at);
    scene.scratch.steps.push_back({.at = hop.to.at, .hop = *via & ~kViaHop, .needed = true});
    start = hop.to;
    leg = via + 1;
  }
  puller.Pull(start, {leg, corridor.end()}, end);
  puller.Thin();
}

}  // namespace jerboa::navmesh
