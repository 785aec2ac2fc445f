#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/published.h"
#include "maps/warp.h"
#include "solvers/world.h"

namespace jerboa {

// All that bears on a mover's ways within one map.
struct Traveller {
  auto operator<=>(const Traveller&) const = default;

  std::string profile;
  std::vector<std::string> has;  // Sorted.
  bool accessible = false;
  bool allow_restricted = false;
};

// The cheapest way between two ends on one map of any kind. Without `whole`, it may have no legs.
absl::StatusOr<Route> WalkWithin(const World& world, const Traveller& traveller,
                                 const Warp::End& from, const Warp::End& to, bool whole,
                                 Workspace& workspace);

// Of a warp's entrances, counted row by row.
Warp::End EntranceOf(const Warp& warp, uint32_t number);

// The way from somewhere on a map to the best entrance of one of its warps.
struct Departure {
  uint32_t warp;
  uint32_t entrance;
  double cost;
};

// One for each warp that is not shut and can be reached, whatever it needs.
absl::Status FindDepartures(const World& world, const Traveller& traveller, const Warp::End& from,
                            Workspace& workspace, std::vector<Departure>& departures);

// The departures from a place at which warps arrive, and each one's way once it has been needed.
struct Crossing {
  std::vector<Departure> departures;
  mutable std::vector<Published<Route>> ways;
};

// The crossings of one world that routes have needed. They depend on no other map, so they outlast
// the reloads of those. Any thread may call it.
class RouteMemo {
 public:
  // `world` is its own. The work is done on the calling thread, if it has not been before.
  absl::StatusOr<std::shared_ptr<const Crossing>> CrossingFrom(const World& world,
                                                               const Traveller& traveller,
                                                               const Warp::End& arrival,
                                                               Workspace& workspace);

  // Works out all that InheritRoutes has said will be needed, so that no query has to.
  absl::Status Mend(const World& world, Workspace& workspace);

 private:
  friend bool InheritRoutes(const World& earlier, const World& later);

  struct Key {
    auto operator<=>(const Key&) const = default;
    std::array<double, 3> at;
    std::string floor;
    std::string place;
    Traveller traveller;
  };
  struct Demand {
    std::mutex mutex;
    std::map<Key, int> mends_left;
  };

  absl::StatusOr<std::shared_ptr<const Crossing>> Find(const World& world, const Key& key,
                                                       Workspace& workspace);

  std::shared_ptr<Demand> demand_ = std::make_shared<Demand>();
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<const Crossing>> crossings_;
  size_t departures_ = 0;  // In all of those, with one more for each.
};

// Takes note that what routes have lately needed of an earlier version or revision will be needed
// of `later` too, which no other thread may know yet. False if they have needed nothing.
bool InheritRoutes(const World& earlier, const World& later);

}  // namespace jerboa
