#include "solvers/surface/mesh/mesh_look_up.h"

#include <algorithm>
#include <array>

#include "base/cpu.h"
#include "solvers/index/hub_table.h"
#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/mesh_queries.h"

namespace jerboa::navmesh {
namespace {

// A node at which a way from one end may first bend.
struct FirstBend {
  uint32_t price;
  std::span<const MeshIndex::Entry> label;
};

struct LookUpScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + table.Bytes() +
           (bends[0].capacity() + bends[1].capacity()) * sizeof(FirstBend) +
           way.capacity() * sizeof(Step);
  }

  HubTable table;
  std::array<std::vector<FirstBend>, 2> bends;  // Of the start, and of a target.
  std::vector<Step> way;                        // From the first bend to the last.
};

class LookUp {
 public:
  LookUp(Scene& scene, Scene& bare, const MeshIndex& index, Spot start)
      : scene_(scene),
        bare_(bare),
        index_(index),
        own_(scene.workspace.Get<LookUpScratch>()),
        start_(start) {}

  Corridor Run() {
    const std::span<const Target> targets = scene_.scratch.targets;
    const bool may_be_beaten = !scene_.mover.cheap_hops.empty();
    bool has_table = false;
    Prefetch(index_.SideFor(Heading::kOut).GlimpsesFrom(Bare(start_).polygon));
    Prefetch(index_.SideFor(Heading::kIn).GlimpsesFrom(Bare(targets[0].spot).polygon));
    for (size_t i = 0; i < targets.size(); ++i) {
      if (i % 64 == 63 && scene_.workspace.ShouldStop()) return {{SearchEnd::kStopped}};
      const uint32_t straight = index_.PriceOf(PlanDistance(start_.at, targets[i].spot.at));
      if (straight >= best_.price && !may_be_beaten) continue;
      if (straight < best_.price && WalkCorridor(bare_, Bare(start_), targets[i].spot.at)) {
        best_ = {straight, &targets[i]};
        if (!may_be_beaten) continue;
      }
      if (!has_table) ListBends(start_, Heading::kOut);
      const std::span<const FirstBend> bends = ListBends(targets[i].spot, Heading::kIn);
      if (!std::exchange(has_table, true)) {
        own_.table.Clear();
        for (const FirstBend& bend : own_.bends[0]) own_.table.Add(bend.label, bend.price);
      }
      for (const FirstBend& bend : bends) {
        const auto [distance, hub] = own_.table.Meet(bend.label);
        if (distance + bend.price < best_.price)
          best_ = {distance + bend.price, &targets[i], hub, bend};
      }
    }
    const bool is_open = best_.target != nullptr && WriteSteps();
    if (scene_.halt == SearchEnd::kStopped || bare_.halt == SearchEnd::kStopped)
      return {{SearchEnd::kStopped}};
    if (!is_open || bare_.halt) return {{SearchEnd::kLimit}};
    return {{SearchEnd::kGoal}, kNone, *best_.target};
  }

 private:
  static constexpr uint64_t kNoPrice = uint64_t{1} << 40;

  struct Best {
    uint64_t price = kNoPrice;
    const Target* target = nullptr;
    uint32_t hub = kNone;  // None for a straight line.
    FirstBend last{};
  };

  Spot Bare(Spot spot) const { return {scene_.ground.WholeOf(spot.polygon), spot.at}; }

  static void Prefetch(std::span<const MeshIndex::Glimpse> glimpses) {
    for (size_t i = 0; i < std::min<size_t>(glimpses.size(), 30); i += 5)
      __builtin_prefetch(&glimpses[i]);
  }

  std::span<const FirstBend> ListBends(Spot end, Heading heading) {
    const MeshIndex::Side& side = index_.SideFor(heading);
    const std::span<const MeshIndex::Glimpse> glimpses = side.GlimpsesFrom(Bare(end).polygon);
    std::vector<FirstBend>& bends = own_.bends[heading == Heading::kIn];
    bends.resize(glimpses.size());
    const double slack = scene_.surface.tolerance() / 4 * 0x1p30;
    size_t count = 0;
    for (const MeshIndex::Glimpse& glimpse : glimpses) {
      const Flat way = FlatOf(side.PlaceOf(glimpse), end.at);
      const double per_length = 1 / (std::abs(way.x) + std::abs(way.y) + 1e-30);
      const auto blur = static_cast<int64_t>(std::min(slack * per_length, 0x1p31));
      const auto past = static_cast<uint32_t>(AngleOf(way, per_length) - glimpse.angle + blur);
      bends[count] = {index_.PriceOf(Length(way)), side.LabelOf(glimpse)};
      count += past <= 2 * (int64_t{glimpse.width} + blur) ? 1 : 0;
    }
    bends.resize(count);
    for (const FirstBend& bend : bends) __builtin_prefetch(bend.label.data());
    return bends;
  }

