#pragma once

#include "base/random.h"
#include "loadtest/bench/map_list.h"
#include "loadtest/bench/timed_pass.h"

namespace jerboa {

// What sort of trips to draw.
struct Wish {
  bool reachable = true;
  // Venues only.
  bool accessible = false;
  bool places = false;
  bool one_floor = false;
};

// A map under test: how to draw queries on it, ask them and judge the answers. Each kind of map has
// a subclass. Only Ask may be called by several threads at once.
class Subject {
 public:
  // `options` must outlive the result. NOT_FOUND means that the map lacks what they ask for.
  static absl::StatusOr<std::unique_ptr<Subject>> Open(const ListedMap& map,
                                                       const BenchOptions& options);
  virtual ~Subject() = default;

  // Reads the map anew.
  virtual absl::StatusOr<SharedWorld> Load() const;

  // The scenario's trips, or as many as are asked for of those that `wish` describes.
  virtual absl::StatusOr<std::vector<Trip>> Trips(const Wish& wish);

  // Proposes trips until `keep`, which may add to `effort` the nodes that it expands, has kept
  // enough, or has kept none for a second or two's work. Gives NOT_FOUND if it keeps none at all.
  using Keep = std::function<absl::StatusOr<bool>(Trip& trip, uint64_t& effort)>;
  absl::StatusOr<std::vector<Trip>> Draw(const Wish& wish, const Keep& keep);

  // A Workload::ask that finds the trip's path. This one has it checked by World::CheckPath.
  virtual absl::Status Ask(const Trip& trip, Player& player, Sample& sample) const;

  // Adds the yardstick that this kind of map has for paths, if any.
  virtual void AddRival(Workload& /*paths*/) {}

  virtual size_t free_cells() const { return 0; }  // Of a grid.

  // A copy of the map that is never timed.
  const SharedWorld& world() const { return world_; }
  const BenchOptions& options() const { return *options_; }
  std::optional<double> bake_ms() const { return bake_ms_; }

 protected:
  // Reads what the subclass needs, and calls LoadOwnWorld.
  virtual absl::Status Prepare() = 0;
  absl::Status LoadOwnWorld();

  // Two ends, as a rule no more than `reach` apart, which may be infinite. False for a bad draw.
  virtual absl::StatusOr<bool> Propose(const Wish& wish, double reach, Trip& trip) = 0;
  // Corrects `reachable`, which holds the solver's opinion, and sets `length`, by the reference.
  virtual absl::Status Refer(const Wish& wish, Trip& trip) = 0;

  absl::Status FindPath(const Trip& trip, Player& player, Sample& sample) const;
  // A point that the mover can reach from `start`.
  absl::StatusOr<Point> PointNear(const Point& start, double reach);
  size_t Below(size_t count) { return SplitMix(random_) % count; }

  ListedMap map_;
  Player pilot_;  // Tries out what is drawn.
  uint64_t random_ = 0;
  std::optional<double> bake_ms_;
  bool cost_is_length_ = false;  // Whether Ask may hold a path's cost to its points.

 private:
  const BenchOptions* options_ = nullptr;
  SharedWorld world_;
};

std::unique_ptr<Subject> NewMeshSubject();
std::unique_ptr<Subject> NewGraphSubject();
std::unique_ptr<Subject> NewVenueSubject();

}  // namespace jerboa
