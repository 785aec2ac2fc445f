#include "solvers/world/route/atlas.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "solvers/queries/board.h"
#include "solvers/world/query_checks.h"

namespace jerboa {

// A search of the warps asks each map in the caller's workspace, and so needs another for itself.
struct AtlasScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + own.Bytes() + departures.capacity() * sizeof(Departure) +
           reached.capacity() * sizeof(double);
  }
  Workspace own;
  std::vector<Departure> departures;  // From the start.
  std::vector<Place> stops;
  std::vector<double> reached;  // With instances: the least cost so far of each arrival.
};

namespace {

std::vector<std::string> Common(const std::vector<std::string>& sorted,
                                const std::vector<std::string>& also) {
  std::vector<std::string> both;
  std::ranges::set_intersection(sorted, also, std::back_inserter(both));
  return both;
}

// With only what bears on that map, so that more travellers share its crossings.
Traveller AsOn(const World& world, const Traveller& traveller) {
  const WorldInfo& info = world.info();
  if (info.kind == MapKind::kVenue)
    return {"", {}, traveller.accessible, traveller.allow_restricted};
  return {info.kind == MapKind::kGraph ? "" : traveller.profile,
          Common(traveller.has, info.exits->inner_needs)};
}

bool Admits(const World& world, const std::string& profile) {
  return profile.empty() || std::ranges::count(world.info().profiles, profile) > 0;
}

// Whether no way in an instance is cheaper than on its map.
bool OnlyHinders(const World& instance) {
  bool hinders = true;
  instance.patches().ForEach([&](const PatchSet::Entry& patch) {
    hinders = hinders && patch->terrain.empty() && patch->rows.empty() &&
              (patch->cost == 0 || patch->cost >= 1);
  });
  return hinders;
}

Passage PassageOf(const Warp& warp, const Point& at) {
  return {.id = warp.id, .kind = "warp", .x = at.x, .y = at.y, .z = at.z};
}

}  // namespace

std::optional<Warp::End> LandingOf(const Warp& warp, const WorldInfo& target) {
  if (target.kind == MapKind::kVenue) return warp.to;
  if (!warp.to.place.empty() || !warp.to.floor.empty()) return std::nullopt;
  if (target.kind != MapKind::kGrid) return warp.to;
  const MapExits& grid = *target.exits;
  const Cell first = warp.to_tile ? grid.first_tile : Cell{};
  return Warp::End{{grid.first_cell.x + (std::floor(warp.to.at.x) - first.x) * grid.spacing,
                    grid.first_cell.y + (std::floor(warp.to.at.y) - first.y) * grid.spacing,
                    target.shape.has_floors ? warp.to.at.z : 0}};
}

std::string TargetOf(const std::string& map, const Warp& warp) {
  if (map.find('/') == std::string::npos && warp.to_map.find('/') == std::string::npos)
    return warp.to_map;
  return (std::filesystem::path(map).parent_path() / warp.to_map).lexically_normal();
}

std::vector<std::string> WarnOfLostWarps(const std::string& map, const World& world,
                                         absl::FunctionRef<bool(const std::string&)> is_there) {
  std::map<std::string, std::vector<const Warp*>> by_target;
  for (const Warp& warp : world.info().exits->warps)
    by_target[TargetOf(map, warp)].push_back(&warp);
  std::vector<std::string> warnings;
  for (const auto& [target, warps] : by_target) {
    if (is_there(target)) continue;
    warnings.push_back(absl::StrCat(
        "warp ", Excerpt(warps[0]->id),
        warps.size() > 1 ? absl::StrCat(" and ", warps.size() - 1, " more lead") : " leads",
        " to the map ", Excerpt(target), ", which is not there; see the setting ",
        warps[0]->to_tile ? "tiled.warps" : "to_map"));
  }
  return warnings;
}

// Dijkstra's search from arrival to arrival, as a rule of the best-first loop. The last place is
// the goal.
class Atlas::Search {
 public:
  using Cost = double;
  static constexpr Ties kTies = Ties::kLargerG;

  Search(const Atlas& atlas, const RouteQuery& query, Workspace& workspace)
      : atlas_(atlas),
        workspace_(workspace),
        scratch_(workspace.Get<AtlasScratch>()),
        start_{query.start.point(), query.start.floor, query.start.place},
        goal_{query.goal.point(), query.goal.floor, query.goal.place},
        start_map_(atlas.NumberOf(query.start.map)),
        goal_map_(atlas.NumberOf(query.goal.map)),
        has_(query.has),
        traveller_{query.profile, {}, query.accessible, query.allow_restricted} {
    std::ranges::sort(has_);
    traveller_.has = Common(has_, atlas.inner_needs_);
  }

