#include <span>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/surface/venue/builder.h"
#include "solvers/surface/venue/room_graph.h"

namespace jerboa::indoor {
namespace {

constexpr size_t kMaxVenueNodes = 2'000'000;
// A room whose edges would be cut at more points than this keeps them whole. Routes are still cut.
constexpr double kMaxCutsInARoom = 50'000;
// A door's two nodes are on its line. For sight they stand just either side of it.
constexpr double kDoorSiteOffset = 1e-4;
constexpr double kBorderSiteOffset = 0.03;
constexpr double kCrossingSpacing = 1.25;
constexpr int kMaxCrossings = 48;  // On one stretch; a longer one has them further apart.
constexpr double kStopSnapRadius = 3;

// The points at which a threshold is crossed: each end of, and along, every stretch that keeps the
// clearance; or, in a stretch that has only the tight clearance, its widest point.
std::vector<Vec> FindCrossings(const Segment& line, const WallIndex& walls,
                               const Settings& settings) {
  const int steps = 2 * static_cast<int>(std::ceil(line.length() / 0.1));
  std::vector<double> room(steps + 1);
  const auto at = [&](double step) { return line.At(step / steps); };
  for (int i = 0; i <= steps; ++i) room[i] = walls.ClearanceAt(at(i)) + kClearanceSlack;

  std::vector<Vec> crossings;
  for (int begin = 0, end = 0; begin <= steps; begin = end + 1) {
    end = begin;
    if (room[begin] < settings.tight_clearance()) continue;
    while (end < steps && room[end + 1] >= settings.tight_clearance()) ++end;
    const double best = *std::max_element(room.begin() + begin, room.begin() + end + 1);
    const double enough = std::min(best - 1e-9, settings.min_clearance);
    int first = begin;
    int last = end;
    while (room[first] < enough) ++first;
    while (room[last] < enough) --last;
    const double width = Length(at(last) - at(first));
    const int spaced = std::min(static_cast<int>(width / kCrossingSpacing) + 1, kMaxCrossings);
    const int gaps = width < settings.min_clearance ? 0 : spaced;
    for (int i = 0; i <= gaps; ++i) {
      const Vec crossing = at(first + (last - first) * (gaps > 0 ? 1.0 * i / gaps : 0.5));
      if (walls.ClearanceAt(crossing) + kClearanceSlack >= settings.tight_clearance()) {
        crossings.push_back(crossing);
      }
    }
  }
  return crossings;
}

class FloorBuilder {
 public:
  FloorBuilder(Draft& draft, uint32_t index)
      : draft_(draft),
        venue_(draft.venue),
        settings_(venue_.settings),
        index_(index),
        floor_(venue_.floors[index]),
        layout_(draft.layouts[index]),
        rooms_(floor_.rooms.size()) {}

  absl::Status Build() {
    for (const Corner& corner : layout_.corners) {
      if (!draft_.pace.GoOn()) return draft_.pace.status();
      AddFreeSite(corner.at, corner.needed ? Site::Role::kMain : Site::Role::kSpare);
    }
    for (const Middle& middle : layout_.middles)
      AddFreeSite(middle.at, RoleAt(middle.at), middle.roomy);
    for (const Segment& border : layout_.borders) {
      if (draft_.pace.GoOn()) AddBorder(border);
    }
    for (std::span<const Doorway> rest = layout_.doorways; !rest.empty() && draft_.pace.GoOn();) {
      size_t pieces = 1;
      while (pieces < rest.size() && rest[pieces].door == rest[0].door) ++pieces;
      JERBOA_RETURN_IF_ERROR(AddDoor(rest.first(pieces)));
      rest = rest.subspan(pieces);
    }
    const std::vector<std::pair<uint32_t, Ref>> stops = AddStops();
    size_t least = draft_.nodes.size();
    for (const RoomSites& room : rooms_) {
      least += room.sites.size() - std::ranges::count(room.sites, Site::Role::kSpare, &Site::role);
    }
    JERBOA_RETURN_IF_ERROR(CheckNodes(least));

    std::vector<bool>& has_exit = draft_.room_has_exit.emplace_back();
    for (uint32_t room = 0; room < rooms_.size(); ++room) {
      JERBOA_RETURN_IF_ERROR(BuildRoom(room));
      has_exit.push_back(std::ranges::any_of(rooms_[room].sites, &Site::exit));
    }
    for (const Gate& gate : gates_) {
      GraphEdge edge = gate.edge;
      edge.from = NodeOf(gate.from);
      edge.to = NodeOf(gate.to);
      draft_.edges.push_back(edge);
    }
    for (const auto& stop : stops) draft_.stop_nodes[stop.first] = NodeOf(stop.second);
    for (auto& outlet : outlets_) {
      outlet.first.node = NodeOf(outlet.second);
      draft_.outlets.push_back(outlet.first);
    }
    return absl::OkStatus();
  }

