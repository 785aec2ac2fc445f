#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>

#include "client/client.h"
#include "client/npc/navigator.h"
#include "client/npc_maps.h"

namespace jerboa {

// Gets MoveTo's paths from the service, for one kind of mover on one map or instance. Its queries
// leave with the client's Flush, and their answers arrive during its Collect.
//
// It learns of a door from the client, and of a reloaded map from the next path that it is given.
class ServiceNavigator final : public npc::Navigator {
 public:
  // Every query is `request` with a start and a goal filled in, so that names the map, instance,
  // profile, shape, crowd and limits. Flee and Surround take from it what they can. `client` must
  // outlive the navigator.
  ServiceNavigator(Client& client, v1::FindPathRequest request, Projection projection);
  ServiceNavigator(const ServiceNavigator&) = delete;
  ServiceNavigator& operator=(const ServiceNavigator&) = delete;
  ~ServiceNavigator() override;

  // Shows every reply, errors too, to a log or to metrics.
  void Observe(std::function<void(const Reply&)> observer) { observer_ = std::move(observer); }

  void Request(npc::NpcId npc, npc::Vec2 start, npc::Vec2 goal) override;
  std::optional<npc::PathAnswer> Take(npc::NpcId npc) override;
  void Cancel(npc::NpcId npc) override;
  uint64_t MapChanges() const override;
  bool RequestRange(npc::NpcId npc, npc::Vec2 start, npc::Vec2 target,
                    const npc::Range& range) override;
  bool RequestFlight(npc::NpcId npc, npc::Vec2 start, std::span<const npc::Vec2> threats,
                     const npc::Flight& flight) override;
  bool RequestSurround(npc::NpcId pack, std::span<const npc::Mover> movers, npc::Vec2 target,
                       const npc::Range& range) override;

 private:
  v1::Query PathQuery(npc::NpcId npc, npc::Vec2 start, npc::Vec2 goal) const;
  void Send(npc::NpcId npc, v1::Query query);
  void OnReply(const Reply& reply);
  void NoteVersion(const std::string& map_version);

  Client& client_;
  v1::FindPathRequest request_;
  InstanceName instance_;
  Projection projection_;
  std::function<void(const Reply&)> observer_;
  // Empty while the query is out.
  std::unordered_map<npc::NpcId, std::optional<npc::PathAnswer>> answers_;
  std::string map_version_;
  uint64_t reloads_ = 0;
};

}  // namespace jerboa