  absl::StatusOr<Route> Run(std::span<const StandIn> stand_ins) {
    for (const auto& [name, world] : stand_ins)
      stand_ins_.emplace_back(atlas_.NumberOf(name), world);
    std::ranges::sort(stand_ins_);
    // A walk on the spot shows whether an end is sound.
    JERBOA_ASSIGN_OR_RETURN(const Route at_start, Walk(start_map_, start_, start_, false));
    JERBOA_ASSIGN_OR_RETURN(const Route at_goal, Walk(goal_map_, goal_, goal_, false));
    if (at_start.outcome != Outcome::kFound) return Route{at_start.outcome};
    if (at_goal.outcome != Outcome::kFound)
      return Route{at_goal.outcome == Outcome::kStartBlocked ? Outcome::kGoalBlocked
                                                             : at_goal.outcome};

    const World& home = WorldOf(start_map_);
    JERBOA_RETURN_IF_ERROR(
        FindDepartures(home, AsOn(home, traveller_), start_, workspace_, scratch_.departures));
    chart_ = atlas_.ChartFor(traveller_);
    scratch_.own.set_should_stop([this] { return !status_.ok() || workspace_.ShouldStop(); });
    BestFirst loop(*this, scratch_.own, {.expansions_per_poll = 256});
    scratch_.reached.assign(stand_ins.empty() ? 0 : goal_place(), kNowhere);
    Leave(start_map_, start_, 0, scratch_.departures,
          [&](Place to, double cost, uint32_t) { loop.AddStart(to, cost); });
    const SearchResult result = loop.Run();
    JERBOA_RETURN_IF_ERROR(status_);
    JERBOA_RETURN_IF_ERROR(StatusOf(result.end));
    if (result.end != SearchEnd::kGoal) return Route{.expanded = result.expanded};
    scratch_.stops.clear();
    for (auto node = loop.nodes()[result.goal]; !node.is_start();) {
      node = loop.nodes()[node.parent()];
      scratch_.stops.push_back(node.place);
    }
    std::ranges::reverse(scratch_.stops);
    Route route{.outcome = Outcome::kFound, .expanded = result.expanded};
    JERBOA_RETURN_IF_ERROR(WriteLegs(route));
    return route;
  }

  Numbered extent() const { return {goal_place() + 1}; }
  bool IsGoal(Place place) const { return place == goal_place(); }
  static Cost Estimate(const Node<Cost>& /*node*/) { return 0; }
  void Expand(const Node<Cost>& node, auto emit) {
    const uint32_t map = atlas_.map_of_arrival_[node.place];
    const Crossing* const crossing =
        MayGain(map, node) ? CrossingAt(node.place, StandInFor(map)) : nullptr;
    if (!status_.ok()) return;
    Leave(map, atlas_.arrivals_[node.place], node.g,
          crossing != nullptr ? crossing->departures : std::span<const Departure>(), emit);
  }

 private:
  Place goal_place() const { return atlas_.arrivals_.size(); }

  const World* StandInFor(uint32_t map) const {
    const auto found =
        std::ranges::lower_bound(stand_ins_, map, {}, [](const auto& each) { return each.first; });
    return found != stand_ins_.end() && found->first == map ? found->second : nullptr;
  }
  const World& WorldOf(uint32_t map) const {
    const World* const stand_in = StandInFor(map);
    return stand_in != nullptr ? *stand_in : *atlas_.maps_[map].world;
  }
  const Warp& WarpOf(uint32_t map, const Departure& departure) const {
    return atlas_.maps_[map].world->info().exits->warps[departure.warp];
  }

  absl::StatusOr<Route> Walk(uint32_t map, const Warp::End& from, const Warp::End& to,
                             bool whole) const {
    return WalkWithin(WorldOf(map), AsOn(WorldOf(map), traveller_), from, to, whole, workspace_);
  }

  // On the bare map if `instance` is null. Null after an error. It lives as long as this search.
  const Crossing* CrossingAt(Place arrival, const World* instance) {
    Published<Crossing>& known = (*chart_)[arrival];
    if (instance == nullptr && known.get() != nullptr) return known.get();
    if (!status_.ok()) return nullptr;
    const World& bare = *atlas_.maps_[atlas_.map_of_arrival_[arrival]].world;
    auto crossing =
        atlas_.CrossingOf(arrival, instance != nullptr ? *instance : bare, traveller_, workspace_);
    status_ = crossing.status();
    if (!status_.ok()) return nullptr;
    return instance == nullptr ? &known.Set(*std::move(crossing))
                               : held_.emplace_back(*std::move(crossing)).get();
  }

