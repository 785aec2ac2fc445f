#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "maps/venue/venue.h"
#include "solvers/search/regions.h"
#include "solvers/surface/venue/floor_layout.h"

// Each room gets nodes round its corners, at its doors and stops, and in its middle. An edge is
// added where it keeps the clearance and the way so far is over 6% longer. Doors are the only edges
// between rooms, and they and connectors the only ones between floors. The clearance shrinks to no
// less than half of min_door_width. Rooms are *behind* a restricted area if they have no public way
// in, and at most a fifth of the nodes of their building's largest public part.

namespace jerboa::indoor {

// Builds the graph on which a venue is searched. `source` is what `data` was read from: it names
// it in errors, and is told of the progress.
absl::StatusOr<Venue> BuildVenue(VenueData data, const MapSource& source);

// A node in a door whose other side is on another floor.
struct Outlet {
  Doorway doorway;
  uint32_t floor;
  uint32_t node;
  bool room_on_left;
};

// What the stages of BuildVenue, which follow in their order, hand on to each other.
struct Draft {
  // Where an anchor is: its own point if that agrees with its area, or else inside the area.
  Vec PointOf(const Anchor& anchor) const;

  // A zone of its own for a limited access; 0 for a free one.
  uint32_t NewZone(const Access& access, bool is_area = false);

  void Warn(std::string text) { venue.plan.report.warnings.push_back(std::move(text)); }

  Pace& pace;
  Venue venue;
  std::vector<FloorLayout> layouts;
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  Regions regions;                                  // Once the graph is made.
  std::vector<std::optional<uint32_t>> stop_nodes;  // By stop, where it has room for one.
  std::vector<Outlet> outlets;
  std::vector<std::vector<bool>> room_has_exit;  // By floor and room.
};

// Gives the ways through one door or stop their zones, one for each access.
class ZoneMaker {
 public:
  ZoneMaker(Draft& draft, bool is_area) : draft_(draft), is_area_(is_area) {}

  uint32_t For(const Access& access) {
    uint32_t& zone = zones_[(access.restricted ? 2 : 0) + (access.steps ? 1 : 0)];
    if (zone == 0) zone = draft_.NewZone(access, is_area_);
    return zone;
  }

 private:
  Draft& draft_;
  bool is_area_;
  std::array<uint32_t, 4> zones_{};
};

// Gives the stops that are `stacked` rides to those straight above them.
absl::Status StackStops(Plan& plan, Pace& pace);

// Adds the next floor, with its nodes, edges and doors.
absl::Status BuildFloor(Draft& draft);

// Makes a stop of each outlet, with a ride to the one that faces it.
void PairOutlets(Draft& draft);

// Adds the shafts and edges that join the floors.
void BuildConnectors(Draft& draft);

// Once the graph is made: adds notes and warnings about the venue to its report.
void Review(Draft& draft);

// Groups the restricted areas that adjoin, with the rooms behind them.
void FindEnclaves(Draft& draft);

}  // namespace jerboa::indoor
