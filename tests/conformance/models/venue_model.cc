#include "tests/conformance/models/venue_model.h"

#include <algorithm>

#include "tests/conformance/dice.h"

namespace jerboa::conformance {

VenueModel::VenueModel(const VenueSketch& venue, bool accessible, const std::set<std::string>& shut)
    : Model({.unit = VenueSketch::kRoomSide, .continuous = true}) {
  for (const VenueSketch::Room& room : venue.rooms) AddPlace(room.middle, !room.filled);
  for (const VenueSketch::Passage& passage : venue.passages) {
    const double cost = Distance(position(passage.from.place), passage.from.at) + passage.cost +
                        Distance(passage.to.at, position(passage.to.place));
    const bool barred = shut.contains(passage.id) || (accessible && !passage.accessible);
    AddArc(passage.from.place, {passage.to.place, cost, passage.id}, barred);
    if (!barred) passages_.push_back(passage);
  }
}

std::optional<Place> VenueModel::Under(const Point& point, double /*snap_radius*/) const {
  const std::vector<Place> rooms = PlacesAt(point);
  return rooms.empty() ? std::nullopt : std::optional(rooms[0]);
}

bool VenueModel::IsOnMap(const Point& point) const {
  for (Place room = 0; room < size(); ++room) {
    if (Apart(room, point) == 0) return true;
  }
  return false;
}

Point VenueModel::NearestOn(Place place, const Point& point) const {
  constexpr double kHalf = VenueSketch::kRoomSide / 2;
  const Point& middle = position(place);
  return {std::clamp(point.x, middle.x - kHalf, middle.x + kHalf),
          std::clamp(point.y, middle.y - kHalf, middle.y + kHalf), middle.z};
}

// A room is convex, so a segment whose ends are in it crosses no wall.
std::optional<Walk> VenueModel::Follow(const Walk& walk, const Point& from, const Point& to,
                                       const std::string& link) const {
  const auto on_to = [&](Place room, double cost) {
    return Walk{{room}, walk.least + cost, walk.most + cost};
  };
  const Place room = walk.places[0];
  if (link.empty() && Apart(room, to) <= traits().blur) return on_to(room, Distance(from, to));
  for (const VenueSketch::Passage& passage : passages_) {
    if (passage.id == link && passage.from.place == room &&
        Distance(passage.from.at, from) <= traits().blur &&
        Distance(passage.to.at, to) <= traits().blur) {
      return on_to(passage.to.place, passage.cost);
    }
  }
  return std::nullopt;
}

// The way by the rooms' middles keeps clear of the walls, and the graph's is at most 6% longer.
double VenueModel::Bound(const Spot& start, const Spot& end, double by_arcs) const {
  return 1.06 * (Distance(start.at, position(start.place)) + by_arcs +
                 Distance(position(end.place), end.at));
}

std::vector<Refusal> VenueModel::RefusalsOf(const PathQuery& /*query*/) const {
  return {{"findpath"}};
}

Point VenueModel::PointOn(Place place, std::mt19937& random) const {
  const auto near = [&](double middle) { return middle + (Pick(random, 47) - 23) / 10.0; };
  return {near(position(place).x), near(position(place).y), position(place).z};
}

Point VenueModel::PointOffMap(std::mt19937& random) const {
  Point point = PointOn(Pick(random, size()), random);
  point.x = -5;
  return point;
}

}  // namespace jerboa::conformance
