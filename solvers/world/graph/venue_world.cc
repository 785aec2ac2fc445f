#include "solvers/world/graph/venue_world.h"

#include "base/status_macros.h"
#include "solvers/surface/venue/builder.h"
#include "solvers/surface/venue/route_finder.h"
#include "solvers/world/graph/feature_world.h"
#include "solvers/world/graph/venue_view.h"

namespace jerboa {
namespace {

struct VenueMap {
  explicit VenueMap(indoor::Venue built)
      : venue(std::move(built)),
        landmarks(venue.graph),
        info{.kind = MapKind::kVenue, .report = std::move(venue.plan.report)} {}

  std::span<const uint32_t> FeaturesNamed(const std::string& text) const {
    return venue.fitting_names.Find(text);
  }
  std::string NoSuchFeature(const std::string& text) const {
    return "no door, stairs, escalator, lift or ramp has the id or name " + indoor::Quoted(text) +
           venue.fitting_names.Suggest(text);
  }
  size_t Bytes() const { return venue.Bytes() + landmarks.Bytes(); }

  indoor::Venue venue;
  GraphLandmarks landmarks;
  WorldInfo info;
};

class VenueWorld final : public FeatureWorld<VenueWorld, VenueMap> {
 public:
  using FeatureWorld::FeatureWorld;

  absl::StatusOr<MapView> View(const ViewQuery& query) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    return indoor::ViewOf(map().venue, shut(), query.regions ? &map().landmarks.regions : nullptr);
  }

 private:
  using World::Answer;

  absl::StatusOr<Route> Answer(const RouteQuery& query, Workspace& workspace) const override {
    return indoor::FindRoute(map().venue, map().landmarks, shut(), query, workspace);
  }
};

}  // namespace

absl::StatusOr<std::shared_ptr<const World>> MakeWorld(indoor::VenueData data,
                                                       const MapSource& source) {
  JERBOA_ASSIGN_OR_RETURN(indoor::Venue venue, indoor::BuildVenue(std::move(data), source));
  return std::make_shared<VenueWorld>(std::make_shared<const VenueMap>(std::move(venue)));
}

}  // namespace jerboa
