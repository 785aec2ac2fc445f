#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/service_navigator.h"
#include "loadtest/swarm/audit.h"
#include "loadtest/swarm/cast.h"
#include "loadtest/swarm/doors.h"
#include "loadtest/swarm/game_loop.h"
#include "loadtest/swarm/trips.h"

namespace jerboa::swarm {

// A map that is to be played.
struct Plot {
  // An error unless it is a flat grid of squares with a free cell.
  static absl::StatusOr<Plot> Survey(std::string name, v1::GetMapResponse map);

  // A place on its mainland.
  v1::RouteEnd DrawSight(npc::Random& random) const;

  std::string name;
  v1::GetMapResponse map;
  Land land;
  std::string monsters_profile = {};
  Herds herds = {};
};

// A game server's zone, less the clock: an instance of a grid with doors, and the NPCs in it. Its
// course depends only on the seed, the answers, and the ticks on which they are collected.
class Zone {
 public:
  // `loop` and `gazetteer` must outlive it.
  Zone(GameLoop& loop, const Gazetteer& gazetteer, Plot plot, npc::Random random);

  // One tick, between its loop's Collect and Flush. It fails only if the map is reloaded as one
  // that the zone cannot carry on in.
  absl::Status Step();

  // Those who have left since the last call.
  std::vector<Departure> TakeDepartures() { return std::exchange(departures_, {}); }
  void Admit(const Departure& departure);

  // Whether the server's copy of the instance has exactly the zone's walls.
  bool Matches(const v1::GetMapResponse& theirs) const;

  const InstanceName& instance() const { return instance_; }
  const v1::GetMapResponse& map() const { return map_; }
  const Cast& cast() const { return cast_; }
  const Doors& doors() const { return doors_; }
  const StuckAudit& stuck() const { return stuck_; }
  uint64_t trail_hash() const { return trail_hash_; }

 private:
  void OnReply(const Reply& reply);
  template <class Response>
  void CheckPath(const Response& path, const std::string& map_version, uint64_t revision);
  void SendCrowd();
  void SteerHorde();
  void FetchMap();
  absl::Status AdoptMap(v1::GetMapResponse map);
  void Audit();

  GameLoop& loop_;
  const InstanceName instance_;
  v1::GetMapResponse map_;  // Without doors.
  const Projection projection_;
  ServiceNavigator travellers_;
  ServiceNavigator hunters_;
  ServiceNavigator in_crowd_;
  Stage stage_;
  Doors doors_;
  Trips trips_;
  Cast cast_;
  WallAudit walls_;
  StuckAudit stuck_;

  std::vector<Departure> departures_;
  std::string newest_version_;
  bool has_horde_ = false;
  bool awaits_field_ = false;
  bool awaits_map_ = false;
  npc::Tick next_field_at_ = 0;
  uint64_t trail_hash_ = 0;
  absl::Status fate_;
};

}  // namespace jerboa::swarm
