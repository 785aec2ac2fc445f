#pragma once

#include <barrier>
#include <memory>
#include <thread>
#include <vector>

#include "loadtest/swarm/swarm.h"
#include "loadtest/swarm/zone.h"

namespace jerboa::swarm {

// All the zones, shared out among game loops that tick together, each on its own thread.
class Realm {
 public:
  // Blocks to fetch the maps. `options` must have a server's address and names.
  static absl::StatusOr<std::unique_ptr<Realm>> Open(const SwarmOptions& options);
  ~Realm();

  absl::Status Step();
  // Blocks until the tick's answers have come.
  void Wait(std::chrono::milliseconds timeout);

  // When the next tick would begin: collects the last answers, and deletes the instances. Gives
  // whether the server's doors were the zones'. Blocks.
  bool Close();

  // Fills in who is there, and the counts so far.
  void Describe(Report& report) const;

  const Zone& first_zone() const { return *zones_[0]; }

 private:
  struct Shard {
    GameLoop loop;
    std::vector<Zone*> zones = {};
    size_t npcs = 0;
    absl::Status fate = {};
  };

  Realm(std::vector<std::unique_ptr<Shard>> shards, std::vector<Plot> plots, uint64_t seed);

  static void Tick(Shard& shard);

  std::vector<std::unique_ptr<Shard>> shards_;
  Gazetteer gazetteer_;
  std::vector<std::unique_ptr<Zone>> zones_;
  std::barrier<> turn_;  // Each thread passes it at the start of a tick, and at the end.
  bool ended_ = false;
  std::vector<std::jthread> threads_;  // For all shards but the first, which is the caller's.
};

}  // namespace jerboa::swarm
