#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "base/checkpoint.h"
#include "solvers/search/crowd.h"
#include "solvers/search/topology.h"
#include "solvers/workspace.h"

namespace jerboa {

// One query's avoided areas and crowd on a network of numbered places, as a factor on what each
// costs. It lives in a workspace: Reset, exempt the query's ends, and read.
class PlaceTolls final : public Workspace::Part {
 public:
  // for_each_in(area, visit) and for_each_under(body, visit) call visit(Place) for the places of
  // one. `map` is as in a CrowdLayout.
  template <class ForEachIn, class ForEachUnder>
  void Reset(std::span<const AvoidedArea> areas, const Crowd* crowd, uint64_t map,
             ForEachIn for_each_in, ForEachUnder for_each_under) {
    factors_.clear();
    exempt_places_.clear();
    exempt_bodies_.clear();
    for (const AvoidedArea& area : areas) {
      Checkpoint();
      for_each_in(area, [&](Place place) {
        double& factor = factors_[place];
        factor = std::max(factor, FactorOf(area.cost));
      });
    }
    crowd_ = crowd;
    if (crowd == nullptr) return;
    layout_ = &crowd->layouts().For(map, true, spare_, [&](Layout& layout) {
      layout.bodies.clear();
      for (uint32_t body = 0; body < crowd->bodies().size(); ++body) {
        if (body % 64 == 63) Checkpoint();
        for_each_under(crowd->bodies()[body], [&](Place place) {
          // A place with more is taken, whichever bodies a query leaves out.
          auto& bodies = layout.bodies[place];
          if (bodies.size() <= kMostBodiesKept) bodies.push_back(body);
        });
      }
    });
  }

  // Leaves the crowd out of a place, and out altogether those of its bodies that `is_own` takes.
  template <class IsOwn>
  void Exempt(Place place, IsOwn is_own) {
    if (crowd_ == nullptr) return;
    exempt_places_.insert(place);
    for (const uint32_t body : BodiesOn(place)) {
      if (is_own(crowd_->bodies()[body])) exempt_bodies_.insert(body);
    }
  }

  // From 1 to kWallFactor.
  double At(Place place) const {
    const auto found = factors_.find(place);
    const double factor = found != factors_.end() ? found->second : 1;
    return IsCrowded(place) ? std::max(factor, FactorOf(crowd_->cost())) : factor;
  }

  size_t Bytes() const override {
    return sizeof(*this) + 17 * factors_.capacity() + 33 * spare_.bodies.capacity();
  }

 private:
  static constexpr size_t kMostBodiesKept = 256;

  struct Layout : CrowdLayout {
    absl::flat_hash_map<Place, absl::InlinedVector<uint32_t, 4>> bodies;
  };

  std::span<const uint32_t> BodiesOn(Place place) const {
    const auto found = layout_->bodies.find(place);
    if (found == layout_->bodies.end()) return {};
    return {found->second.data(), found->second.size()};
  }

  bool IsCrowded(Place place) const {
    const auto counts = [&](uint32_t body) { return !exempt_bodies_.contains(body); };
    if (crowd_ == nullptr) return false;
    const std::span<const uint32_t> bodies = BodiesOn(place);
    return (bodies.size() > kMostBodiesKept || std::ranges::any_of(bodies, counts)) &&
           !exempt_places_.contains(place);
  }

  absl::flat_hash_map<Place, double> factors_;
  const Crowd* crowd_ = nullptr;
  const Layout* layout_ = nullptr;
  Layout spare_;
  absl::flat_hash_set<Place> exempt_places_;
  absl::flat_hash_set<uint32_t> exempt_bodies_;
};

}  // namespace jerboa
