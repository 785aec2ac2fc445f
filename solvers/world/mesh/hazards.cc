#include "solvers/world/mesh/hazards.h"

#include <algorithm>
#include <utility>

#include "base/checkpoint.h"
#include "solvers/search/crowd.h"

namespace jerboa::navmesh {
namespace {

using State = HazardScratch::State;

float AsFloat(double amount) { return static_cast<float>(std::min(amount, 1e12)); }

// Whether a segment enters an outline in plan.
bool Enters(const Outline& outline, Vec from, Vec to) {
  double in = 0;
  double out = 1;
  for (size_t i = 0; i < outline.corners.size() && in < out; ++i) {
    const double a = Turn(outline.corners[i], outline.next(i), from);
    const double b = Turn(outline.corners[i], outline.next(i), to);
    if (a <= 0 && b <= 0) return false;
    if (a < 0) in = std::max(in, a / (a - b));
    if (b < 0) out = std::min(out, a / (a - b));
  }
  return in < out;
}

}  // namespace

Hazards::Hazards(Scene& scene, std::span<const AvoidedArea> areas, const Crowd* crowd)
    : scene_(scene), areas_(areas), crowd_(crowd), own_(scene.workspace.Get<HazardScratch>()) {
  own_.states.assign(areas.size() + (crowd != nullptr ? crowd->bodies().size() : 0), State::kUnmet);
  own_.due.clear();
  own_.ends.clear();
}

void Hazards::Spare(const Point& end, bool stands) {
  if (crowd_ == nullptr) return;
  const float tolerance = scene_.surface.tolerance();
  own_.ends.push_back(
      {scene_.mesh.frame.In(end),
       AsFloat(crowd_->radius()) +
           std::max(stands ? scene_.surface.body().radius - 2 * tolerance : 0, tolerance)});
}

bool Hazards::IsOwn(Vec body) const {
  return std::ranges::any_of(own_.ends, [&](const HazardScratch::End& end) {
    return PlanDistance(end.at, body) <= end.reach &&
           std::abs(end.at.y - body.y) <= scene_.surface.body().height;
  });
}

Blot Hazards::BlotOf(uint32_t number) const {
  const Frame& frame = scene_.mesh.frame;
  const auto disc = [&](const Point& center, double radius, int sides) {
    return Blot::OfDisc(frame.In(center), AsFloat(radius) + scene_.surface.body().radius,
                        AsFloat(radius), sides, scene_.surface);
  };
  const AvoidedArea* const area = number < areas_.size() ? &areas_[number] : nullptr;
  Blot blot = area == nullptr ? disc(crowd_->bodies()[number - areas_.size()], crowd_->radius(), 8)
              : area->center  ? disc(*area->center, area->radius, 16)
                              : Blot::OfBox(frame.In(*area->min, area->max.value_or(*area->min)),
                                            scene_.surface);
  blot.factor = static_cast<float>(FactorOf(area != nullptr ? area->cost : crowd_->cost()));
  blot.shunned = true;
  return blot;
}

bool Hazards::NoteAlong(std::span<const Step> steps, float margin, bool exactly) {
  const float height = scene_.surface.body().height;
  Bounds all;
  for (const Step& step : steps) all.Add(step.at);
  all = all.Grown({margin, exactly ? height : kInfinity, margin});
  const auto any_leg = [&](auto meets) {
    for (size_t i = 0; i < steps.size(); ++i) {
      if (meets(steps[i > 0 && steps[i].hop == kNone ? i - 1 : i].at, steps[i].at)) return true;
    }
    return false;
  };
  bool met = false;
  const auto note = [&](uint32_t number) {
    met = true;
    if (std::exchange(own_.states[number], State::kDue) == State::kUnmet)
      own_.due.push_back(number);
  };
  for (uint32_t i = 0; i < areas_.size(); ++i) {
    if (own_.states[i] == State::kDone) continue;
    const Blot blot = BlotOf(i);
    if (blot.box.Meets(all) &&
        (margin > 0 || any_leg([&](Vec a, Vec b) { return Enters(blot.outline, a, b); })))
      note(i);
  }
  if (crowd_ == nullptr) return met;
  const float reach = 1.09F * (AsFloat(crowd_->radius()) + scene_.surface.body().radius) +
                      10 * scene_.surface.tolerance();
  all = all.Grown({reach, reach + height, reach});
  const Point a = scene_.mesh.frame.Out(all.min);
  BoundsOf<Point> box{a, a};
  box.Add(scene_.mesh.frame.Out(all.max));
  const std::span<const Point> bodies = crowd_->bodies();
  for (uint32_t i = 0; i < bodies.size(); ++i) {
    if (!box.Contains(bodies[i]) || own_.states[areas_.size() + i] == State::kDone) continue;
    if (i % 256 == 255) Checkpoint();
    const Vec at = scene_.mesh.frame.In(bodies[i]);
    if (!any_leg([&](Vec from, Vec to) {
          return PlanDistance(NearestOnSegment(from, to, at), at) < reach + margin;
        }))
      continue;
    if (IsOwn(at)) {
      own_.states[areas_.size() + i] = State::kDone;
    } else {
      note(areas_.size() + i);
    }
  }
  return met;
}

void Hazards::NoteNear(const Point& point, double radius) {
  // A mover that is put at the point may stand as far from it as its own radius.
  NoteAlong(std::array{Step{scene_.mesh.frame.In(point)}},
            std::max(AsFloat(radius), scene_.surface.body().radius) + scene_.surface.tolerance(),
            false);
}

bool Hazards::NoteOnWay() {
  if (scene_.scratch.steps.empty() || !NoteAlong(scene_.scratch.steps, 0, true)) return false;
  if (margin_ > 0) NoteAlong(scene_.scratch.steps, margin_, true);
  return true;
}

void Hazards::Cut(const Blot& blot) {
  out_of_memory_ = out_of_memory_ || !own_.cuts.Cut(blot, scene_.spare_bytes() / 2);
}

bool Hazards::CutDue() {
  if (own_.due.empty()) return false;
  for (size_t i = 0; i < own_.due.size(); ++i) {
    if (i % 32 == 31) Checkpoint();
    Cut(BlotOf(own_.due[i]));
    own_.states[own_.due[i]] = State::kDone;
  }
  own_.due.clear();
  margin_ = 2 * margin_ + scene_.surface.body().radius + scene_.surface.tolerance();
  return true;
}

}  // namespace jerboa::navmesh
