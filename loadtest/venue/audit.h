#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "maps/venue/venue.h"
#include "solvers/route_query.h"

namespace jerboa::indoor {

// Reads a venue in any format, and builds its graph.
absl::StatusOr<Venue> LoadVenue(const MapSource& source);

// Judges routes by a venue's geometry as it was read, with plain loops over its segments. It uses
// none of the venue's graph or wall index.
class Audit {
 public:
  // `venue` must outlive the audit.
  explicit Audit(const Venue& venue);

  // A point that keeps the clearance, drawn evenly over the ground of one floor. Its
  // `floor` is empty if there is no such point to be found.
  RouteEnd RandomPosition(size_t floor, std::mt19937_64& random) const;

  // What is wrong with a route, or nothing: it crosses a wall away from a door, or a door that it
  // does not list; comes nearer than `clearance` to a wall; has a segment that is too long; or
  // misstates its length.
  std::string Fault(const Route& route, double clearance) const;

  // The length of the shortest way on one floor that keeps the clearance, but for narrow doors,
  // which it passes with all the room that they have. It is found on the full visibility graph of
  // points set every 22.5 degrees round each corner, on the inner side of the true arcs, so it errs
  // on the short side. Areas' costs and limits are ignored.
  std::optional<double> Shortest(const RouteEnd& start, const RouteEnd& goal);

 private:
  struct Wall {
    Segment line;
    Bounds bounds;
    double clearance;  // Less than the full one beside a narrow door.
  };

  struct Level {
    std::vector<Wall> walls;
    Bounds bounds;
    std::vector<Vec> corners;                  // These three are made on first use.
    std::vector<std::vector<uint32_t>> sight;  // By corner.
    std::vector<Vec> normals;
  };

  size_t FloorOf(const std::string& id) const;
  std::string LegFault(const RouteLeg& leg, double clearance) const;
  static void FindCorners(Level& level);
  static bool Sees(const Level& level, const Segment& way);

  const Venue& venue_;
  std::vector<Level> levels_;
};

}  // namespace jerboa::indoor
