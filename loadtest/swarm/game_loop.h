#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "loadtest/swarm/report.h"

namespace jerboa::swarm {

// One thread's client, and the counts of the zones that share it.
class GameLoop {
 public:
  // All its instances take the key `route`, so that a tick is one message.
  GameLoop(std::unique_ptr<Client> client, std::string route)
      : client_(std::move(client)), route_(std::move(route)) {}

  // Blocks until all are answered, which the client's deadline bounds. They are not counted.
  std::vector<absl::StatusOr<v1::GetMapResponse>> FetchMaps(
      const std::vector<v1::GetMapRequest>& requests);

  // Begins a tick.
  void Collect();
  // When the next tick would begin: blocks to collect the last answers.
  void CollectTheRest();

  // Counts any reply. False if it is an error.
  bool Count(const Reply& reply);

  Client& client() { return *client_; }
  const std::string& route() const { return route_; }
  Counts& counts() { return counts_; }

 private:
  std::unique_ptr<Client> client_;
  std::string route_;
  Counts counts_;
  ClientStats setup_;         // What fetching the maps took.
  Ticket older_tickets_ = 0;  // Those after it were asked on the last tick.
};

}  // namespace jerboa::swarm
