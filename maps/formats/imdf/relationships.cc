#include "maps/formats/imdf/relationships.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "maps/formats/imdf/openings.h"

namespace jerboa::indoor {
namespace {

class RelationshipReader {
 public:
  RelationshipReader(const Relatable& known, Plan& plan)
      : plan_(plan),
        anchors_(known.anchors),
        stops_(known.stops),
        restricted_levels_(known.restricted_levels) {}

  void Read(const Feature& relationship, Openings& openings) {
    const Json& properties = relationship.properties;
    const std::string direction = properties["direction"].StringOr("undirected");
    const bool directed = direction == "directed";
    if (!directed && direction != "undirected") {
      Warn(relationship, "taken as undirected, as its direction is \"" + direction + "\"");
    }
    std::vector<std::string> way = {ReadText(properties["origin"]["id"])};
    const Json between = properties["intermediary"];
    for (const Json& step : between.is_object() ? std::vector{between} : between.Items()) {
      way.push_back(ReadText(step["id"]));
    }
    way.push_back(ReadText(properties["destination"]["id"]));

    if (properties["hours"].is_string() && !properties["hours"].String().empty()) {
      Warn(relationship, "its hours are not honoured: it is always open");
    }

    std::set<int32_t> ordinals;
    for (const std::string& id : way) {
      if (anchors_.contains(id)) ordinals.insert(plan_.floors[anchors_.at(id).floor].ordinal);
    }
    const std::string category = properties["category"].StringOr("");
    static const std::map<std::string, NodeKind> connectors = {{"elevator", NodeKind::kLift},
                                                               {"escalator", NodeKind::kEscalator},
                                                               {"ramp", NodeKind::kRamp},
                                                               {"stairs", NodeKind::kStairs}};
    const bool connector = connectors.contains(category);
    if (connector || ordinals.size() > 1) {
      const std::optional<NodeKind> kind =
          connector ? connectors.at(category) : KindBetweenLevels(category, way);
      if (!kind) {
        return Warn(relationship,
                    "left out, as no stairs, escalator, lift or ramp is on its way between levels");
      }
      if (ordinals.size() > 1) AddUnitsAtEnds(*kind, openings, way);
      // An undirected traversal says nothing against the units' other partners.
      for (const std::string& id : way) {
        if ((connector || directed) && stops_.contains(id))
          plan_.stops[stops_.at(id)].stacked = false;
      }
      Connect(relationship, *kind, way, directed);
    }
    if (ordinals.size() > 1) return;
    for (const std::string& id : way) {
      if (category != "stairs" || !stops_.contains(id)) continue;
      const Anchor& stairs = anchors_.at(id);
      if (stairs.area) plan_.floors[stairs.floor].areas[*stairs.area].access.steps = true;
    }
    if (!openings.Follow(way, directed) && directed) {
      Warn(relationship,
           "its direction is not honoured, as it is not clear which way it passes which openings");
    }
  }

 private:
  void Warn(const Feature& relationship, const std::string& problem) {
    plan_.report.warnings.push_back(relationship.label.Describe("relationship") + ": " + problem);
  }

  // For a relationship whose category names no connector.
  std::optional<NodeKind> KindBetweenLevels(const std::string& category,
                                            const std::vector<std::string>& way) {
    const auto known = [&](const std::string& id) { return id.empty() || anchors_.contains(id); };
    if (!std::ranges::all_of(way, known)) return std::nullopt;
    if (category == "movingwalkway") return NodeKind::kRamp;
    for (const std::string& id : way) {
      if (stops_.contains(id)) return plan_.stops[stops_.at(id)].kind;
    }
    return std::nullopt;
  }

  // Adds the connector's unit at an end where the way names only the opening into it.
  void AddUnitsAtEnds(NodeKind kind, Openings& openings, std::vector<std::string>& way) {
    for (const std::string& end : {way.front(), way.back()}) {
      for (const std::string& unit : openings.UnitsAt(end)) {
        if (!stops_.contains(unit) || plan_.stops[stops_.at(unit)].kind != kind) continue;
        const auto on_its_level = [&](const std::string& id) {
          return stops_.contains(id) && anchors_.at(id).floor == anchors_.at(unit).floor;
        };
        if (std::ranges::none_of(way, on_its_level)) way.insert(way.begin() + 1, unit);
      }
    }
  }

  // A ride that ends at an opening has the limits of that opening and of its level.
  Ways WaysAt(const std::string& id, uint32_t level) const {
    const std::vector<Door>& doors = plan_.floors[level].doors;
    const auto door =
        std::ranges::find(doors, id, [](const Door& each) -> auto& { return each.label.id; });
    Ways ways = door != doors.end() ? door->to_left : Ways(1);
    for (Access& way : ways) way.restricted |= restricted_levels_[level];
    return ways;
  }

  // Joins the stair or lift units on the way or, where a level has none, the way's own end.
  void Connect(const Feature& relationship, NodeKind kind, const std::vector<std::string>& way,
               bool directed) {
    std::vector<uint32_t> members;
    for (const std::string& id : way) {
      if (stops_.contains(id)) members.push_back(stops_.at(id));
      if (id.empty() || anchors_.contains(id)) continue;
      return relationship.Fail(absl::StrCat("no walkable unit or opening has the id \"", id, "\""));
    }
    for (const std::string& end : {way.front(), way.back()}) {
      if (end.empty()) continue;
      const Anchor& anchor = anchors_.at(end);
      const auto on_its_level = [&](uint32_t stop) {
        return plan_.stops[stop].anchor.floor == anchor.floor;
      };
      if (std::ranges::any_of(members, on_its_level)) continue;
      members.push_back(plan_.stops.size());
      const Ways ways = WaysAt(end, anchor.floor);
      plan_.stops.push_back({.label = relationship.label,
                             .kind = kind,
                             .anchor = anchor,
                             .entries = ways,
                             .exits = ways});
    }
    if (members.empty()) return;

    const auto ordinal = [&](const std::string& end, uint32_t stop) {
      return plan_.floors[(end.empty() ? plan_.stops[stop].anchor : anchors_.at(end)).floor]
          .ordinal;
    };
    const bool down = ordinal(way.front(), members.front()) > ordinal(way.back(), members.back());
    const size_t first = plan_.rides.size();
    plan_.Chain(members);
    for (size_t i = first; directed && i < plan_.rides.size(); ++i) {
      plan_.rides[i].one_way = true;
      if (down) std::swap(plan_.rides[i].from, plan_.rides[i].to);
    }
  }

  Plan& plan_;
  const std::map<std::string, Anchor>& anchors_;
  const std::map<std::string, uint32_t>& stops_;
  const std::vector<bool>& restricted_levels_;
};

}  // namespace

void ReadRelationships(const std::vector<Feature>& relationships, const Relatable& known,
                       const Settings& settings, Pace& pace, Plan& plan) {
  RelationshipReader reader(known, plan);
  Openings openings(plan, settings.door_tolerance, pace);
  for (const Feature& relationship : relationships) {
    if (pace.GoOn()) reader.Read(relationship, openings);
  }
  std::move(openings).Finish();
}

}  // namespace jerboa::indoor