 private:
  struct Ref {
    uint32_t room;
    uint32_t site;
  };

  struct Future {
    Vec at;
    std::optional<NodeKind> kind;  // Otherwise that of the area.
    uint32_t node = 0;
  };

  struct RoomSites {
    std::vector<Site> sites;
    std::vector<Future> nodes;
  };

  // One direction of a way from one room into another.
  struct Gate {
    Ref from;
    Ref to;
    GraphEdge edge;
  };

  uint32_t NodeOf(Ref ref) const { return rooms_[ref.room].nodes[ref.site].node; }

  absl::Status CheckNodes(size_t count) const {
    if (count <= kMaxVenueNodes) return draft_.pace.status();
    return absl::InvalidArgumentError(
        absl::StrCat(venue_.plan.floors[index_].label.Describe("floor"), ": the venue needs over ",
                     kMaxVenueNodes, " nodes; raise max_edge_length, or split it"));
  }

  bool Keeps(Vec at, double clearance) const {
    return floor_.walls.ClearanceAt(at) >= clearance - kClearanceSlack;
  }

  Site::Role RoleAt(Vec at) const {
    return Keeps(at, settings_.min_clearance) ? Site::Role::kMain : Site::Role::kEnd;
  }

  Ref AddSite(uint32_t room, const Site& site, const Future& node) {
    rooms_[room].sites.push_back(site);
    rooms_[room].nodes.push_back(node);
    return {room, static_cast<uint32_t>(rooms_[room].sites.size() - 1)};
  }

  std::optional<uint32_t> FreeRoomAt(Vec at) const {
    return floor_.obstacle_locator.Find(at) ? std::nullopt : floor_.room_locator.Find(at);
  }

  void AddFreeSite(Vec at, Site::Role role, bool roomy = false) {
    const std::optional<uint32_t> room = FreeRoomAt(at);
    if (!room || !Keeps(at, settings_.tight_clearance())) return;
    if (role == Site::Role::kMain && RoleAt(at) != role) role = Site::Role::kSpare;
    AddSite(*room, {at, role, false, roomy}, {at});
  }

  void AddBorder(const Segment& border) {
    const Vec across = LeftOf(border.direction()) * kBorderSiteOffset;
    for (Vec at : FindCrossings(border, floor_.walls, settings_)) {
      // At a corner of the area, the inner site must not fall on the next border.
      for (const Vec end : {border.a, border.b}) {
        if (Length(at - end) < 2 * kBorderSiteOffset) {
          at = end + Unit(border.At(0.5) - end) * (2 * kBorderSiteOffset);
        }
      }
      const std::optional<uint32_t> left = FreeRoomAt(at + across);
      const std::optional<uint32_t> right = FreeRoomAt(at - across);
      if (!left || !right || !Keeps(at + across, settings_.tight_clearance()) ||
          !Keeps(at - across, settings_.tight_clearance())) {
        continue;
      }
      const Ref a = AddSite(*left, {at + across, RoleAt(at + across), true}, {at + across});
      const Ref b = AddSite(*right, {at - across, RoleAt(at - across), true}, {at - across});
      const double cost =
          kBorderSiteOffset * (floor_.rooms[*left].cost + floor_.rooms[*right].cost);
      gates_.push_back({a, b, {.cost = cost}});
      gates_.push_back({b, a, {.cost = cost}});
    }
    // Ways that keep out of the area go round its corners.
    for (const Vec end : {border.a, border.b}) {
      const Vec beyond = end + Unit(end - border.At(0.5)) * kBorderSiteOffset;
      for (const Vec at : {beyond + across, beyond - across}) AddFreeSite(at, Site::Role::kMain);
    }
  }

