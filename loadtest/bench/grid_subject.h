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
  // The same for a path that may end at any of `goals`, which must outlive the pass too.
  absl::Status AskForAny(const Referee& referee, const Referee::Goals& goals, const Trip& trip,
                         Player& player, Sample& sample) const;

  Trip TripBetween(Cell from, Cell to) const;
  size_t free_cells() const override { return free_cells_; }
  const GridData& grid() const { return grid_; }
  const Referee& referee() const { return *referee_; }

 private:
  absl::Status Prepare() override;
  absl::StatusOr<bool> Propose(const Wish& wish, double reach, Trip& trip) override;
  absl::Status Refer(const Wish& wish, Trip& trip) override;

  GridData grid_;
  std::optional<Referee> referee_;
  std::vector<ScenarioQuery> scenario_;
  std::vector<Trip> scenario_trips_;  // Kept, as the referee is slow.
  size_t free_cells_ = 0;
  std::vector<Cell> free_;  // Listed only if queries are drawn.
};

}  // namespace jerboa