  void Unpack() {
    std::vector<Step>& way = own_.way;
    way.clear();
    if (best_.hub == kNone) return;
    const auto entry_in = [&](const FirstBend& bend) {
      return std::ranges::find(bend.label, best_.hub, &MeshIndex::Entry::hub);
    };
    const MeshIndex::Entry& last = *entry_in(best_.last);
    const FirstBend& first = *std::ranges::find_if(own_.bends[0], [&](const FirstBend& bend) {
      const auto entry = entry_in(bend);
      return entry != bend.label.end() &&
             uint64_t{bend.price} + entry->distance + last.distance + best_.last.price ==
                 best_.price;
    });
    index_.SideFor(Heading::kOut).AppendWayToHub(*entry_in(first), scene_.mover.lowest_rate, way);
    const size_t half = way.size();
    index_.SideFor(Heading::kIn).AppendWayToHub(last, scene_.mover.lowest_rate, way);
    // Turned round, a hop belongs to the step at its other end. The hub is there twice.
    for (size_t i = half; i + 1 < way.size(); ++i) way[i].hop = way[i + 1].hop;
    way.pop_back();
    std::reverse(way.begin() + static_cast<ptrdiff_t>(half), way.end());
  }

  // The hop that leads between two steps. The index may have named its twin.
  uint32_t HopOf(const Step& from, const Step& to) const {
    const std::span<const Hop> hops = scene_.surface.hops();
    if (PlanDistance(hops[to.hop].from.at, from.at) == 0 &&
        Distance(hops[to.hop].from.at, from.at) <= Distance(hops[to.hop].to.at, from.at))
      return to.hop;
    const Hop& twin = hops[to.hop];
    return std::ranges::min(scene_.surface.HopsFrom(twin.to.polygon), {}, [&](uint32_t h) {
      const bool fits = PlanDistance(hops[h].from.at, twin.to.at) == 0 &&
                        hops[h].to.polygon == twin.from.polygon &&
                        PlanDistance(hops[h].to.at, twin.from.at) == 0;
      return fits && scene_.mover.CanTake(hops[h]) ? scene_.mover.CostOf(hops[h]) : kInfinity;
    });
  }

  // False if something is in the way.
  bool WriteSteps() {
    Unpack();
    std::vector<Step>& way = own_.way;
    for (size_t i = 1; i < way.size() && !scene_.surface.hops().empty(); ++i) {
      if (way[i].hop == kNone) continue;
      way[i] = {way[i].at, 0, HopOf(way[i - 1], way[i]), true};
      if (!scene_.IsOpen(scene_.surface.hops()[way[i].hop])) return false;
    }
    return scene_.is_reshaped() || !scene_.mover.is_even || way.empty() ? WalkWhole() : WalkEnds();
  }

  // On even ground with nothing shut, the index's own steps stand.
  bool WalkEnds() {
    std::vector<Step>& way = own_.way;
    std::vector<Step>& steps = scene_.scratch.steps;
    const auto walk = [&](Spot from, Vec to) {
      StringPuller puller(scene_, from.at);
      if (!WalkCorridor(scene_, from, to)) return false;
      puller.Follow(from, scene_.scratch.corridor, to);
      puller.Thin();
      return true;
    };
    if (!walk(best_.target->spot, way.back().at)) return false;
    for (size_t i = steps.size() - 1; i-- > 0;)
      way.push_back({steps[i].at, scene_.mover.lowest_rate, kNone, true});
    if (!walk(start_, way[0].at)) return false;
    steps.insert(steps.end(), way.begin() + 1, way.end());
    return true;
  }

  bool WalkWhole() {
    own_.way.push_back({best_.target->spot.at});
    StringPuller puller(scene_, start_.at);
    Spot here = start_;
    for (const Step& step : own_.way) {
      if (step.hop != kNone) {
        puller.TakeHop(step.hop);
        here = scene_.HopAt(step.hop).to;
        continue;
      }
      // The one straight line has been walked already.
      const bool is_known =
          own_.way.size() == 1 && &scene_ == &bare_ && scene_.scratch.targets.size() == 1;
      const Spot there = is_known ? best_.target->spot : WalkCorridor(scene_, here, step.at);
      if (!there) return false;
      puller.Follow(here, scene_.scratch.corridor, step.at);
      here = {there.polygon, step.at};
    }
    puller.Thin();
    return true;
  }

  Scene& scene_;
  Scene& bare_;
  const MeshIndex& index_;
  LookUpScratch& own_;
  const Spot start_;
  Best best_;
};

}  // namespace

Corridor LookUpWay(Scene& scene, const MeshIndex& index, Spot start) {
  const auto run = [&](Scene& bare) {
    return RunTuned([&] { return LookUp(scene, bare, index, start).Run(); });
  };
  if (!scene.is_reshaped()) return run(scene);
  const ShutSet all_open;
  const CutSurface uncut(scene.surface);
  Scene bare(scene.mesh, scene.mover, all_open, uncut, scene.workspace);
  return run(bare);
}

}  // namespace jerboa::navmesh