  // An instance's crossings are spoilt by every door, and most are of no use: they come back to a
  // map that the route has left. False if the bare map's shows that.
  bool MayGain(uint32_t map, const Node<Cost>& node) {
    const World* const instance = StandInFor(map);
    const Crossing* const bare = instance != nullptr ? (*chart_)[node.place].get() : nullptr;
    if (bare == nullptr || !OnlyHinders(*instance)) return true;
    return std::ranges::any_of(bare->departures, [&](const Departure& departure) {
      const Gate* const gate = GateOf(map, departure);
      return gate != nullptr &&
             node.g + departure.cost + gate->cost < scratch_.reached[gate->arrival];
    });
  }

  // The departure's gate, if the traveller may pass it.
  const Gate* GateOf(uint32_t map, const Departure& departure) const {
    const Gate& gate = atlas_.gates_[atlas_.maps_[map].first_gate + departure.warp];
    const auto is_held = [&](const std::string& word) {
      return std::ranges::binary_search(has_, word);
    };
    const bool open =
        gate.arrival != kNone &&
        (!gate.has_needs || std::ranges::all_of(WarpOf(map, departure).needs, is_held));
    return open ? &gate : nullptr;
  }

  void Leave(uint32_t map, const Warp::End& from, double so_far,
             std::span<const Departure> departures, auto emit) {
    for (const Departure& departure : departures) {
      const Gate* const gate = GateOf(map, departure);
      if (gate == nullptr) continue;
      emit(gate->arrival, departure.cost + gate->cost, 0);
      if (stand_ins_.empty()) continue;
      double& least = scratch_.reached[gate->arrival];
      least = std::min(least, so_far + departure.cost + gate->cost);
    }
    if (map != goal_map_) return;
    const absl::StatusOr<Route> rest = Walk(map, from, goal_, false);
    if (rest.ok() && rest->outcome == Outcome::kFound) emit(goal_place(), rest->cost, 0);
    // A warp may lead to a place that a venue does not have.
    if (!absl::IsNotFound(rest.status()) && !absl::IsInvalidArgument(rest.status()))
      status_.Update(rest.status());
  }

  absl::Status WriteLegs(Route& route) {
    uint32_t map = start_map_;
    const Warp::End* from = &start_;
    const Crossing* crossing = nullptr;  // Of `from`, unless that is the start.
    const Warp* last = nullptr;
    route.legs.reserve(scratch_.stops.size() + 1);
    const auto append = [&](const Route& part) {
      if (part.legs.empty()) return absl::InternalError("a leg of the route was lost");
      const size_t first = route.legs.size();
      route.legs.insert(route.legs.end(), part.legs.begin(), part.legs.end());
      for (RouteLeg& leg : std::span(route.legs).subspan(first)) leg.map = atlas_.maps_[map].name;
      if (last != nullptr)
        route.legs[first].entry = PassageOf(*last, route.legs[first].points.front());
      route.cost += part.cost;
      route.length += part.length;
      return absl::OkStatus();
    };
    for (const Place stop : scratch_.stops) {
      const std::span<const Departure> departures =
          crossing != nullptr ? crossing->departures : scratch_.departures;
      const Departure& taken =
          *std::ranges::min_element(departures, {}, [&](const Departure& each) {
            const Gate* const gate = GateOf(map, each);
            return gate != nullptr && gate->arrival == stop ? each.cost + gate->cost : kNowhere;
          });
      const Warp& warp = WarpOf(map, taken);
      Published<Route> once;
      Published<Route>& way =
          crossing != nullptr ? crossing->ways[&taken - departures.data()] : once;
      if (way.get() == nullptr) {
        JERBOA_ASSIGN_OR_RETURN(Route found,
                                Walk(map, *from, EntranceOf(warp, taken.entrance), true));
        way.Set(std::make_shared<Route>(std::move(found)));
      }
      JERBOA_RETURN_IF_ERROR(append(*way.get()));
      route.legs.back().exit = PassageOf(warp, route.legs.back().points.back());
      route.cost += warp.cost;
      last = &warp;
      map = atlas_.map_of_arrival_[stop];
      from = &atlas_.arrivals_[stop];
      if (stop != scratch_.stops.back()) crossing = CrossingAt(stop, StandInFor(map));
      JERBOA_RETURN_IF_ERROR(status_);
    }
    JERBOA_ASSIGN_OR_RETURN(const Route rest, Walk(map, *from, goal_, true));
    return append(rest);
  }

  const Atlas& atlas_;
  Workspace& workspace_;
  AtlasScratch& scratch_;
  const Warp::End start_;
  const Warp::End goal_;
  const uint32_t start_map_;
  const uint32_t goal_map_;
  std::vector<std::string> has_;  // Sorted.
  Traveller traveller_;
  std::vector<std::pair<uint32_t, const World*>> stand_ins_;  // By map, and sorted.
  std::shared_ptr<Chart> chart_;
  std::vector<std::shared_ptr<const Crossing>> held_;  // Those of instances.
  absl::Status status_;
};

