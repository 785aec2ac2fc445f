#include "solvers/world/route/route_memo.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "solvers/queries/board.h"
#include "solvers/world/route/legs.h"

namespace jerboa {
namespace {

// Past these, all is forgotten and worked out again as it is needed.
constexpr size_t kMostDepartures = 1 << 18;
constexpr size_t kMostDemands = 4096;
// Where doors move more often than routes are asked for, mending ahead is mostly wasted.
constexpr int kMendsForAnAsking = 2;

struct WalkScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + (path.points.capacity() + query.targets.capacity()) * sizeof(Point) +
           costs.capacity() * sizeof(double);
  }
  Path path;
  CostsQuery query;
  std::vector<double> costs;
};

RouteEnd AsRouteEnd(const Warp::End& end) {
  return {end.place, end.floor, end.at.x, end.at.y, end.at.z};
}

// Sets the departure's cost to that of its best entrance.
absl::Status TryEntrances(const World& world, const Traveller& traveller, const Warp::End& from,
                          Workspace& workspace, Departure& departure) {
  const Warp& warp = world.info().exits->warps[departure.warp];
  if (warp.entrance_count() == 1) {
    const absl::StatusOr<Route> way =
        WalkWithin(world, traveller, from, warp.from, false, workspace);
    if (way.ok() && way->outcome == Outcome::kFound) departure.cost = way->cost;
    // A venue's warp, or another map's, may name a place that is gone.
    const bool is_gone = absl::IsNotFound(way.status()) || absl::IsInvalidArgument(way.status());
    return world.info().kind == MapKind::kVenue && is_gone ? absl::OkStatus() : way.status();
  }
  Path& path = workspace.Get<WalkScratch>().path;
  PathQuery query{.start = from.at,
                  .shape = Shape::kCostOnly,
                  .profile = traveller.profile,
                  .has = traveller.has};
  for (uint32_t first = 0; first < warp.entrance_count(); first += kMaxGoals) {
    query.goal = warp.EntranceAt(first);
    query.other_goals.clear();
    for (uint32_t i = first + 1; i < std::min<uint32_t>(first + kMaxGoals, warp.entrance_count());
         ++i)
      query.other_goals.push_back(warp.EntranceAt(i));
    JERBOA_RETURN_IF_ERROR(world.FindPath(query, workspace, path));
    if (path.outcome == Outcome::kLimitReached) return TooMuchMemory();
    if (path.outcome == Outcome::kFound && path.cost < departure.cost)
      departure = {departure.warp, first + path.goal_index, path.cost};
  }
  return absl::OkStatus();
}

