#include <cmath>

#include "base/status_macros.h"
#include "loadtest/bench/subject.h"

namespace jerboa {
namespace {

// Trips join nodes, and the reference is Dijkstra's search, which uses no landmarks.
class GraphSubject final : public Subject {
  absl::Status Prepare() override {
    JERBOA_RETURN_IF_ERROR(LoadOwnWorld());
    JERBOA_ASSIGN_OR_RETURN(const MapView view, world()->View({}));
    for (const Figure& figure : view.floors.front().figures) {
      if (figure.points.size() == 1) nodes_.push_back(figure.points.front());
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Propose(const Wish& wish, double reach, Trip& trip) override {
    trip.query.start = nodes_[Below(nodes_.size())];
    trip.query.goal = nodes_[Below(nodes_.size())];
    if (wish.reachable && std::isfinite(reach)) {
      // Costs need not follow distance, so the goal is a node that a search within reach expands.
      const PathQuery search{.start = trip.query.start,
                             .goal = trip.query.goal,
                             .solver = Solver::kDijkstra,
                             .allow_partial = true,
                             .max_cost = reach,
                             .trace = true};
      JERBOA_RETURN_IF_ERROR(world()->FindPath(search, pilot_.workspace, pilot_.path));
      const std::vector<Point>& near = pilot_.path.trace;
      if (pilot_.path.outcome != Outcome::kFound && !near.empty()) {
        trip.query.goal = near[Below(near.size())];
      }
    }
    return trip.query.start != trip.query.goal;
  }

  absl::Status Refer(const Wish& /*wish*/, Trip& trip) override {
    JERBOA_RETURN_IF_ERROR(world()->FindPath({trip.query.start, trip.query.goal, Solver::kDijkstra},
                                             pilot_.workspace, pilot_.path));
    const bool found = pilot_.path.outcome == Outcome::kFound;
    trip.Expect(found ? std::optional(pilot_.path.cost) : std::nullopt);
    return absl::OkStatus();
  }

  std::vector<Point> nodes_;
};

}  // namespace

std::unique_ptr<Subject> NewGraphSubject() { return std::make_unique<GraphSubject>(); }

}  // namespace jerboa