Atlas::Atlas(std::vector<Named> worlds) {
  maps_.reserve(worlds.size());
  for (Named& world : worlds) maps_.push_back({std::move(world)});
  using Key = std::tuple<uint32_t, double, double, double, std::string, std::string>;
  std::map<Key, uint32_t> numbers;
  for (Map& map : maps_) {
    const MapExits& exits = *map.world->info().exits;
    inner_needs_.insert(inner_needs_.end(), exits.inner_needs.begin(), exits.inner_needs.end());
    map.first_gate = gates_.size();
    for (const Warp& warp : exits.warps) {
      Gate& gate = gates_.emplace_back(Gate{kNone, !warp.needs.empty(), warp.cost});
      const uint32_t target = NumberOf(TargetOf(map.name, warp));
      const auto end =
          target != kNone ? LandingOf(warp, maps_[target].world->info()) : std::nullopt;
      if (!end) continue;
      const auto [number, fresh] = numbers.try_emplace(
          {target, end->at.x, end->at.y, end->at.z, end->floor, end->place}, arrivals_.size());
      gate.arrival = number->second;
      if (!fresh) continue;
      arrivals_.push_back(*end);
      map_of_arrival_.push_back(target);
    }
  }
  std::ranges::sort(inner_needs_);
  inner_needs_.erase(std::ranges::unique(inner_needs_).begin(), inner_needs_.end());
}

uint32_t Atlas::NumberOf(std::string_view name) const {
  const auto found = std::ranges::lower_bound(maps_, name, {}, &Map::name);
  return found != maps_.end() && found->name == name ? found - maps_.begin() : kNone;
}

std::shared_ptr<Atlas::Chart> Atlas::ChartFor(const Traveller& traveller) const {
  constexpr size_t kMostCharts = 32;
  std::shared_ptr<Chart> dropped;  // Freed after the lock.
  const std::lock_guard lock(mutex_);
  if (const auto found = charts_.find(traveller); found != charts_.end()) return found->second;
  // The default mover's is the first.
  if (charts_.size() == kMostCharts)
    dropped = std::move(charts_.extract(std::prev(charts_.end())).mapped());
  return charts_[traveller] = std::make_shared<Chart>(arrivals_.size());
}

absl::StatusOr<std::shared_ptr<const Crossing>> Atlas::CrossingOf(uint32_t arrival,
                                                                  const World& world,
                                                                  const Traveller& traveller,
                                                                  Workspace& workspace) const {
  static const auto none = std::make_shared<const Crossing>();
  const Traveller own = AsOn(world, traveller);
  if (world.info().exits->warps.empty() || !Admits(world, own.profile)) return none;
  return world.route_memo().CrossingFrom(world, own, arrivals_[arrival], workspace);
}

absl::StatusOr<Route> Atlas::FindRoute(const RouteQuery& query, std::span<const StandIn> stand_ins,
                                       Workspace& workspace) const {
  JERBOA_RETURN_IF_ERROR(CheckNumbers(query));
  for (const std::string* name : {&query.start.map, &query.goal.map}) {
    if (NumberOf(*name) == kNone)
      return absl::NotFoundError(absl::StrCat("no map named ", Excerpt(*name)));
  }
  const auto stand_in = std::ranges::find(stand_ins, query.start.map, &StandIn::map);
  const World& home =
      stand_in != stand_ins.end() ? *stand_in->world : *maps_[NumberOf(query.start.map)].world;
  if (query.start.map != query.goal.map || !home.info().exits->warps.empty())
    return Search(*this, query, workspace).Run(stand_ins);
  RouteQuery within = query;
  within.start.map = within.goal.map = "";
  if (home.info().kind == MapKind::kGraph) within.profile = "";
  JERBOA_ASSIGN_OR_RETURN(Route route, home.FindRoute(within, workspace));
  for (RouteLeg& leg : route.legs) leg.map = query.start.map;
  return route;
}

absl::Status Atlas::Prepare(Workspace& workspace) const {
  const std::shared_ptr<Chart> chart = ChartFor({});
  for (uint32_t arrival = 0; arrival < arrivals_.size(); ++arrival) {
    if (workspace.ShouldStop()) return StoppedError();
    JERBOA_ASSIGN_OR_RETURN(
        auto crossing, CrossingOf(arrival, *maps_[map_of_arrival_[arrival]].world, {}, workspace));
    (*chart)[arrival].Set(std::move(crossing));
  }
  return absl::OkStatus();
}

}  // namespace jerboa
