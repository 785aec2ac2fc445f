#include "solvers/surface/mesh/mesh_look_up.h"

#include <algorithm>
#include <optional>

#include "base/cpu.h"
#include "solvers/index/hub_table.h"
#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/lantern.h"
#include "solvers/surface/mesh/mesh_queries.h"

namespace jerboa::navmesh {
namespace {

// A node at which a way from one end may first bend.
struct FirstBend {
  uint32_t node;
  uint32_t price;
  Flat way;
  MeshIndex::Label label;
};

struct LookUpScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + table.Bytes() +
           (bends[0].capacity() + bends[1].capacity()) * sizeof(FirstBend) +
           way.capacity() * sizeof(uint32_t) + targets.capacity() * sizeof(Target) +
           least.capacity() * sizeof(uint64_t);
  }

  HubTable table;
  std::array<std::vector<FirstBend>, 2> bends;  // Of the start, and of a target.
  std::vector<Target> targets;                  // On the bare map, and numbered as the scene's.
  std::vector<uint64_t> least;                  // For each of those, a price that it is not below.
  std::vector<uint32_t> way;
};

class LookUp {
 public:
  LookUp(Scene& scene, const Scene& bare, const MeshCorners& corners, const MeshIndex& index)
      : scene_(scene),
        corners_(corners),
        index_(index),
        own_(scene.workspace.Get<LookUpScratch>()),
        lantern_(bare, corners) {}

  Corridor Run(Spot start) {
    const std::vector<Target>& targets = scene_.scratch.targets;
    own_.targets.clear();
    for (uint32_t i = 0; i < targets.size(); ++i)
      own_.targets.push_back({Bare(targets[i].spot), i});
    SortByPolygon(own_.targets);
    own_.least.clear();
    for (const Target& target : own_.targets)
      own_.least.push_back(scene_.mover.cheap_hops.empty()
                               ? index_.PriceOf(PlanDistance(start.at, target.spot.at))
                               : 0);

    if (!LookRound(Bare(start), Heading::kOut)) return {{SearchEnd::kLimit}};
    for (size_t tried = 0;; ++tried) {
      const auto next = std::ranges::min_element(own_.least);
      if (*next >= best_.price) break;
      if (tried % 16 == 15 && scene_.workspace.ShouldStop()) return {{SearchEnd::kStopped}};
      if (tried == 0) FillTable();
      if (!Try(next - own_.least.begin())) return {{SearchEnd::kLimit}};
    }
    if (best_.price >= kNoPrice) return {{SearchEnd::kLimit}};
    const Target& end = targets[own_.targets[best_.target].goal];
    Unpack();
    const bool is_open = WalkWay(start, end.spot);
    if (scene_.halt == SearchEnd::kStopped) return {{SearchEnd::kStopped}};
    return {{is_open ? SearchEnd::kGoal : SearchEnd::kLimit}, kNone, end};
  }

  // As the lantern's seer.
  void SeeCorner(uint32_t number, const Corner& corner, Flat way, double length,
                 uint32_t /*cone*/) {
    if (!bends_->empty() && bends_->back().node == number) return;
    const MeshIndex::Label label = index_.LabelOf(number, heading_);
    __builtin_prefetch(corner.TurnsRight(way) ? &label.front() : &label.back());
    bends_->push_back({number, index_.PriceOf(length), way, label});
  }
  void SeePolygon(uint32_t number) {
    const Cone& cone = lantern_.cones()[number];
    for (const Target& target : TargetsOn(own_.targets, cone.polygon)) {
      if (lantern_.Sees(cone, target.spot.at))
        seen_.emplace_back(&target - own_.targets.data(),
                           index_.PriceOf(Length(FlatOf(cone.root, target.spot.at))));
    }
    const std::span<const Spot> ends = index_.link_ends();
    if (ends.empty()) return;
    for (const Spot& end : std::ranges::equal_range(ends, cone.polygon, {}, &Spot::polygon)) {
      const Flat way = FlatOf(cone.root, end.at);
      if (lantern_.Sees(cone, end.at))
        SeeCorner(corners_.size() + (&end - ends.data()), {}, way, Length(way), number);
    }
  }

 private:
  static constexpr uint64_t kNoPrice = uint64_t{1} << 40;

  struct Best {
    uint64_t price = kNoPrice;
    size_t target = 0;
    uint32_t hub = kNone;  // None for a straight line.
    FirstBend last{};
  };

  Spot Bare(Spot spot) const { return {scene_.ground.WholeOf(spot.polygon), spot.at}; }

