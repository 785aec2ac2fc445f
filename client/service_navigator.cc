#include "client/service_navigator.h"

#include <utility>

namespace jerboa {
namespace {

template <class Request>
void CopyMover(const v1::FindPathRequest& from, Request& to) {
  to.set_map(from.map());
  to.set_instance(from.instance());
  to.set_min_revision(from.min_revision());
  *to.mutable_ignore_patches() = from.ignore_patches();
  to.set_profile(from.profile());
  *to.mutable_avoid() = from.avoid();
  to.set_crowd(from.crowd());
}

// Leaves the metric as it is.
void SetRange(const npc::Range& range, v1::Range& message) {
  message.set_min(range.min);
  message.set_max(range.max);
  message.set_needs_sight(range.needs_sight);
}

template <class Response>
npc::PathAnswer AnswerOf(const Response& response, const Projection& projection) {
  using enum npc::PathAnswer::Kind;
  const auto kind = response.outcome() == v1::OUTCOME_FOUND ? kFound : kPartial;
  return {response.x().empty() ? kNoPath : kind, ToPath(response, projection)};
}

}  // namespace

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

v1::Query ServiceNavigator::PathQuery(npc::NpcId npc, npc::Vec2 start, npc::Vec2 goal) const {
  v1::Query query;
  v1::FindPathRequest& request = *query.mutable_find_path() = request_;
  *request.mutable_start() = projection_.to_map(npc, Projection::End::kStart, start);
  *request.mutable_goal() = projection_.to_map(npc, Projection::End::kGoal, goal);
  return query;
}

void ServiceNavigator::Request(npc::NpcId npc, npc::Vec2 start, npc::Vec2 goal) {
  Send(npc, PathQuery(npc, start, goal));
}

bool ServiceNavigator::RequestRange(npc::NpcId npc, npc::Vec2 start, npc::Vec2 target,
                                    const npc::Range& range) {
  v1::Query query = PathQuery(npc, start, target);
  SetRange(range, *query.mutable_find_path()->mutable_range());
  Send(npc, std::move(query));
  return true;
}

bool ServiceNavigator::RequestFlight(npc::NpcId npc, npc::Vec2 start,
                                     std::span<const npc::Vec2> threats,
                                     const npc::Flight& flight) {
  v1::Query query;
  v1::FleeRequest& request = *query.mutable_flee();
  CopyMover(request_, request);
  *request.mutable_start() = projection_.to_map(npc, Projection::End::kStart, start);
  for (const npc::Vec2 threat : threats)
    *request.add_threats() = projection_.to_map(npc, Projection::End::kGoal, threat);
  request.set_distance(flight.distance);
  request.set_clearance(flight.clearance);
  request.set_max_cost(flight.max_cost);
  Send(npc, std::move(query));
  return true;
}

bool ServiceNavigator::RequestSurround(npc::NpcId pack, std::span<const npc::Mover> movers,
                                       npc::Vec2 target, const npc::Range& range) {
  v1::Query query;
  v1::SurroundRequest& request = *query.mutable_surround();
  CopyMover(request_, request);
  request.set_shape(request_.shape());
  *request.mutable_target() =
      projection_.to_map(movers.empty() ? pack : movers[0].npc, Projection::End::kGoal, target);
  for (const auto& [npc, position] : movers)
    *request.add_movers() = projection_.to_map(npc, Projection::End::kStart, position);
  SetRange(range, *request.mutable_range() = request_.range());
  Send(pack, std::move(query));
  return true;
}

void ServiceNavigator::Send(npc::NpcId npc, v1::Query query) {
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
  npc::PathAnswer& answer = answers_[*reply.npc].emplace();
  if (reply.answer->has_surround()) {
    NoteVersion(reply.answer->surround().map_version());
    answer.kind = npc::PathAnswer::Kind::kFound;
    for (const v1::MoverPath& path : reply.answer->surround().paths())
      answer.movers.push_back(AnswerOf(path, projection_));
  } else if (reply.answer->has_flee()) {
    NoteVersion(reply.answer->flee().map_version());
    answer = AnswerOf(reply.answer->flee(), projection_);
  } else {
    NoteVersion(reply.answer->find_path().map_version());
    answer = AnswerOf(reply.answer->find_path(), projection_);
  }
}

void ServiceNavigator::NoteVersion(const std::string& map_version) {
  if (map_version == map_version_) return;
  reloads_ += !map_version_.empty();
  map_version_ = map_version;
}

}  // namespace jerboa
