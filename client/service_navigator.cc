#include "client/service_navigator.h"

#include <utility>

namespace jerboa {

ServiceNavigator::ServiceNavigator(Client& client, v1::FindPathRequest request,
                                   Projection projection)
    : client_(client),
      request_(std::move(request)),
      instance_{request_.map(), request_.instance()},
      projection_(std::move(projection)) {}

ServiceNavigator::~ServiceNavigator() {
  for (const auto& [npc, answer] : answers_) {
    if (!answer) client_.Cancel(npc);
  }
}

void ServiceNavigator::Request(npc::NpcId npc, npc::Vec2 start, npc::Vec2 goal) {
  v1::Query query;
  v1::FindPathRequest& request = *query.mutable_find_path() = request_;
  *request.mutable_start() = projection_.to_map(npc, Projection::End::kStart, start);
  *request.mutable_goal() = projection_.to_map(npc, Projection::End::kGoal, goal);
  answers_[npc].reset();
  client_.Ask(std::move(query), {.npc = npc, .on_reply = [this](Reply& reply) { OnReply(reply); }});
}

std::optional<npc::PathAnswer> ServiceNavigator::Take(npc::NpcId npc) {
  const auto found = answers_.find(npc);
  if (found == answers_.end()) return std::nullopt;
  // The game may have asked something else for this NPC, and the walk must not wait for ever.
  if (!found->second && client_.IsPending(npc)) return std::nullopt;
  return std::move(answers_.extract(found).mapped())
      .value_or(npc::PathAnswer{npc::PathAnswer::Kind::kError});
}

void ServiceNavigator::Cancel(npc::NpcId npc) {
  const auto node = answers_.extract(npc);
  if (node && !node.mapped()) client_.Cancel(npc);
}

uint64_t ServiceNavigator::MapChanges() const {
  return reloads_ + client_.InstanceRevision(instance_);
}

void ServiceNavigator::OnReply(const Reply& reply) {
  if (observer_) observer_(reply);
  if (!reply.answer.ok()) {
    answers_[*reply.npc] = {npc::PathAnswer::Kind::kError};
    return;
  }
  const v1::FindPathResponse& response = reply.answer->find_path();
  if (response.map_version() != map_version_) {
    reloads_ += !map_version_.empty();
    map_version_ = response.map_version();
  }
  using enum npc::PathAnswer::Kind;
  const auto kind = response.outcome() == v1::OUTCOME_FOUND ? kFound : kPartial;
  answers_[*reply.npc] = {response.x().empty() ? kNoPath : kind, ToPath(response, projection_)};
}

}  // namespace jerboa