  // False if the workspace has no room.
  bool LookRound(Spot end, Heading heading) {
    heading_ = heading;
    bends_ = &own_.bends[heading == Heading::kIn];
    bends_->clear();
    seen_.clear();
    std::vector<Cone>& cones = lantern_.cones();
    cones.clear();
    lantern_.Radiate(end, {}, *this);
    const uint32_t most = Lantern::MostCones(scene_);
    for (uint32_t i = 0; i < cones.size(); ++i) {
      if (i == most) return false;
      if (cones[i].arc != nullptr) lantern_.Advance(i, *this);
    }
    for (FirstBend& bend : *bends_) {
      if (bend.node < corners_.size())
        bend.label = MeshIndex::ShadowIn(bend.label, corners_[bend.node], bend.way);
    }
    if (heading == Heading::kIn) return true;
    for (const auto& [target, price] : seen_) {
      if (price < best_.price) best_ = {price, target};
      if (scene_.mover.cheap_hops.empty()) own_.least[target] = kNoPrice;
    }
    return true;
  }

  void FillTable() {
    own_.table.Clear();
    for (const FirstBend& bend : own_.bends[0]) own_.table.Add(bend.label, bend.price);
  }

  bool Try(size_t target) {
    own_.least[target] = kNoPrice;
    if (!LookRound(own_.targets[target].spot, Heading::kIn)) return false;
    uint64_t least = kNoPrice;
    for (const FirstBend& bend : own_.bends[1]) {
      const auto [distance, hub] = own_.table.Meet(bend.label);
      least = std::min(least, distance + bend.price);
      if (least < best_.price) best_ = {least, target, hub, bend};
    }
    // A target that this one sees cannot be much nearer.
    if (own_.targets.size() == 1 || !scene_.mover.cheap_hops.empty()) return true;
    for (const auto& [other, apart] : seen_)
      own_.least[other] = std::max(own_.least[other], least - std::min<uint64_t>(least, apart));
    return true;
  }

  void Unpack() {
    std::vector<uint32_t>& way = own_.way;
    way.clear();
    if (best_.hub == kNone) return;
    const auto entry_in = [&](const FirstBend& bend) {
      return std::ranges::find(bend.label, best_.hub, &MeshIndex::Entry::hub);
    };
    const FirstBend& first =
        *std::ranges::min_element(own_.bends[0], {}, [&](const FirstBend& bend) {
          const auto entry = entry_in(bend);
          return entry != bend.label.end() ? uint64_t{entry->distance} + bend.price : kNoPrice;
        });
    index_.AppendWayToHub(first.node, Heading::kOut, *entry_in(first), way);
    way.pop_back();
    const auto half = std::ssize(way);
    index_.AppendWayToHub(best_.last.node, Heading::kIn, *entry_in(best_.last), way);
    std::reverse(way.begin() + half, way.end());
  }

  // False if something is in the way.
  bool WalkWay(Spot here, Spot end) {
    StringPuller puller(scene_, here.at);
    const auto walk_to = [&](Vec next) {
      const Spot there = WalkCorridor(scene_, here, next);
      if (there) puller.Follow(here, scene_.scratch.corridor, next);
      here = {there.polygon, next};
      return static_cast<bool>(there);
    };
    uint32_t last = kNone;
    for (const uint32_t node : own_.way) {
      const bool is_corner = node < corners_.size();
      if (const uint32_t hop = is_corner ? kNone : index_.HopBetween(last, node); hop != kNone) {
        if (!scene_.IsOpen(scene_.surface.hops()[hop])) return false;
        puller.TakeHop(hop);
        here = scene_.HopAt(hop).to;
      } else if (!walk_to(
                     (is_corner ? corners_[node].spot : index_.link_ends()[node - corners_.size()])
                         .at)) {
        return false;
      }
      last = node;
    }
    if (!walk_to(end.at)) return false;
    puller.Straighten();
    puller.Thin();
    return true;
  }

  Scene& scene_;
  const MeshCorners& corners_;
  const MeshIndex& index_;
  LookUpScratch& own_;
  Lantern lantern_;
  Best best_;
  // Of the last look round.
  Heading heading_ = Heading::kOut;
  std::vector<FirstBend>* bends_ = nullptr;
  absl::InlinedVector<std::pair<size_t, uint32_t>, 16> seen_;  // Targets, with their prices.
};

}  // namespace

Corridor LookUpWay(Scene& scene, const MeshCorners& corners, const MeshIndex& index, Spot start) {
  const auto run = [&](const Scene& bare) {
    return RunTuned([&] { return LookUp(scene, bare, corners, index).Run(start); });
  };
  if (!scene.is_reshaped()) return run(scene);
  const ShutSet all_open;
  const CutSurface uncut(scene.surface);
  return run(Scene(scene.mesh, scene.mover, all_open, uncut, scene.workspace));
}

}  // namespace jerboa::navmesh
