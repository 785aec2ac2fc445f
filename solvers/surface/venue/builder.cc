#include "solvers/surface/venue/builder.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/search/graph/graph_topology.h"

namespace jerboa::indoor {
namespace {

// Leaves out the links that another link and one edge all but match. A name may stand for hundreds
// of places, and a search pays for every link of each.
std::vector<Foothold::Link> WithoutDetours(const Graph& graph, std::vector<Foothold::Link> links) {
  constexpr double kNearlyAsGood = 0.15;  // In metres.
  std::ranges::stable_sort(links, {}, &Foothold::Link::cost);
  std::vector<Foothold::Link> kept;
  for (const Foothold::Link& link : links) {
    const auto leads_to_it = [&](const Foothold::Link& other) {
      return std::ranges::any_of(graph.EdgesFrom(other.node), [&](const GraphEdge& edge) {
        return edge.to == link.node && edge.feature == kNoFeature &&
               other.cost + edge.cost <= link.cost + kNearlyAsGood;
      });
    };
    if (std::ranges::none_of(kept, leads_to_it)) kept.push_back(link);
  }
  kept.shrink_to_fit();
  return kept;
}

// A place that is on furniture or against a wall is reached at the nearest point to stand on.
Foothold StandAt(const Draft& draft, const Anchor& anchor) {
  constexpr double kRoomyRadius = 1.5;
  constexpr double kPlaceSnapRadius = 6;
  const Floor& floor = draft.venue.floors[anchor.floor];
  const Settings& settings = draft.venue.settings;
  std::vector<PointTree::Hit> scratch;
  Foothold foothold{anchor.floor};
  const auto stand = [&](double radius, double clearance) {
    return floor.FindStanding(draft.PointOf(anchor), radius, clearance, [&](Vec at, uint32_t room) {
      return floor.Attach(at, room, clearance, draft.venue.graph.nodes(), scratch, foothold);
    });
  };
  if (!stand(kRoomyRadius, settings.min_clearance) &&
      !stand(kPlaceSnapRadius, settings.tight_clearance())) {
    foothold.links.clear();
  }
  foothold.links = WithoutDetours(draft.venue.graph, foothold.links);
  return foothold;
}

void AddNames(Names& names, const Label& label, const std::vector<std::string>& aliases,
              uint32_t thing) {
  names.AddId(label.id, thing);
  names.AddName(label.name, thing);
  for (const std::string& alias : aliases) names.AddName(alias, thing);
}

absl::Status RunStages(Draft& draft, const std::string& file) {
  Venue& venue = draft.venue;
  Plan& plan = venue.plan;
  JERBOA_RETURN_IF_ERROR(StackStops(plan, draft.pace));
  draft.stop_nodes.resize(plan.stops.size());
  for (uint32_t i = 0; i < plan.floors.size(); ++i) {
    JERBOA_RETURN_IF_ERROR(
        draft.pace.Reach(static_cast<double>(i) / static_cast<double>(plan.floors.size())));
    JERBOA_RETURN_IF_ERROR(BuildFloor(draft));
    AddNames(venue.floor_names, plan.floors[i].label, plan.floors[i].aliases, i);
  }
  if (draft.nodes.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(file, ": the venue has nowhere wide enough to stand"));
  }
  PairOutlets(draft);
  BuildConnectors(draft);
  venue.graph = Graph(std::move(draft.nodes), draft.edges);
  draft.regions = Regions(GraphNetwork{venue.graph});
  for (uint32_t i = 0; i < plan.places.size(); ++i) {
    if (!draft.pace.GoOn()) return draft.pace.status();
    venue.places.push_back(StandAt(draft, plan.places[i].anchor));
    AddNames(venue.place_names, plan.places[i].label, plan.places[i].aliases, i);
  }
  Review(draft);
  FindEnclaves(draft);
  return absl::OkStatus();
}

}  // namespace

Vec Draft::PointOf(const Anchor& anchor) const {
  if (!anchor.area) return *anchor.at;
  const FloorLayout& layout = layouts[anchor.floor];
  const FloorLayout::Ground& ground =
      layout.Of(venue.plan.floors[anchor.floor].areas[*anchor.area]);
  return anchor.at && layout.AreaAt(*anchor.at) == &ground ? *anchor.at : ground.inner;
}

uint32_t Draft::NewZone(const Access& access, bool is_area) {
  if (!access.limited()) return 0;
  venue.zones.push_back({access, is_area});
  return venue.zones.size() - 1;
}

absl::StatusOr<Venue> BuildVenue(VenueData data, const MapSource& source) {
  Pace pace(source);
  Draft draft{pace};
  draft.venue.settings = std::move(data.settings);
  draft.venue.plan = std::move(data.plan);
  const absl::Status built = RunStages(draft, source.file);
  JERBOA_RETURN_IF_ERROR(pace.status());  // First, as stopping makes the geometry fail too.
  JERBOA_RETURN_IF_ERROR(built);
  return std::move(draft.venue);
}

}  // namespace jerboa::indoor