  // The first point beyond a door that is in a room, past the cracks and the thickness of walls.
  std::optional<Vec> Beyond(Vec at, Vec outwards, double depth) const {
    constexpr double kStep = 4 * kHalfLine;
    for (int i = 1; (i - 2) * kStep <= depth; ++i) {
      const Vec probe = at + outwards * (i * kStep);
      const std::optional<uint32_t> room = floor_.room_locator.Find(probe);
      if (room && !rooms_[*room].sites.empty()) return probe;
    }
    // A cupboard with no room for a node is still reached, at its door.
    const Vec deep = at + outwards * (depth + kStep);
    return floor_.room_locator.Find(deep) ? std::optional(deep) : std::nullopt;
  }

  bool IsIn(Vec at, const std::string& area) const {
    const FloorLayout::Ground* ground = layout_.AreaAt(at);
    return ground != nullptr && !area.empty() &&
           (ground->area->label.id == area || ground->area->label.name == area);
  }

  absl::Status AddDoor(std::span<const Doorway> pieces) {
    const Door& door = *pieces[0].door;
    ZoneMaker zones(draft_, /*is_area=*/door.guards);
    bool blocked = !door.implied || door.beyond.has_value();
    for (const Doorway& doorway : pieces) {
      const auto fitting = static_cast<uint32_t>(venue_.fittings.size());
      venue_.fittings.push_back({door.label, NodeKind::kDoor, index_, doorway.line});
      venue_.fitting_names.AddId(door.label.id, fitting);
      venue_.fitting_names.AddName(door.label.name, fitting);
      Segment line = doorway.line;
      if (pieces.size() > 1) {  // At a bend, one side is the next piece and not a room.
        const double trim = std::min(0.25, 2 * kBorderSiteOffset / line.length());
        line = {line.At(trim), line.At(1 - trim)};
      }
      for (const Vec at : FindCrossings(line, floor_.walls, settings_)) {
        blocked = false;
        JERBOA_RETURN_IF_ERROR(AddCrossing(doorway, at, fitting, zones));
      }
    }
    if (blocked) draft_.Warn(door.label.Describe("door") + ": blocked by a wall or an obstacle");
    return absl::OkStatus();
  }

  absl::Status AddCrossing(const Doorway& doorway, Vec at, uint32_t fitting, ZoneMaker& zones) {
    const Door& door = *doorway.door;
    const Vec across = LeftOf(doorway.line.direction());
    const std::optional<Vec> left = Beyond(at, across, doorway.depth);
    const std::optional<Vec> right = Beyond(at, across * -1, doorway.depth);
    if (door.beyond && left.has_value() != right.has_value()) {
      outlets_.push_back({{doorway, index_, 0, left.has_value()},
                          left ? AddDoorSide(at, across, *left)
                               : AddDoorSide(at, across * -1, right.value_or(at))});
    }
    if (!left || !right) return absl::OkStatus();  // It leads off the floor.
    const bool only_rightwards = IsIn(*left, door.from) || IsIn(*right, door.to);
    const bool only_leftwards = IsIn(*right, door.from) || IsIn(*left, door.to);
    if (only_rightwards == only_leftwards && !(door.from.empty() && door.to.empty())) {
      return absl::InvalidArgumentError(absl::StrCat(
          door.label.Describe("door"), ": is one-way, but \"",
          door.from.empty() ? door.to : door.from, "\" is not on just one side of it"));
    }
    const Ref a = AddDoorSide(at, across, *left);
    const Ref b = AddDoorSide(at, across * -1, *right);
    const auto open = [&](Ref from, Ref to, const Ways& ways) {
      for (const Access& way : ways) {
        gates_.push_back(
            {from, to, {.cost = door.cost, .feature = fitting, .zone = zones.For(way)}});
      }
    };
    if (!only_leftwards) open(a, b, door.to_right);
    if (!only_rightwards) open(b, a, door.to_left);
    return absl::OkStatus();
  }

  Ref AddDoorSide(Vec at, Vec outwards, Vec inside) {
    // The wall's face may be further out than the door's line.
    const Vec face = inside - outwards * (4 * kHalfLine);
    AddFreeSite(face + outwards * (settings_.min_clearance * kCornerRadius), Site::Role::kMain);
    AddFreeSite(face + outwards * settings_.tight_clearance(), Site::Role::kSpare);
    return AddSite(*floor_.room_locator.Find(inside),
                   {at + outwards * kDoorSiteOffset, Site::Role::kEnd, true},
                   {at, NodeKind::kDoor});
  }

