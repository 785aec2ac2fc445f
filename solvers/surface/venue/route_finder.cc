#include "solvers/surface/venue/route_finder.h"

#include <array>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/index/hierarchy/graph_index.h"

namespace jerboa::indoor {
namespace {

// A position in a nook that no mover fits into is left by as wide a gap as there is, or else moved
// to a node this near.
constexpr std::array kNookClearances = {0.2, 0.02};
constexpr double kNookReach = 4;

// One end of a route: the position asked for, or all the places that have the name.
struct End {
  std::vector<const Foothold*> footholds;
  Foothold position;
};

struct RouteScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + hits.capacity() * sizeof(hits[0]) + closed_zones.capacity() +
           (start.footholds.capacity() + goal.footholds.capacity()) * sizeof(void*) +
           (start.position.links.capacity() + goal.position.links.capacity()) *
               sizeof(Foothold::Link);
  }

  End start;
  End goal;
  std::vector<PointTree::Hit> hits;
  std::vector<uint8_t> closed_zones;
};

// Tells the floors that go by an id or a name or, if none does, by that ordinal.
class FloorName {
 public:
  FloorName(const Venue& venue, const std::string& text) : venue_(venue) {
    if (!text.empty()) named_ = venue.floor_names.Find(text);
    if (!named_.empty() || !absl::SimpleAtoi(text, &ordinal_)) ordinal_ = INT32_MIN;
  }

  bool operator()(uint32_t floor) const {
    return venue_.plan.floors[floor].ordinal == ordinal_ ||
           std::ranges::find(named_, floor) != named_.end();
  }

 private:
  const Venue& venue_;
  std::span<const uint32_t> named_;
  int32_t ordinal_ = 0;
};

// A way between two ends in one room that needs no node.
struct Shortcut {
  const Foothold* from;
  const Foothold* to;
  bool by_steps;
  double cost;
};

class RouteFinder {
 public:
  RouteFinder(const Venue& venue, Workspace& workspace)
      : venue_(venue),
        workspace_(workspace),
        scratch_(workspace.Get<RouteScratch>()),
        search_(workspace.Get<GraphSearch>()) {}

  absl::StatusOr<Route> Find(const RouteQuery& query, const GraphLandmarks& landmarks,
                             const Hierarchy* index, std::span<const uint32_t> shut,
                             Guidance guidance) && {
    JERBOA_ASSIGN_OR_RETURN(const bool start_inside, Locate(query.start, "start", scratch_.start));
    JERBOA_ASSIGN_OR_RETURN(const bool goal_inside, Locate(query.goal, "goal", scratch_.goal));
    if (!start_inside || !goal_inside) return Route{Outcome::kOutOfBounds};
    if (scratch_.start.footholds.empty()) return Route{Outcome::kStartBlocked};
    if (scratch_.goal.footholds.empty()) return Route{Outcome::kGoalBlocked};

    ListTerminals(scratch_.start, search_.starts);
    ListTerminals(scratch_.goal, search_.goals);
    CloseZones(query);
    const GraphNetwork network{venue_.graph, {.shut = shut, .closed_zones = scratch_.closed_zones}};
    const bool is_stored =
        index != nullptr && !query.trace && LookUpWay(*index, network, workspace_, search_);
    const SearchResult result = is_stored
                                    ? SearchResult{SearchEnd::kGoal}
                                    : search_.Run(network, landmarks, guidance, {}, workspace_);
    if (result.end == SearchEnd::kStopped) return StoppedError();

    route_.expanded = result.expanded;
    if (query.trace) Trace();
    if (result.end == SearchEnd::kLimit) route_.outcome = Outcome::kLimitReached;
    const std::optional<Shortcut> shortcut = FindShortcut(search_.cost);
    if (!shortcut && result.end != SearchEnd::kGoal) return std::move(route_);
    route_.outcome = Outcome::kFound;
    shortcut ? WalkShortcut(*shortcut) : WalkEdges();
    for (const RouteLeg& leg : route_.legs) route_.length += leg.length;
    return std::move(route_);
  }

