#pragma once

#include <set>
#include <string>
#include <vector>

#include "tests/conformance/model.h"

namespace jerboa::conformance {

// Square rooms on floors. A point's z is the number of its floor.
struct VenueSketch {
  static constexpr double kRoomSide = 6;

  struct Room {
    Point middle;
    bool filled = false;  // By furniture, from wall to wall. It has no passages.
  };

  // One way through a door, whose two ends are one point, or one ride between two floors.
  struct Passage {
    std::string id;
    Spot from;
    Spot to;
    double cost = 0;
    bool accessible = true;
  };

  std::vector<Room> rooms;
  std::vector<Passage> passages;
};

// A place is a room. Reachability and the cost of a given route are exact. A route keeps its
// distance from the walls, so the least cost is only bounded.
class VenueModel final : public Model {
 public:
  VenueModel(const VenueSketch& venue, bool accessible, const std::set<std::string>& shut);

  std::optional<Place> Under(const Point& point, double snap_radius) const override;
  bool IsOnMap(const Point& point) const override;
  Point NearestOn(Place place, const Point& point) const override;
  std::optional<Walk> Follow(const Walk& walk, const Point& from, const Point& to,
                             const std::string& link) const override;
  double Bound(const Spot& start, const Spot& end, double by_arcs) const override;
  std::vector<Refusal> RefusalsOf(const PathQuery& query) const override;
  Point PointOn(Place place, std::mt19937& random) const override;
  Point PointOffMap(std::mt19937& random) const override;

 private:
  std::vector<VenueSketch::Passage> passages_;  // Those that can be taken.
};

}  // namespace jerboa::conformance