// The same for all at once, by GetCosts.
absl::Status TryAllEntrances(const World& world, const Traveller& traveller, const Warp::End& from,
                             Workspace& workspace, std::span<Departure> departures) {
  const std::vector<Warp>& warps = world.info().exits->warps;
  WalkScratch& scratch = workspace.Get<WalkScratch>();
  scratch.query.profile = traveller.profile;
  scratch.query.sources.assign(1, from.at);
  std::vector<Point>& targets = scratch.query.targets;
  while (!departures.empty()) {
    targets.clear();
    size_t taken = 0;
    for (; taken < departures.size(); ++taken) {
      const Warp& warp = warps[departures[taken].warp];
      if (targets.size() + warp.entrance_count() > kMaxCostEnds) break;
      for (uint32_t i = 0; i < warp.entrance_count(); ++i) targets.push_back(warp.EntranceAt(i));
    }
    JERBOA_RETURN_IF_ERROR(world.GetCosts(scratch.query, workspace, scratch.costs));
    auto cost = scratch.costs.begin();
    for (Departure& departure : departures.first(taken)) {
      for (uint32_t i = 0; i < warps[departure.warp].entrance_count(); ++i, ++cost) {
        if (*cost >= 0 && *cost < departure.cost) departure = {departure.warp, i, *cost};
      }
    }
    departures = departures.subspan(taken);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Route> WalkWithin(const World& world, const Traveller& traveller,
                                 const Warp::End& from, const Warp::End& to, bool whole,
                                 Workspace& workspace) {
  const bool by_path = world.info().kind != MapKind::kVenue && from.place.empty() &&
                       from.floor.empty() && to.place.empty() && to.floor.empty();
  if (!by_path) {
    return world.FindRoute(
        {AsRouteEnd(from), AsRouteEnd(to), traveller.accessible, traveller.allow_restricted},
        workspace);
  }
  Path& path = workspace.Get<WalkScratch>().path;
  JERBOA_RETURN_IF_ERROR(world.FindPath({.start = from.at,
                                         .goal = to.at,
                                         .shape = whole ? Shape::kCorners : Shape::kCostOnly,
                                         .profile = traveller.profile,
                                         .has = traveller.has},
                                        workspace, path));
  if (path.outcome == Outcome::kLimitReached) return TooMuchMemory();
  return RouteOfPath(world.info(), path);
}

Warp::End EntranceOf(const Warp& warp, uint32_t number) {
  return {warp.EntranceAt(number), warp.from.floor, warp.from.place};
}

absl::Status FindDepartures(const World& world, const Traveller& traveller, const Warp::End& from,
                            Workspace& workspace, std::vector<Departure>& departures) {
  const MapExits& exits = *world.info().exits;
  departures.clear();
  if (std::ranges::count(exits.grounded, traveller.profile) > 0) return absl::OkStatus();
  absl::flat_hash_set<absl::string_view> shut;
  world.patches().ForEach([&](const PatchSet::Entry& patch) {
    if (!patch->feature.empty()) shut.insert(patch->feature);
  });
  for (uint32_t i = 0; i < exits.warps.size(); ++i) {
    if (shut.empty() || !shut.contains(exits.warps[i].id)) departures.push_back({i, 0, kNowhere});
  }
  const MapKind kind = world.info().kind;
  // A door on the way to a wide warp would cost GetCosts a search for each entrance.
  constexpr size_t kFewWarps = 32;
  const bool one_by_one =
      !traveller.has.empty() || (world.patches().size() > 0 && departures.size() <= kFewWarps);
  if ((kind == MapKind::kGrid || kind == MapKind::kGraph) && !one_by_one) {
    JERBOA_RETURN_IF_ERROR(TryAllEntrances(world, traveller, from, workspace, departures));
  } else {
    for (Departure& departure : departures) {
      if (workspace.ShouldStop()) return StoppedError();
      JERBOA_RETURN_IF_ERROR(TryEntrances(world, traveller, from, workspace, departure));
    }
  }
  std::erase_if(departures, [](const Departure& departure) { return departure.cost == kNowhere; });
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Crossing>> RouteMemo::CrossingFrom(const World& world,
                                                                        const Traveller& traveller,
                                                                        const Warp::End& arrival,
                                                                        Workspace& workspace) {
  const Key key{
      {arrival.at.x, arrival.at.y, arrival.at.z}, arrival.floor, arrival.place, traveller};
  {
    const std::lock_guard lock(demand_->mutex);
    if (demand_->mends_left.size() > kMostDemands) demand_->mends_left.clear();
    demand_->mends_left[key] = kMendsForAnAsking;
  }
  return Find(world, key, workspace);
}

// Queries that come together each do the work, as one that waited for another could not make way.
absl::StatusOr<std::shared_ptr<const Crossing>> RouteMemo::Find(const World& world, const Key& key,
                                                                Workspace& workspace) {
  if (const std::lock_guard lock(mutex_); crossings_.contains(key)) return crossings_.at(key);
  const auto made = std::make_shared<Crossing>();
  const Warp::End arrival{{key.at[0], key.at[1], key.at[2]}, key.floor, key.place};
  JERBOA_RETURN_IF_ERROR(
      FindDepartures(world, key.traveller, arrival, workspace, made->departures));
  Checkpoint(made->departures.size() * (sizeof(Departure) + sizeof(Published<Route>)));
  made->departures.shrink_to_fit();
  made->ways = std::vector<Published<Route>>(made->departures.size());
  const std::lock_guard lock(mutex_);
  if (departures_ > kMostDepartures) {
    crossings_.clear();
    departures_ = 0;
  }
  departures_ += made->departures.size() + 1;
  return crossings_.try_emplace(key, made).first->second;
}

bool InheritRoutes(const World& earlier, const World& later) {
  if (earlier.has_route_memo()) later.route_memo().demand_ = earlier.route_memo().demand_;
  return earlier.has_route_memo();
}

absl::Status RouteMemo::Mend(const World& world, Workspace& workspace) {
  std::vector<Key> keys;
  {
    const std::lock_guard lock(demand_->mutex);
    for (auto& [key, left] : demand_->mends_left) {
      keys.push_back(key);
      --left;
    }
    std::erase_if(demand_->mends_left, [](const auto& each) { return each.second == 0; });
  }
  for (const Key& key : keys) {
    // A new version may have lost a profile.
    const absl::Status status = Find(world, key, workspace).status();
    if (absl::IsCancelled(status)) return status;
  }
  return absl::OkStatus();
}

}  // namespace jerboa
