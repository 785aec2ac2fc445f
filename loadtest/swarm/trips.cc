#include "loadtest/swarm/trips.h"

#include <algorithm>
#include <utility>

namespace jerboa::swarm {

npc::Progress Trips::Plan(Actor& traveller) {
  using enum npc::Progress;
  const npc::NpcId id = traveller.walk.npc();
  const auto [entry, is_new] = trips_.try_emplace(id);
  Trip& trip = entry->second;
  if (is_new) trip.next.sight = traveller.random.Below(gazetteer_.sights.size());
  const v1::RouteEnd& sight = gazetteer_.sights[trip.next.sight];
  if (sight.map() == instance_.map || trip.answer == kFailure) {
    trips_.erase(entry);
    return kFailure;
  }
  if (trip.answer == kSuccess) {
    traveller.destination = trip.warp;
    return *std::exchange(trip.answer, std::nullopt);
  }
  if (std::exchange(trip.answer, kRunning)) return kRunning;

  v1::Query query;
  v1::FindRouteRequest& request = *query.mutable_find_route();
  request.set_map(instance_.map);
  request.set_instance(instance_.instance);
  const v1::Point start =
      projection_.to_map(id, Projection::End::kStart, traveller.body().position);
  request.mutable_start()->set_x(start.x());
  request.mutable_start()->set_y(start.y());
  *request.mutable_goal() = sight;
  const auto take = [this, &trip](Reply& reply) {
    loop_.counts().routes += reply.answer.ok();
    trip.answer =
        loop_.Count(reply) && Follow(reply.answer->find_route(), trip) ? kSuccess : kFailure;
  };
  loop_.client().Ask(std::move(query), {.on_reply = take});
  return kRunning;
}

bool Trips::Follow(const v1::FindRouteResponse& route, Trip& trip) const {
  const auto& legs = route.legs();
  const auto is_abroad = [&](const v1::RouteLeg& leg) { return leg.map() != instance_.map; };
  const auto abroad = std::find_if(legs.begin(), legs.end(), is_abroad);
  const auto landing = std::find_if(abroad, legs.end(), [&](const v1::RouteLeg& leg) {
    return gazetteer_.zones.contains(leg.map());
  });
  if (abroad == legs.begin() || landing == legs.end()) return false;
  const v1::Passage& exit = std::prev(abroad)->exit();
  trip.warp = projection_.from_map(static_cast<float>(exit.x()), static_cast<float>(exit.y()), 0);
  trip.next.zone = gazetteer_.zones.at(landing->map());
  trip.next.landing = {landing->x(0), landing->y(0)};
  return true;
}

Departure Trips::Leave(npc::NpcId traveller) { return trips_.extract(traveller).mapped().next; }

void Trips::Arrive(npc::NpcId traveller, const Departure& departure) {
  trips_[traveller].next = departure;
}

}  // namespace jerboa::swarm