  std::vector<std::pair<uint32_t, Ref>> AddStops() {
    std::vector<std::pair<uint32_t, Ref>> placed;
    for (uint32_t i = 0; i < venue_.plan.stops.size(); ++i) {
      const Stop& stop = venue_.plan.stops[i];
      if (stop.anchor.floor != index_ || !draft_.pace.GoOn()) continue;
      const auto place = [&](Vec at, uint32_t room) {
        placed.emplace_back(i, AddSite(room, {at, RoleAt(at), true}, {at, stop.kind}));
        return true;
      };
      const Vec near = draft_.PointOf(stop.anchor);
      if (!floor_.FindStanding(near, 2 * settings_.min_clearance, settings_.min_clearance, place) &&
          !floor_.FindStanding(near, kStopSnapRadius, settings_.tight_clearance(), place)) {
        draft_.Warn(stop.label.Describe(NameOf(stop.kind)) +
                    ": left out, as there is nowhere to stand at it");
      }
    }
    return placed;
  }

  uint32_t AddNode(Vec at, std::optional<NodeKind> kind) {
    if (!kind) {
      const FloorLayout::Ground* ground = layout_.AreaAt(at);
      const bool room = ground != nullptr && ground->area->kind == NodeKind::kRoom;
      kind = room ? NodeKind::kRoom : NodeKind::kCorridor;
    }
    const double height = venue_.plan.floors[index_].ordinal * settings_.floor_height;
    draft_.nodes.push_back({Lift(at, height), static_cast<int32_t>(index_), *kind});
    return draft_.nodes.size() - 1;
  }

  absl::Status BuildRoom(uint32_t index) {
    Room& room = floor_.rooms[index];
    room.zone = draft_.NewZone(layout_.access[index], /*is_area=*/true);
    const std::vector<Site>& sites = rooms_[index].sites;
    std::vector<Future>& nodes = rooms_[index].nodes;
    const RoomGraph graph = JoinSites(sites, floor_.walls, settings_, draft_.pace);
    JERBOA_RETURN_IF_ERROR(draft_.pace.status());
    std::vector<PointTree::Entry> entries;
    for (size_t i = 0; i < sites.size(); ++i) {
      if (!graph.kept[i]) continue;
      nodes[i].node = AddNode(nodes[i].at, nodes[i].kind);
      entries.push_back({Lift(sites[i].at), nodes[i].node});
    }
    room.nodes = PointTree(std::move(entries));

    double cuts = 0;
    for (const auto& ends : graph.edges) {
      cuts += std::floor(Distance(nodes[ends.first].at, nodes[ends.second].at) /
                         settings_.max_edge_length);
    }
    const double longest = cuts > kMaxCutsInARoom ? kInfinity : settings_.max_edge_length;
    for (const auto& ends : graph.edges) {
      const Segment way{nodes[ends.first].at, nodes[ends.second].at};
      const int parts = std::max(1, static_cast<int>(std::ceil(way.length() / longest)));
      const double cost = way.length() / parts * room.cost;
      uint32_t from = nodes[ends.first].node;
      for (int part = 1; part <= parts; ++part) {
        const uint32_t to = part < parts ? AddNode(way.At(1.0 * part / parts), std::nullopt)
                                         : nodes[ends.second].node;
        draft_.edges.push_back({from, to, cost, kNoFeature, room.zone});
        draft_.edges.push_back({to, from, cost, kNoFeature, room.zone});
        from = to;
      }
      if (!draft_.pace.GoOn()) break;
    }
    return CheckNodes(draft_.nodes.size());
  }

  Draft& draft_;
  Venue& venue_;
  const Settings& settings_;
  uint32_t index_;
  Floor& floor_;
  const FloorLayout& layout_;
  std::vector<RoomSites> rooms_;
  std::vector<Gate> gates_;
  std::vector<std::pair<Outlet, Ref>> outlets_;
};

}  // namespace

absl::Status BuildFloor(Draft& draft) {
  Venue& venue = draft.venue;
  const auto index = static_cast<uint32_t>(venue.floors.size());
  JERBOA_ASSIGN_OR_RETURN(FloorLayout layout,
                          LayOutFloor(venue.plan.floors[index], venue.settings, draft.pace,
                                      venue.floors.emplace_back(), venue.plan.report));
  venue.walls.push_back(std::move(layout.walls));
  draft.layouts.push_back(std::move(layout));
  return FloorBuilder(draft, index).Build();
}

}  // namespace jerboa::indoor
