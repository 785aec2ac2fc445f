#pragma once

#include "loadtest/bench/referee.h"
#include "loadtest/bench/subject.h"
#include "maps/formats/moving_ai/scenario.h"

namespace jerboa {

// Reads the map's scenario, checks that it is for a grid of that size, and chooses among its
// queries.
absl::StatusOr<std::vector<ScenarioQuery>> ReadScenarioOf(const ListedMap& map,
                                                          const GridData& grid,
                                                          const QuerySelection& selection);

// A grid, whose reference is its scenario or else the referee. Lengths are in cells.
class GridSubject final : public Subject {
 public:
  absl::StatusOr<SharedWorld> Load() const override;
  absl::StatusOr<std::vector<Trip>> Trips(const Wish& wish) override;
  absl::Status Ask(const Trip& trip, Player& player, Sample& sample) const override {
    return AskBefore(*referee_, trip, player, sample);
  }
  // The same with another referee, which must outlive the pass.
  absl::Status AskBefore(const Referee& referee, const Trip& trip, Player& player,
                         Sample& sample) const;

  const GridData& grid() const { return grid_; }
  const Referee& referee() const { return *referee_; }

 private:
  absl::Status Prepare() override;
  absl::StatusOr<bool> Propose(const Wish& wish, double reach, Trip& trip) override;
  absl::Status Refer(const Wish& wish, Trip& trip) override;
  Trip TripBetween(Cell from, Cell to) const;

  GridData grid_;
  std::optional<Referee> referee_;
  std::vector<ScenarioQuery> scenario_;
  std::vector<Cell> free_;  // Listed only if queries are drawn.
};

}  // namespace jerboa
