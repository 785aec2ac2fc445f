#include "maps/venue/venue.h"

namespace jerboa::indoor {
namespace {

size_t BytesOfLabel(const Label& label) {
  return label.file.size() + label.id.size() + label.name.size();
}

size_t BytesOfPolygons(const std::vector<Polygon>& polygons) {
  size_t bytes = 0;
  for (const Polygon& polygon : polygons) {
    for (const Line& ring : polygon) bytes += 2 * sizeof(Line) + ring.capacity() * sizeof(Vec);
  }
  return bytes;
}

}  // namespace

size_t Venue::Bytes() const {
  size_t bytes = sizeof(*this) + graph.Bytes() + floor_names.Bytes() + place_names.Bytes() +
                 fitting_names.Bytes() + plan.stops.size() * (sizeof(Stop) + sizeof(Landing));
  for (size_t i = 0; i < floors.size(); ++i) {
    const PlanFloor& floor = plan.floors[i];
    bytes += floors[i].Bytes() + walls[i].capacity() * sizeof(Segment) +
             BytesOfPolygons(floor.outline) + BytesOfPolygons(floor.solids) +
             BytesOfPolygons(floor.obstacles) + BytesOfPolygons({floor.walls}) +
             floor.doors.size() * sizeof(Door);
    for (const Area& area : floor.areas) {
      bytes += sizeof(area) + BytesOfLabel(area.label) + BytesOfPolygons(area.polygons);
    }
  }
  for (const Fitting& fitting : fittings)
    bytes += sizeof(fitting) + 2 * BytesOfLabel(fitting.label);
  for (size_t i = 0; i < places.size(); ++i) {
    bytes += sizeof(PlanPlace) + BytesOfLabel(plan.places[i].label) + sizeof(Foothold) +
             places[i].links.capacity() * sizeof(Foothold::Link);
  }
  return bytes;
}

}  // namespace jerboa::indoor
