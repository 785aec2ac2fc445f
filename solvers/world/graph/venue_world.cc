#include "base/status_macros.h"
#include "solvers/surface/venue/builder.h"
#include "solvers/surface/venue/route_finder.h"
#include "solvers/world/graph/feature_world.h"
#include "solvers/world/make_world.h"

namespace jerboa::indoor {
namespace {

// Draws the floors in the venue's own coordinates; given the graph's regions, its edges too.
class VenuePainter {
 public:
  VenuePainter(const Venue& venue, std::span<const uint32_t> shut) : venue_(venue), shut_(shut) {
    view_.geographic = venue.plan.projection.geographic();
  }

  MapView Paint(const Regions* regions) && {
    for (size_t floor = 0; floor < venue_.floors.size(); ++floor) PaintGround(floor);
    if (regions != nullptr) PaintEdges(*regions);
    for (uint32_t i = 1; i < venue_.fittings.size(); ++i) {
      const Fitting& door = venue_.fittings[i];
      if (door.kind != NodeKind::kDoor) continue;
      Add(door.floor, "door", door.label, {door.line.a, door.line.b}).shut = IsShut(i);
    }
    for (size_t i = 0; i < venue_.places.size(); ++i) {
      const Foothold& place = venue_.places[i];
      const Label& label = venue_.plan.places[i].label;
      if (!place.links.empty() && !label.name.empty()) Add(place.floor, "place", label, {place.at});
    }
    for (const Landing& landing : venue_.landings) {
      const GraphNode& node = venue_.graph.node(landing.shaft);
      Figure& stop = Add(node.floor, NameOf(node.kind), landing.label, {Flat(node.position)});
      stop.shut = IsShut(landing.fitting);
      stop.feature = venue_.fittings[landing.fitting].label.id;
    }
    return std::move(view_);
  }

 private:
  bool IsShut(uint32_t fitting) const { return std::ranges::binary_search(shut_, fitting); }

  std::vector<Point> Convert(const Line& line) const {
    std::vector<Point> points;
    for (const Vec at : line) points.push_back(Lift(venue_.plan.projection.FromMetres(at)));
    return points;
  }

  Figure& Add(size_t floor, const char* kind, const Label& label, const Line& line) {
    return view_.floors[floor].figures.emplace_back(
        Figure{kind, label.id, label.name, Convert(line)});
  }

  void Fill(size_t floor, const char* kind, const Label& label,
            const std::vector<Polygon>& polygons) {
    for (const Polygon& polygon : polygons) {
      Figure& figure = Add(floor, kind, label, {polygon[0].begin(), polygon[0].end() - 1});
      figure.filled = true;
      for (size_t i = 1; i < polygon.size(); ++i) {
        figure.holes.push_back(Convert({polygon[i].begin(), polygon[i].end() - 1}));
      }
    }
  }

  void PaintGround(size_t index) {
    const PlanFloor& floor = venue_.plan.floors[index];
    view_.floors.push_back({floor.label.id, floor.label.name, floor.ordinal, {}, floor.building});
    Fill(index, "floor", floor.label, floor.outline);
    // Corridors are often drawn over the whole floor, with the rooms on top.
    for (const bool corridors : {true, false}) {
      for (const Area& area : floor.areas) {
        if ((area.kind == NodeKind::kCorridor) != corridors) continue;
        Fill(index, NameOf(area.kind), area.label, area.polygons);
      }
    }
    Fill(index, "obstacle", {}, floor.solids);
    Fill(index, "obstacle", {}, floor.obstacles);
    for (const Segment& wall : venue_.walls[index]) Add(index, "wall", {}, {wall.a, wall.b});
  }

  void PaintEdges(const Regions& regions) {
    for (const GraphEdge& edge : venue_.graph.edges()) {
      if (edge.from > edge.to || venue_.LandingOfShaft(edge.to) != nullptr) continue;
      const GraphNode& from = venue_.graph.node(edge.from);
      Add(from.floor, "edge", {}, {Flat(from.position), Flat(venue_.graph.node(edge.to).position)})
          .region = regions.Of(edge.from);
    }
  }

  const Venue& venue_;
  std::span<const uint32_t> shut_;
  MapView view_;
};

struct VenueMap {
  explicit VenueMap(Venue built)
      : venue(std::move(built)),
        landmarks(venue.graph),
        info{.kind = MapKind::kVenue,
             .report = std::move(venue.plan.report),
             .exits = std::make_shared<MapExits>(MapExits{std::move(venue.settings.warps)})} {}

  std::span<const uint32_t> FeaturesNamed(const std::string& text) const {
    return venue.fitting_names.Find(text);
  }
  std::string NoSuchFeature(const std::string& text) const {
    return "no door, stairs, escalator, lift or ramp has the id or name " + Quoted(text) +
           venue.fitting_names.Suggest(text);
  }
  size_t Bytes() const { return venue.Bytes() + landmarks.Bytes(); }
  const Graph& network() const { return venue.graph; }

  Venue venue;
  GraphLandmarks landmarks;
  mutable Published<Hierarchy> index;
  WorldInfo info;
};

class VenueWorld final : public FeatureWorld<VenueWorld, VenueMap> {
 public:
  using FeatureWorld::FeatureWorld;

  absl::StatusOr<MapView> View(const ViewQuery& query) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    return VenuePainter(map().venue, shut())
        .Paint(query.regions ? &map().landmarks.regions : nullptr);
  }

 private:
  using World::Answer;

  absl::StatusOr<Route> Answer(const RouteQuery& query, Workspace& workspace) const override {
    return indoor::FindRoute(map().venue, map().landmarks, index(), shut(), query, workspace);
  }
};

}  // namespace

absl::StatusOr<std::shared_ptr<const World>> MakeWorld(VenueData data, const MapSource& source) {
  JERBOA_ASSIGN_OR_RETURN(Venue venue, BuildVenue(std::move(data), source));
  return std::make_shared<VenueWorld>(std::make_shared<const VenueMap>(std::move(venue)));
}

}  // namespace jerboa::indoor
