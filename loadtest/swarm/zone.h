#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "client/service_navigator.h"
#include "loadtest/swarm/audit.h"
#include "loadtest/swarm/cast.h"
#include "loadtest/swarm/doors.h"
#include "loadtest/swarm/report.h"

namespace jerboa::swarm {

// A game server's zone, less the clock: an instance of a grid with doors, and the NPCs in it. Its
// course depends only on the seed, the answers, and the ticks on which they are collected.
class Zone {
 public:
  // Blocks to fetch the map. `client` must be new, and outlive the zone.
  static absl::StatusOr<std::unique_ptr<Zone>> Open(Client& client, const std::string& map,
                                                    size_t npcs, uint64_t seed);

  // One tick, from Collect to Flush. It fails only if the map is reloaded as one that the zone
  // cannot carry on in.
  absl::Status Step();

  // When the next tick would begin: collects the last answers, compares the server's doors with
  // the zone's, and deletes the instance. Blocks.
  void Close();

  Report& report() { return report_; }
  const v1::GetMapResponse& map() const { return map_; }
  const Cast& cast() const { return cast_; }
  const Doors& doors() const { return doors_; }
  const StuckAudit& stuck() const { return stuck_; }

 private:
  Zone(Client& client, InstanceName instance, v1::GetMapResponse map, Land land, size_t npcs,
       npc::Random random);

  void Collect();
  // Counts any reply. False if it is an error.
  bool Count(const Reply& reply);
  void OnPath(const Reply& reply);
  void SteerHorde();
  void FetchMap();
  absl::Status AdoptMap(v1::GetMapResponse map);
  void Audit();

  Client& client_;
  InstanceName instance_;
  v1::GetMapResponse map_;  // Without doors.
  Projection projection_;
  Stage stage_;
  Doors doors_;
  ServiceNavigator navigator_;
  Cast cast_;
  WallAudit walls_;
  StuckAudit stuck_;
  Report report_;

  ClientStats setup_;         // What fetching the map took, which the report leaves out.
  Ticket older_tickets_ = 0;  // Those after it were asked on the last tick.
  std::string newest_version_;
  npc::Tick next_field_at_ = 0;
  absl::Status fate_;
};

}  // namespace jerboa::swarm