 private:
  // Of the floors that go by this id, name or ordinal, the one that holds the point. Buildings
  // often number theirs alike.
  absl::StatusOr<std::optional<uint32_t>> FindFloor(const std::string& text, Vec at,
                                                    const char* which) const {
    const FloorName is_called(venue_, text);
    bool known = false;
    for (uint32_t floor = 0; floor < venue_.floors.size(); ++floor) {
      if (text.empty() ? venue_.floors.size() > 1 : !is_called(floor)) continue;
      if (venue_.floors[floor].ground_locator.Find(at)) return floor;
      known = true;
    }
    if (known) return std::nullopt;
    if (text.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat(which, " needs a place, or a floor with x and y"));
    }
    std::string floors;
    for (size_t i = 0; i < std::min<size_t>(venue_.floors.size(), 20); ++i) {
      const Label& label = venue_.plan.floors[i].label;
      absl::StrAppend(&floors, i > 0 ? ", " : "",
                      Quoted(label.name.empty() ? label.id : label.name));
    }
    return absl::NotFoundError(
        absl::StrCat(which, ": no floor named ", Quoted(text), "; the venue has ", floors));
  }

  // False if it is out of bounds. It is blocked if it gets no footholds.
  absl::StatusOr<bool> Locate(const RouteEnd& given, const char* which, End& end) {
    end.footholds.clear();
    if (!given.place.empty()) return LocatePlace(given, which, end);
    Vec at = venue_.plan.projection.ToMetres({given.x, given.y});
    JERBOA_ASSIGN_OR_RETURN(const std::optional<uint32_t> index, FindFloor(given.floor, at, which));
    if (!index) return false;
    const Floor& floor = venue_.floors[*index];
    const std::optional<uint32_t> room = floor.RoomAt(at);
    if (!room || floor.obstacle_locator.Find(at)) return true;

    end.position.floor = *index;
    const auto attach = [&](Vec from) {
      const std::array clearances = {venue_.settings.min_clearance,
                                     venue_.settings.tight_clearance(), kNookClearances[0],
                                     kNookClearances[1]};
      return std::ranges::any_of(clearances, [&](double clearance) {
        return floor.Attach(from, *room, clearance, venue_.graph.nodes(), scratch_.hits,
                            end.position);
      });
    };
    if (!attach(at)) {
      floor.rooms[*room].nodes.Nearest(Lift(at), 1, kNookReach, scratch_.hits);
      if (scratch_.hits.empty() || !attach(Flat(scratch_.hits[0].entry->at))) return true;
    }
    end.footholds.push_back(&end.position);
    return true;
  }

  absl::StatusOr<bool> LocatePlace(const RouteEnd& given, const char* which, End& end) const {
    const std::span<const uint32_t> places = venue_.place_names.Find(given.place);
    if (places.empty()) {
      return absl::NotFoundError(absl::StrCat(which, ": no place named ", Quoted(given.place),
                                              venue_.place_names.Suggest(given.place)));
    }
    const FloorName is_called(venue_, given.floor);
    bool on_floor = false;
    for (const uint32_t index : places) {
      const Foothold& place = venue_.places[index];
      if (!given.floor.empty() && !is_called(place.floor)) continue;
      on_floor = true;
      if (!place.links.empty()) end.footholds.push_back(&place);
    }
    if (on_floor) return true;
    return absl::NotFoundError(absl::StrCat(which, ": no place named ", Quoted(given.place),
                                            " is on a floor named ", Quoted(given.floor)));
  }

  const Room& RoomOf(const Foothold& foothold) const {
    return venue_.floors[foothold.floor].rooms[foothold.room];
  }

  // A terminal's tag is twice the index of its foothold, plus one if its link is by the step.
  void ListTerminals(const End& end, std::vector<Terminal>& terminals) const {
    terminals.clear();
    for (uint32_t i = 0; i < end.footholds.size(); ++i) {
      const Foothold& foothold = *end.footholds[i];
      for (const Foothold::Link& link : foothold.links) {
        const Point at = Lift(foothold.at, venue_.graph.node(link.node).position.z);
        terminals.push_back({link.node, link.cost, at, 2 * i + (link.by_step ? 1 : 0)});
      }
    }
  }

  // Whoever starts or ends in or behind a restricted area, or on steps, is let through that one.
  void CloseZones(const RouteQuery& query) {
    constexpr uint8_t kRestricted = 1;
    constexpr uint8_t kSteps = 2;
    std::vector<uint8_t>& closed = scratch_.closed_zones;
    closed.clear();
    for (const Zone& zone : venue_.zones) {
      closed.push_back((zone.access.restricted && !query.allow_restricted ? kRestricted : 0) |
                       (zone.access.steps && query.accessible ? kSteps : 0));
    }
    for (const End* end : {&scratch_.start, &scratch_.goal}) {
      for (const Foothold* foothold : end->footholds) {
        const Room& room = RoomOf(*foothold);
        closed[room.zone] = 0;
        for (size_t zone = 0; room.enclave != 0 && zone < closed.size(); ++zone) {
          if (venue_.zones[zone].enclave == room.enclave) closed[zone] &= kSteps;
        }
      }
    }
  }

  std::optional<Shortcut> ShortcutBetween(const Foothold& from, const Foothold& to) const {
    const WallIndex& walls = venue_.floors[from.floor].walls;
    const double full = venue_.settings.min_clearance;
    const Segment straight{from.at, to.at};
    if (straight.length() <= 2 * full &&
        walls.IsClear(straight,
                      0.99 * std::min(walls.ClearanceAt(from.at), walls.ClearanceAt(to.at)))) {
      return Shortcut{&from, &to, false, straight.length() * RoomOf(from).cost};
    }
    const Segment between{from.step, to.step};
    // Less than the full clearance will do only if the way is short, or tight at both its ends.
    const double clearance = between.length() <= kNookReach
                                 ? std::min(from.clearance, to.clearance)
                                 : std::max(from.clearance, to.clearance);
    if (!walls.IsClear(between, clearance - kClearanceSlack)) return std::nullopt;
    const double length = Length(from.step - from.at) + between.length() + Length(to.at - to.step);
    return Shortcut{&from, &to, true, length * RoomOf(from).cost};
  }

  // The cheapest, if that costs no more than `limit`.
  std::optional<Shortcut> FindShortcut(double limit) const {
    std::optional<Shortcut> best;
    for (const Foothold* from : scratch_.start.footholds) {
      for (const Foothold* to : scratch_.goal.footholds) {
        if (from->floor != to->floor || from->room != to->room) continue;
        if (Length(to->at - from->at) * RoomOf(*to).cost > limit) continue;
        const std::optional<Shortcut> shortcut = ShortcutBetween(*from, *to);
        if (!shortcut || shortcut->cost > limit) continue;
        if (shortcut->cost == 0) return shortcut;
        best = shortcut;
        limit = shortcut->cost;
      }
    }
    return best;
  }

  void Trace() {
    search_.ForEachExpanded([&](uint32_t index) {
      const GraphNode& node = venue_.graph.node(index);
      route_.trace.push_back(
          Lift(venue_.plan.projection.FromMetres(Flat(node.position)), node.floor));
    });
  }

  void BeginLeg(uint32_t floor, Vec at) {
    RouteLeg& leg = route_.legs.emplace_back();
    leg.floor = venue_.plan.floors[floor].label.id;
    leg.floor_name = venue_.plan.floors[floor].label.name;
    leg.points.reserve(search_.edges.size() + 8);
    leg.points.push_back(Lift(venue_.plan.projection.FromMetres(at)));
    here_ = at;
  }

  // The stretches to and from the graph are cut to the length of its edges.
  void WalkTo(Vec to) {
    const Segment way{std::exchange(here_, to), to};
    const double length = way.length();
    RouteLeg& leg = route_.legs.back();
    leg.length += length;
    const int parts = static_cast<int>(std::ceil(length / venue_.settings.max_edge_length - 1e-7));
    for (int part = 1; part <= parts; ++part) {
      leg.points.push_back(Lift(venue_.plan.projection.FromMetres(way.At(1.0 * part / parts))));
    }
  }

  Passage PassageHere(const Label& label, NodeKind kind) const {
    const Vec at = venue_.plan.projection.FromMetres(here_);
    return {label.id, NameOf(kind), label.name, at.x, at.y};
  }

  void WalkShortcut(const Shortcut& shortcut) {
    route_.cost = shortcut.cost;
    BeginLeg(shortcut.from->floor, shortcut.from->at);
    if (shortcut.by_steps) {
      WalkTo(shortcut.from->step);
      WalkTo(shortcut.to->step);
    }
    WalkTo(shortcut.to->at);
  }

  // A door that is known by its sides lies halfway between them.
  void WalkThroughDoor(const Label& near, const Label& far, const GraphNode& beyond,
                       int32_t floor) {
    WalkTo(Lerp(here_, Flat(beyond.position), 0.5));
    if (beyond.floor == floor) {
      route_.legs.back().doors.push_back(PassageHere(near, NodeKind::kDoor));
    } else {
      route_.legs.back().exit = PassageHere(near, NodeKind::kDoor);
      BeginLeg(beyond.floor, here_);
      route_.legs.back().entry = PassageHere(far, NodeKind::kDoor);
    }
    WalkTo(Flat(beyond.position));
  }

  void WalkEdges() {
    const Foothold& from = *scratch_.start.footholds[search_.start->tag / 2];
    const Foothold& to = *scratch_.goal.footholds[search_.goal->tag / 2];
    route_.cost = search_.cost;
    BeginLeg(from.floor, from.at);
    if (search_.start->tag % 2 != 0) WalkTo(from.step);
    WalkTo(Flat(venue_.graph.node(search_.start->node).position));
    const Landing* boarded = nullptr;
    for (const GraphEdge* edge : search_.edges) {
      const GraphNode& next = venue_.graph.node(edge->to);
      const Landing* left = venue_.LandingOfShaft(edge->from);
      const Landing* entered = venue_.LandingOfShaft(edge->to);
      if (left == nullptr && entered == nullptr) {
        WalkTo(Flat(next.position));
        if (edge->feature == kNoFeature) continue;
        route_.legs.back().doors.push_back(
            PassageHere(venue_.fittings[edge->feature].label, NodeKind::kDoor));
      } else if (left == nullptr) {
        boarded = entered;
      } else if (entered == nullptr && next.kind == NodeKind::kDoor) {
        WalkThroughDoor(boarded->label, left->label, next, venue_.graph.node(boarded->node).floor);
      } else if (entered == nullptr) {
        route_.legs.back().exit = PassageHere(boarded->label, next.kind);
        BeginLeg(next.floor, Flat(next.position));
        route_.legs.back().entry = PassageHere(left->label, next.kind);
      }
    }
    if (search_.goal->tag % 2 != 0) WalkTo(to.step);
    WalkTo(to.at);
  }

  const Venue& venue_;
  Workspace& workspace_;
  RouteScratch& scratch_;
  GraphSearch& search_;
  Route route_;
  Vec here_;
};

}  // namespace

absl::StatusOr<Route> FindRoute(const Venue& venue, const GraphLandmarks& landmarks,
                                const Hierarchy* index, std::span<const uint32_t> shut,
                                const RouteQuery& query, Workspace& workspace, Guidance guidance) {
  return RouteFinder(venue, workspace).Find(query, landmarks, index, shut, guidance);
}

}  // namespace jerboa::indoor
