#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client_options.h"
#include "jerboa/v1/instance_service.pb.h"
#include "jerboa/v1/path_service.pb.h"

namespace jerboa {

class Transport;

// Numbers a client's queries in the order that they were asked, from 1.
using Ticket = uint64_t;

struct Reply {
  Ticket ticket = 0;
  std::optional<uint64_t> npc;
  // The answer of the query's kind. Or the server's error; or DEADLINE_EXCEEDED, whose message has
  // the last failure that was met while retrying.
  absl::StatusOr<v1::Answer> answer;
  std::chrono::microseconds latency{0};  // From Flush until it was ready to be collected.
};

struct AskOptions {
  // A newer query for the same NPC supersedes this one, which then gets no reply.
  std::optional<uint64_t> npc;
  // What a proxy hashes; the map's name by default. A query on an instance of this client's always
  // takes the instance's key instead.
  std::string route;
  std::optional<std::chrono::milliseconds> deadline;  // In place of the client's.
  // Gets the reply during Collect, which then leaves it out. It may Ask and Cancel.
  std::function<void(Reply&)> on_reply;
};

struct InstanceName {
  std::string map;
  std::string instance;

  auto operator<=>(const InstanceName&) const = default;
};

struct InstanceOptions {
  std::string route;        // The map's name by default.
  double idle_seconds = 0;  // See SetInstanceRequest.
};

// Counts since the client was made, as of the last Collect.
struct ClientStats {
  uint64_t queries = 0;  // Asked; and so also the last ticket.
  uint64_t batches = 0;
  uint64_t retried_queries = 0;
  uint64_t superseded_queries = 0;  // With the cancelled ones.
  uint64_t instance_resends = 0;    // Times that a whole instance had to be sent again.
};

// A Jerboa client for a game loop with a fixed tick:
//
//   for (Reply& reply : client->Collect()) ...;  // Answers to earlier ticks.
//   client->Ask(query, {.npc = id});             // Any number of these.
//   client->Flush();
//
// Only Wait blocks: the network, encoding and retries are on a thread of the client's own. Every
// query gets exactly one reply by its deadline, unless it is superseded or cancelled first.
//
// Not thread-safe: give each game loop its own. Destroying it abandons whatever is unanswered.
class Client {
 public:
  // INVALID_ARGUMENT for bad options. The server need not be up yet.
  static absl::StatusOr<std::unique_ptr<Client>> Connect(const ClientOptions& options);

  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // Queues a query until Flush.
  Ticket Ask(v1::Query query, AskOptions options = {});

  // Withdraws the NPC's query, if it has one, even if the answer has already come.
  void Cancel(uint64_t npc);

  // Whether the NPC has a query whose reply has yet to be collected.
  bool IsPending(uint64_t npc) const;

  // Sends one batch for each routing key, with its changes to instances, its crowds and its
  // queries. Flow fields, maps and large changes go in calls of their own, so as not to hold the
  // rest up.
  void Flush();

  // The replies that have come since the last call, in the order of their tickets.
  std::vector<Reply> Collect();

  // Flushes, and blocks until every reply is ready and every change to an instance has been taken
  // or refused. False if time runs out first. For loading screens, shutdown and tests.
  bool Wait(std::chrono::milliseconds timeout);

  // The client keeps these instances' patches, and sends them again to a server that lacks them. A
  // query on one sees every change made before its Flush, or fails: it is never answered without.
  // All the changes between two flushes take effect together.
  void SetInstance(const InstanceName& name, std::vector<v1::Patch> patches,
                   InstanceOptions options = {});
  // Both give NOT_FOUND unless this client has set the instance. Removal comes first.
  absl::Status UpdateInstance(const InstanceName& name, std::vector<std::string> remove,
                              std::vector<v1::Patch> add);
  absl::Status DeleteInstance(const InstanceName& name);

  // The revision that has the latest change, or 0 for no such instance. Revisions start from the
  // time of day, so that a game server that restarts outranks its former self.
  uint64_t InstanceRevision(const InstanceName& name) const;

  // As of the last Collect: OK once the server has taken the latest change, UNAVAILABLE until then,
  // or the server's refusal, which queries on the instance also get until its cause is mended.
  absl::Status InstanceStatus(const InstanceName& name) const;

  // Where bodies stand, until it is set again or deleted. It goes with each batch that names its
  // id, as it stood at those queries' Flush.
  void SetCrowd(v1::Crowd crowd);
  void DeleteCrowd(const std::string& id);

  size_t pending() const;  // Queries whose replies have yet to be collected.
  const ClientStats& stats() const;

 private:
  friend class Transport;
  struct State;

  Client(const ClientOptions& options, std::unique_ptr<Transport> transport);

  std::unique_ptr<State> state_;
};

}  // namespace jerboa
