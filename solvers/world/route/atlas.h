#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "solvers/world.h"
#include "solvers/world/route/route_memo.h"

namespace jerboa {

// The name of the map that a warp of `map` leads to.
std::string TargetOf(const std::string& map, const Warp& warp);

// Where a warp comes out, in the units of the map that it leads to; nothing if that cannot be said.
std::optional<Warp::End> LandingOf(const Warp& warp, const WorldInfo& target);

// A warning for each map that warps of `map` lead to, and that is not there.
std::vector<std::string> WarnOfLostWarps(const std::string& map, const World& world,
                                         absl::FunctionRef<bool(const std::string&)> is_there);

// Some maps of any kinds, and the warps that join them. It takes a millisecond to make for a
// thousand maps, as what is dear is kept by each world's RouteMemo. Any thread may call it.
class Atlas {
 public:
  struct Named {
    std::string name;
    std::shared_ptr<const World> world;
  };
  // They must be sorted by name.
  explicit Atlas(std::vector<Named> worlds);

  // An instance to be walked in place of its map.
  struct StandIn {
    std::string_view map;
    const World* world;
  };

  // The cheapest route, with the map of each leg set. Both ends must name their maps. NOT_FOUND for
  // an unknown one, or for a profile that the map of an end lacks; other such maps are not entered.
  // Graphs and venues have one kind of mover, which stands for any.
  absl::StatusOr<Route> FindRoute(const RouteQuery& query, std::span<const StandIn> stand_ins,
                                  Workspace& workspace) const;

  // Works out all that the default mover's routes can need of the bare maps, so that no query has
  // to.
  absl::Status Prepare(Workspace& workspace) const;

 private:
  class Search;
  static constexpr uint32_t kNone = ~0U;

  struct Map : Named {
    uint32_t first_gate = 0;
  };
  // A warp, as a search needs it.
  struct Gate {
    uint32_t arrival = kNone;
    bool has_needs = false;
    double cost = 0;
  };
  // One traveller's crossings of the bare maps, by arrival, as far as they have been needed.
  using Chart = std::vector<Published<Crossing>>;

  uint32_t NumberOf(std::string_view name) const;  // Or kNone.
  std::shared_ptr<Chart> ChartFor(const Traveller& traveller) const;
  // It has no departures if the traveller has no place on that map.
  absl::StatusOr<std::shared_ptr<const Crossing>> CrossingOf(uint32_t arrival, const World& world,
                                                             const Traveller& traveller,
                                                             Workspace& workspace) const;

  std::vector<Map> maps_;  // Sorted by name.
  std::vector<Gate> gates_;
  std::vector<Warp::End> arrivals_;  // Where one warp or more comes out.
  std::vector<uint32_t> map_of_arrival_;
  std::vector<std::string> inner_needs_;  // Of all the maps, sorted.

  mutable std::mutex mutex_;
  mutable std::map<Traveller, std::shared_ptr<Chart>> charts_;
};

}  // namespace jerboa
