#include <map>
#include <set>

#include "base/union_find.h"
#include "maps/venue/shapes.h"
#include "solvers/surface/venue/builder.h"

namespace jerboa::indoor {
namespace {

// A stop that is drawn as a point covers a square of this half width.
constexpr double kPointStopReach = 0.75;
// Of the smaller stop. Less is the sliver that two neighbouring shafts share.
constexpr double kLeastOverlap = 0.1;

struct Footprint {
  uint32_t stop;
  int32_t ordinal;
  Shapes::Shape shape;
  Bounds bounds;
};

Footprint FootprintOf(const Plan& plan, uint32_t stop, Shapes& shapes) {
  const Anchor& anchor = plan.stops[stop].anchor;
  const PlanFloor& floor = plan.floors[anchor.floor];
  Footprint footprint{stop, floor.ordinal,
                      anchor.area ? shapes.Union(floor.areas[*anchor.area].polygons)
                                  : shapes.Around({{*anchor.at, *anchor.at}}, kPointStopReach)};
  for (const Polygon& polygon : shapes.PolygonsOf(footprint.shape)) {
    for (const Vec point : polygon[0]) footprint.bounds.Add(point);
  }
  return footprint;
}

void AddRide(Draft& draft, const Stop& from, const Stop& to, GraphEdge edge) {
  const Venue& venue = draft.venue;
  const int rise =
      venue.plan.floors[to.anchor.floor].ordinal - venue.plan.floors[from.anchor.floor].ordinal;
  if (rise * from.direction < 0 || rise * to.direction < 0) return;
  const double usual =
      from.kind == NodeKind::kLift ? venue.settings.lift_floor_cost : venue.settings.vertical_cost;
  edge.cost = from.floor_cost.value_or(to.floor_cost.value_or(usual)) * std::abs(rise);
  // A long ramp is no portal. A lift goes straight up, wherever in its car the nodes fell.
  if (from.kind != NodeKind::kLift || rise == 0) {
    const Vec run = Flat(draft.nodes[edge.to].position) - Flat(draft.nodes[edge.from].position);
    edge.cost = std::max(edge.cost, Length(run));
  }
  draft.edges.push_back(edge);
}

// Adds the edges between a landing's floor and its shaft.
void AddBoarding(Draft& draft, const Stop& stop, const Landing& landing) {
  const Access own{.steps = stop.kind == NodeKind::kStairs || stop.kind == NodeKind::kEscalator};
  const double boarding = stop.boarding_cost.value_or(
      stop.kind == NodeKind::kLift ? draft.venue.settings.lift_boarding_cost : 0);
  ZoneMaker zones(draft, /*is_area=*/stop.guards);
  for (const Access& way : stop.entries) {
    draft.edges.push_back(
        {landing.node, landing.shaft, boarding, landing.fitting, zones.For(way | own)});
  }
  for (const Access& way : stop.exits) {
    draft.edges.push_back({landing.shaft, landing.node, 0, landing.fitting, zones.For(way | own)});
  }
}

}  // namespace

absl::Status StackStops(Plan& plan, Pace& pace) {
  Shapes shapes;
  std::vector<Footprint> footprints;
  for (uint32_t stop = 0; stop < plan.stops.size(); ++stop) {
    if (plan.stops[stop].stacked) footprints.push_back(FootprintOf(plan, stop, shapes));
  }
  std::ranges::stable_sort(footprints, {}, &Footprint::ordinal);
  for (const Footprint& low : footprints) {
    if (!pace.GoOn()) return pace.status();
    const Stop& stop = plan.stops[low.stop];
    // A lift may pass floors by. Anything else leads to the next floor that the venue has.
    int32_t highest = INT32_MAX;
    for (const PlanFloor& floor : plan.floors) {
      if (stop.kind != NodeKind::kLift && floor.ordinal > low.ordinal) {
        highest = std::min(highest, floor.ordinal);
      }
    }
    std::vector<std::pair<double, uint32_t>> partners;
    for (const Footprint& high : footprints) {
      if (high.ordinal > highest) break;
      if (high.ordinal <= low.ordinal || plan.stops[high.stop].kind != stop.kind ||
          !low.bounds.Meets(high.bounds)) {
        continue;
      }
      const double overlap = shapes.AreaOf(shapes.Intersection(low.shape, high.shape));
      if (overlap < kLeastOverlap * std::min(shapes.AreaOf(low.shape), shapes.AreaOf(high.shape))) {
        continue;
      }
      partners.emplace_back(overlap, high.stop);
      highest = high.ordinal;
    }
    // Stairs may fork. Of a bank of lifts or escalators, only one is this one.
    if (stop.kind != NodeKind::kStairs && !partners.empty())
      partners = {std::ranges::max(partners)};
    for (const auto& partner : partners) plan.rides.push_back({low.stop, partner.second});
  }
  return shapes.status(plan.floors[0].label.file);
}

void PairOutlets(Draft& draft) {
  Plan& plan = draft.venue.plan;
  const std::vector<Outlet>& outlets = draft.outlets;
  const auto at = [&](const Outlet& outlet) { return Flat(draft.nodes[outlet.node].position); };
  std::map<uint32_t, uint32_t> stops;  // By node.
  const auto stop_of = [&](const Outlet& outlet) {
    const auto known = stops.emplace(outlet.node, plan.stops.size());
    if (!known.second) return known.first->second;
    const Door& door = *outlet.doorway.door;
    draft.stop_nodes.emplace_back(outlet.node);
    plan.stops.push_back({.label = door.label,
                          .kind = NodeKind::kDoor,
                          .anchor = {outlet.floor, at(outlet)},
                          .entries = outlet.room_on_left ? door.to_right : door.to_left,
                          .exits = outlet.room_on_left ? door.to_left : door.to_right,
                          .guards = door.guards});
    return known.first->second;
  };
  std::set<std::pair<uint32_t, uint32_t>> pairs;
  for (const Outlet& here : outlets) {
    if (!draft.pace.GoOn()) return;
    const Outlet* nearest = nullptr;
    for (const Outlet& there : outlets) {
      if (there.floor != here.doorway.door->beyond ||
          there.doorway.line.DistanceTo(at(here)) > here.doorway.depth + there.doorway.depth) {
        continue;
      }
      if (nearest == nullptr || Distance(at(here), at(there)) < Distance(at(here), at(*nearest))) {
        nearest = &there;
      }
    }
    if (nearest == nullptr) continue;
    const uint32_t from = stop_of(here);
    const uint32_t to = stop_of(*nearest);
    if (pairs.insert(std::minmax(from, to)).second) plan.rides.push_back({from, to});
  }
}

void BuildConnectors(Draft& draft) {
  Venue& venue = draft.venue;
  const std::vector<Stop>& stops = venue.plan.stops;
  UnionFind groups(stops.size());
  std::vector<bool> partnered(stops.size());
  for (const Ride& ride : venue.plan.rides) {
    groups.Join(ride.from, ride.to);
    partnered[ride.from] = partnered[ride.to] = true;
  }
  std::map<std::pair<uint32_t, std::string>, uint32_t> doors;  // Fittings, by floor and id.
  for (uint32_t i = 1; i < venue.fittings.size(); ++i) {
    doors.emplace(std::pair(venue.fittings[i].floor, venue.fittings[i].label.id), i);
  }
  // A stop with nowhere to stand still gets a shaft, so that a lift can pass it by.
  std::map<uint32_t, uint32_t> fittings;
  for (uint32_t i = 0; i < stops.size(); ++i) {
    const Stop& stop = stops[i];
    if (!partnered[i]) {
      draft.Warn(stop.label.Describe(NameOf(stop.kind)) + ": has no partner on another floor");
    }
    const auto shaft = static_cast<uint32_t>(draft.nodes.size());
    const uint32_t node = draft.stop_nodes[i].value_or(shaft);
    const Vec at = node != shaft ? Flat(draft.nodes[node].position) : draft.PointOf(stop.anchor);
    const size_t next = venue.fittings.size();
    const uint32_t fitting =
        stop.kind == NodeKind::kDoor
            ? doors.emplace(std::pair(stop.anchor.floor, stop.label.id), next).first->second
            : fittings.emplace(groups.Root(i), next).first->second;
    if (fitting == next)
      venue.fittings.push_back({stop.label, stop.kind, stop.anchor.floor, {at, at}});
    venue.fitting_names.AddId(stop.connector, fitting);
    venue.fitting_names.AddId(stop.label.id, fitting);
    venue.fitting_names.AddName(stop.label.name, fitting);

    const double height =
        venue.plan.floors[stop.anchor.floor].ordinal * venue.settings.floor_height;
    draft.nodes.push_back({Lift(at, height), static_cast<int32_t>(stop.anchor.floor), stop.kind});
    venue.landings.push_back({stop.label, fitting, node, shaft});
    if (node != shaft) AddBoarding(draft, stop, venue.landings.back());
  }
  for (const Ride& ride : venue.plan.rides) {
    const uint32_t from = venue.landings[ride.from].shaft;
    const uint32_t to = venue.landings[ride.to].shaft;
    AddRide(draft, stops[ride.from], stops[ride.to], {from, to});
    if (!ride.one_way) AddRide(draft, stops[ride.to], stops[ride.from], {to, from});
  }
}

}  // namespace jerboa::indoor
