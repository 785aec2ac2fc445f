#include "maps/formats/imdf/openings.h"

#include <algorithm>
#include <utility>

#include "maps/venue/shapes.h"

namespace jerboa::indoor {

Openings::Openings(Plan& plan, double tolerance, Pace& pace)
    : plan_(plan), tolerance_(tolerance), pace_(pace) {
  for (uint32_t floor = 0; floor < plan.floors.size(); ++floor) {
    floors_[plan.floors[floor].ordinal].push_back(floor);
    const std::vector<Door>& doors = plan.floors[floor].doors;
    for (size_t i = 0; i < doors.size(); ++i) openings_.insert({doors[i].label.id, {floor, i}});
  }
}

const Openings::Space* Openings::UnitAt(Vec point, uint32_t floor) {
  const auto known = units_.try_emplace(floor);
  std::vector<Space>& units = known.first->second;
  if (known.second) {
    Shapes shapes;
    for (const Area& area : plan_.floors[floor].areas) {
      if (!pace_.GoOn()) break;
      const Shapes::Shape shape = shapes.Union(area.polygons);
      units.push_back(
          {floor, area.label.id, shapes.AreaOf(shape), PolygonLocator(shapes.PolygonsOf(shape))});
    }
    std::ranges::stable_sort(units, {}, &Space::size);
  }
  const auto found = std::ranges::find_if(
      units, [&](const Space& unit) { return unit.locator.Find(point).has_value(); });
  return found != units.end() ? &*found : nullptr;
}

Openings::Opening& Openings::WithSides(Opening& opening) {
  constexpr double kStep = 0.05;
  if (std::exchange(opening.probed, true) || !pace_.GoOn()) return opening;
  const Segment line = DoorOf(opening).LongestPiece();
  const auto probe = [&](double offset) {
    const Vec point = line.At(0.5) + LeftOf(line.direction()) * offset;
    const Space* unit = UnitAt(point, opening.floor);
    for (const uint32_t floor : floors_[plan_.floors[opening.floor].ordinal]) {
      if (unit == nullptr && floor != opening.floor) unit = UnitAt(point, floor);
    }
    return unit;
  };
  for (int step = 1; (step - 2) * kStep < tolerance_; ++step) {
    opening.left = probe(step * kStep);
    opening.right = probe(-step * kStep);
    if (opening.left != nullptr && opening.right != nullptr && opening.left != opening.right) break;
  }
  return opening;
}

std::vector<std::string> Openings::UnitsAt(const std::string& id) {
  const auto found = openings_.find(id);
  if (found == openings_.end()) return {id};
  std::vector<std::string> ids;
  for (const Space* unit : {WithSides(found->second).left, found->second.right}) {
    if (unit != nullptr) ids.push_back(unit->id);
  }
  return ids;
}

bool Openings::Direct(Opening& opening, std::span<const std::string> before,
                      std::span<const std::string> after, bool directed) {
  const auto among = [](const Space* unit, std::span<const std::string> ids) {
    return unit != nullptr && std::ranges::count(ids, unit->id) > 0;
  };
  const bool rightwards = among(opening.left, before) || among(opening.right, after);
  const bool leftwards = among(opening.right, before) || among(opening.left, after);
  if (directed && rightwards == leftwards) return false;
  opening.rightwards |= rightwards || !directed;
  opening.leftwards |= leftwards || !directed;
  return true;
}

bool Openings::Follow(std::span<const std::string> way, bool directed) {
  bool passed = false;
  bool clear = true;
  for (size_t i = 0; i < way.size() && pace_.GoOn(); ++i) {
    const bool last = i + 1 == way.size();
    const auto named = openings_.equal_range(way[i]);
    for (auto entry = named.first; entry != named.second; ++entry) {
      Opening& opening = WithSides(entry->second);
      passed = true;
      // Where the way names neither of its units, it shares one with the opening before or after.
      clear &= Direct(opening, way.first(i), way.subspan(i + 1), directed) ||
               Direct(opening, UnitsAt(i > 0 ? way[i - 1] : ""), UnitsAt(last ? "" : way[i + 1]),
                      directed);
    }
    if (last || named.first != named.second || openings_.contains(way[i + 1])) continue;
    // From one unit straight to the next is by any opening between them.
    for (auto& entry : openings_) {
      Opening& opening = WithSides(entry.second);
      if (opening.left == nullptr || opening.right == nullptr ||
          std::minmax(opening.left->id, opening.right->id) != std::minmax(way[i], way[i + 1])) {
        continue;
      }
      passed |= Direct(opening, way.subspan(i, 1), way.subspan(i + 1, 1), directed);
    }
  }
  return passed && clear;
}

// An opening is on one level, so the level beyond it gets a copy, unless it has one of its own.
void Openings::JoinLevels(Opening& opening) {
  if (WithSides(opening).left == nullptr || opening.right == nullptr ||
      (opening.left->floor == opening.floor) == (opening.right->floor == opening.floor)) {
    return;
  }
  const uint32_t beyond =
      (opening.left->floor == opening.floor ? opening.right : opening.left)->floor;
  Door& door = DoorOf(opening);
  door.beyond = beyond;
  const Segment line = door.LongestPiece();
  const auto is_twin = [&](const Door& other) {
    const Segment its = other.LongestPiece();
    return std::min(its.DistanceTo(line.At(0.5)), line.DistanceTo(its.At(0.5))) <= tolerance_;
  };
  std::vector<Door>& doors = plan_.floors[beyond].doors;
  auto twin = std::ranges::find_if(doors, is_twin);
  if (twin == doors.end()) {
    twin = doors.insert(twin, door);
    twin->implied = true;
  }
  twin->beyond = opening.floor;
}

void Openings::Finish() && {
  for (auto& entry : openings_) {
    Opening& opening = entry.second;
    if (opening.leftwards != opening.rightwards) {
      (opening.leftwards ? DoorOf(opening).to_right : DoorOf(opening).to_left).clear();
    }
    if (floors_[plan_.floors[opening.floor].ordinal].size() > 1) JoinLevels(opening);
  }
}

}  // namespace jerboa::indoor
