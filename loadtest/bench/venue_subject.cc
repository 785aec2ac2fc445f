#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "loadtest/bench/subject.h"
#include "loadtest/venue/audit.h"

namespace jerboa {
namespace {

// Trips are routes between positions or places, which the audit holds to the source geometry.
class VenueSubject final : public Subject {
  struct End {
    RouteEnd end;
    size_t floor;
    indoor::Vec metres;
  };

  absl::Status Prepare() override {
    JERBOA_RETURN_IF_ERROR(LoadOwnWorld());
    JERBOA_ASSIGN_OR_RETURN(venue_, indoor::LoadVenue(map_.source));
    audit_.emplace(venue_);
    for (size_t i = 0; i < venue_.places.size(); ++i) {
      const indoor::Label& label = venue_.plan.places[i].label;
      const RouteEnd place{label.name.empty() ? label.id : label.name};
      if (!place.place.empty()) places_.push_back({place, 0, venue_.places[i].at});
    }
    // Positions are drawn beforehand, as one near another is then a matter of looking.
    constexpr size_t kPositions = 4096;
    std::mt19937_64 random(options().selection.seed);
    for (size_t floor = 0; floor < venue_.floors.size(); ++floor) {
      for (size_t i = 0; i <= kPositions / venue_.floors.size(); ++i) {
        const RouteEnd at = audit_->RandomPosition(floor, random);
        if (at.floor.empty()) break;
        positions_.push_back({at, floor, venue_.plan.projection.ToMetres({at.x, at.y})});
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Propose(const Wish& wish, double reach, Trip& trip) override {
    const std::vector<End>& ends = wish.places ? places_ : positions_;
    if (ends.empty()) return absl::NotFoundError("the venue has no such ends for a route");
    const End& start = ends[Below(ends.size())];
    std::vector<const End*> near;
    for (const End& end : ends) {
      if (&end == &start || (wish.one_floor && end.floor != start.floor)) continue;
      if (Distance(end.metres, start.metres) <= reach) near.push_back(&end);
    }
    // A route that pays to go round a costly area is not trying to be short.
    const auto costly = [](const indoor::Room& room) { return room.cost != 1; };
    if (near.empty() ||
        (wish.one_floor && std::ranges::any_of(venue_.floors[start.floor].rooms, costly))) {
      return false;
    }
    trip.route = {start.end, near[Below(near.size())]->end, wish.accessible, wish.one_floor};
    trip.name = NameOfEnd(trip.route.start) + " to " + NameOfEnd(trip.route.goal);
    return true;
  }

  absl::Status Refer(const Wish& wish, Trip& trip) override {
    if (!wish.one_floor || !trip.reachable) return absl::OkStatus();
    JERBOA_ASSIGN_OR_RETURN(const Route route, world()->FindRoute(trip.route, pilot_.workspace));
    if (route.legs.size() == 1) trip.length = audit_->Shortest(trip.route.start, trip.route.goal);
    return absl::OkStatus();
  }

  absl::Status Ask(const Trip& trip, Player& player, Sample& sample) const override {
    JERBOA_ASSIGN_OR_RETURN(Route route, Timed(sample.nanoseconds, [&] {
                              return player.world->FindRoute(trip.route, player.workspace);
                            }));
    sample.solved = route.outcome == Outcome::kFound;
    sample.length = route.length;
    sample.expanded = route.expanded;
    sample.judge = [this, &trip, route = std::move(route)](Workspace&) -> absl::StatusOr<double> {
      const std::string fault = FaultOfRoute(trip.route, route);
      if (fault.empty()) return route.length;
      return absl::InternalError(fault);
    };
    return absl::OkStatus();
  }

  std::string FaultOfRoute(const RouteQuery& query, const Route& route) const {
    constexpr double kNookReach = 4;  // Metres that an end is moved, at most, to leave a nook.
    const auto misses = [&](const RouteEnd& end, const RouteLeg& leg, const Point& point) {
      const indoor::Projection& own = venue_.plan.projection;
      return end.place.empty() &&
             (leg.floor != end.floor || Distance(own.ToMetres({end.x, end.y}),
                                                 own.ToMetres({point.x, point.y})) > kNookReach);
    };
    for (const RouteLeg& leg : route.legs) {
      if (leg.points.empty()) return "a leg has no points";
      const std::string by = leg.exit ? leg.exit->kind : "";
      if (query.accessible && (by == "stairs" || by == "escalator")) return "it takes the " + by;
    }
    if (route.legs.empty() || misses(query.start, route.legs[0], route.legs[0].points[0]) ||
        misses(query.goal, route.legs.back(), route.legs.back().points.back())) {
      return "the route does not join its ends";
    }
    return audit_->Fault(route, /*clearance=*/0.01);
  }

  static std::string NameOfEnd(const RouteEnd& end) {
    return end.place.empty() ? absl::StrFormat("%.12g,%.12g,%s", end.x, end.y, end.floor)
                             : end.place;
  }

  indoor::Venue venue_;
  std::optional<indoor::Audit> audit_;
  std::vector<End> positions_;
  std::vector<End> places_;
};

}  // namespace

std::unique_ptr<Subject> NewVenueSubject() { return std::make_unique<VenueSubject>(); }

}  // namespace jerboa
