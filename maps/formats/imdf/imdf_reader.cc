// Indoor Mapping Data Format. What is walkable is the units, whose boundaries are walls except at
// openings. The restrictions of levels and the categories of openings are not read: exports fill
// them with one value throughout.

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "maps/formats/venue/features.h"
#include "maps/formats/venue/readers.h"

namespace jerboa::indoor {
namespace {

// Nothing for a category that cannot be walked on.
std::optional<NodeKind> KindOfUnit(const std::string& category) {
  static const std::set<std::string> solid = {"brick", "column",      "concrete", "drywall",
                                              "glass", "opentobelow", "shaft",    "structure",
                                              "wood",  "vegetation"};
  static const std::map<std::string, NodeKind> kinds = {
      {"elevator", NodeKind::kLift},          {"escalator", NodeKind::kEscalator},
      {"footbridge", NodeKind::kCorridor},    {"lobby", NodeKind::kCorridor},
      {"movingwalkway", NodeKind::kCorridor}, {"ramp", NodeKind::kRamp},
      {"stairs", NodeKind::kStairs},          {"steps", NodeKind::kCorridor},
      {"walkway", NodeKind::kCorridor}};
  if (solid.contains(category)) return std::nullopt;
  const auto found = kinds.find(category);
  return found != kinds.end() ? found->second : NodeKind::kRoom;
}

class ImdfReader {
 public:
  explicit ImdfReader(Bundle& bundle) : bundle_(bundle) {}

  absl::StatusOr<Plan> Read() && {
    plan_.format = "IMDF";
    language_ = bundle_.ReadIfPresent("manifest.json")["language"].StringOr("en");
    for (const Feature& level : ReadAll("level", true)) ReadLevel(level);
    for (const Feature& unit : ReadAll("unit", true)) ReadUnit(unit);
    for (const Feature& opening : ReadAll("opening")) ReadOpening(opening);
    for (const char* type : {"fixture", "kiosk"}) {
      for (const Feature& fixture : ReadAll(type)) ReadFixture(fixture);
    }
    for (const Feature& anchor : ReadAll("anchor"))
      ReadAnchor(anchor, anchor.properties["unit_id"]);
    for (const Feature& occupant : ReadAll("occupant")) {
      AddPlace(occupant, occupant.Text("anchor_id"));
    }
    for (const Feature& amenity : ReadAll("amenity")) {
      const std::vector<Json> units = amenity.properties["unit_ids"].Items();
      if (!units.empty()) ReadAnchor(amenity, units[0]);
      AddPlace(amenity, amenity.label.id);
    }
    for (const Feature& relationship : ReadAll("relationship")) ReadRelationship(relationship);
    JERBOA_RETURN_IF_ERROR(bundle_.status());
    return std::move(plan_);
  }

 private:
  std::vector<Feature> ReadAll(const std::string& type, bool needed = false) {
    const std::string path = type + ".geojson";
    std::vector<Feature> all = features_.Read(
        needed ? bundle_.Read(path) : bundle_.ReadIfPresent(path), bundle_.NameOf(path));
    for (Feature& feature : all) {
      const std::vector<std::string> names = NamesOf(feature);
      if (!names.empty()) feature.label.name = names[0];
    }
    return all;
  }

  // In every language, with the manifest's own first.
  std::vector<std::string> NamesOf(const Feature& feature) const {
    std::vector<std::string> names;
    for (const char* key : {"name", "alt_name", "short_name"}) {
      const Json labels = feature.properties[key];
      if (!labels.is_object()) {
        names.push_back(ReadText(labels));
        continue;
      }
      names.push_back(ReadText(labels[language_]));
      for (const auto& member : labels.Members()) names.push_back(ReadText(member.second));
    }
    std::erase(names, "");
    return names;
  }

  void ReadLevel(const Feature& level) {
    if (!levels_.emplace(level.label.id, plan_.floors.size()).second) {
      level.Fail("its id is used twice");
    }
    plan_.floors.push_back({.label = level.label,
                            .aliases = NamesOf(level),
                            .ordinal = level.Ordinal("ordinal"),
                            .outline = level.polygons,
                            .outline_is_ground = false});
  }

  std::optional<uint32_t> LevelOf(const Feature& feature) const {
    const std::string id = feature.Text("level_id");
    if (const auto found = levels_.find(id); found != levels_.end()) return found->second;
    feature.Fail(absl::StrCat("no level has the id \"", id, "\""));
    return std::nullopt;
  }

  void ReadUnit(const Feature& unit) {
    const std::optional<uint32_t> level = LevelOf(unit);
    if (!level) return;
    PlanFloor& floor = plan_.floors[*level];
    const std::string category = unit.Text("category");
    const std::optional<NodeKind> kind = KindOfUnit(category);
    if (!kind) return AddWalls(unit, floor);

    const Access access{.restricted = !unit.Text("restriction").empty() || category == "nonpublic",
                        .steps = category == "steps" || category == "escalator"};
    const Anchor anchor{*level, features_.ReadPoint(unit.properties["display_point"], unit),
                        floor.areas.size()};
    floor.areas.push_back({.label = unit.label,
                           .kind = *kind,
                           .category = category,
                           .polygons = unit.NeedPolygons(),
                           .walls = Walls::kAround,
                           .access = access});
    if (!anchors_.emplace(unit.label.id, anchor).second) unit.Fail("its id is used twice");
    AddPlace(unit, unit.label.id);
    if (*kind == NodeKind::kRoom || *kind == NodeKind::kCorridor) return;
    stops_[unit.label.id] = plan_.stops.size();
    plan_.stops.push_back({.label = unit.label,
                           .kind = *kind,
                           .anchor = {*level, std::nullopt, anchor.area},
                           .stacked = true,
                           .access = access});
  }

  void ReadOpening(const Feature& opening) {
    const std::optional<uint32_t> level = LevelOf(opening);
    if (!level) return;
    std::vector<Door>& doors = plan_.floors[*level].doors;
    doors_[opening.label.id] = {*level, doors.size()};
    doors.push_back({.label = opening.label, .line = opening.NeedSegment()});
    anchors_[opening.label.id] = {*level, doors.back().line.At(0.5)};
    if (!opening.label.name.empty()) AddPlace(opening, opening.label.id);
  }

  void ReadFixture(const Feature& fixture) {
    const std::optional<uint32_t> level = LevelOf(fixture);
    if (!level) return;
    const bool wall = fixture.Text("category") == "wall";
    (wall ? AddWalls : AddObstacles)(fixture, plan_.floors[*level]);
    if (fixture.label.name.empty()) return;
    anchors_[fixture.label.id] = {*level, features_.Middle(fixture)};
    AddPlace(fixture, fixture.label.id);
  }

  void ReadAnchor(const Feature& feature, const Json& unit_id) {
    const auto unit = anchors_.find(ReadText(unit_id));
    if (unit == anchors_.end()) return;
    anchors_[feature.label.id] = {unit->second.floor, features_.Middle(feature), unit->second.area};
  }

  void AddPlace(const Feature& feature, const std::string& anchor_id) {
    if (const auto anchor = anchors_.find(anchor_id); anchor != anchors_.end()) {
      plan_.places.push_back({feature.label, NamesOf(feature), anchor->second});
    } else {
      plan_.report.warnings.push_back(feature.label.Describe("place") +
                                      ": left out, as it is in no walkable unit");
    }
  }

  void ReadRelationship(const Feature& relationship) {
    const Json& properties = relationship.properties;
    const bool directed = properties["direction"].StringOr("") == "directed";
    std::vector<std::string> way = {ReadText(properties["origin"]["id"])};
    const Json between = properties["intermediary"];
    for (const Json& step : between.is_object() ? std::vector{between} : between.Items()) {
      way.push_back(ReadText(step["id"]));
    }
    way.push_back(ReadText(properties["destination"]["id"]));

    const auto kind = KindOfUnit(properties["category"].StringOr(""));
    if (kind && kind != NodeKind::kRoom && kind != NodeKind::kCorridor) {
      return Connect(relationship, *kind, way, directed);
    }
    for (size_t i = 1; directed && i + 1 < way.size(); ++i) {
      const auto found = doors_.find(way[i]);
      if (found == doors_.end()) continue;
      // Two directed relationships, one each way, leave the door two-way.
      Door& door = plan_.floors[found->second.first].doors[found->second.second];
      traversals_.insert({way[i], way.front()});
      const bool both_ways = traversals_.contains({way[i], way.back()});
      door.from = both_ways ? "" : way.front();
      door.to = both_ways ? "" : way.back();
    }
  }

  // Joins the stair or lift units on the way or, where a level has none, the way's own end.
  void Connect(const Feature& relationship, NodeKind kind, const std::vector<std::string>& way,
               bool directed) {
    std::vector<uint32_t> members;
    for (const std::string& id : way) {
      if (stops_.contains(id)) members.push_back(stops_[id]);
      if (id.empty() || anchors_.contains(id)) continue;
      return relationship.Fail(absl::StrCat("no walkable unit or opening has the id \"", id, "\""));
    }
    for (const std::string& end : {way.front(), way.back()}) {
      if (end.empty()) continue;
      const Anchor& anchor = anchors_[end];
      const auto on_its_level = [&](uint32_t stop) {
        return plan_.stops[stop].anchor.floor == anchor.floor;
      };
      if (std::ranges::any_of(members, on_its_level)) continue;
      members.push_back(plan_.stops.size());
      plan_.stops.push_back({.label = relationship.label, .kind = kind, .anchor = anchor});
    }
    if (members.empty()) return;
    for (const uint32_t stop : members) plan_.stops[stop].stacked = false;

    const auto ordinal = [&](const std::string& end, uint32_t stop) {
      return plan_.floors[(end.empty() ? plan_.stops[stop].anchor : anchors_[end]).floor].ordinal;
    };
    const bool down = ordinal(way.front(), members.front()) > ordinal(way.back(), members.back());
    const size_t first = plan_.rides.size();
    plan_.Chain(members);
    for (size_t i = first; directed && i < plan_.rides.size(); ++i) {
      plan_.rides[i].one_way = true;
      if (down) std::swap(plan_.rides[i].from, plan_.rides[i].to);
    }
  }

  Bundle& bundle_;
  Plan plan_;
  FeatureReader features_{plan_, /*geographic=*/true};
  std::string language_;
  // All by the feature's id.
  std::map<std::string, uint32_t> levels_;
  std::map<std::string, Anchor> anchors_;
  std::map<std::string, uint32_t> stops_;
  std::map<std::string, std::pair<uint32_t, size_t>> doors_;  // The floor, and the index in it.
  std::set<std::pair<std::string, std::string>> traversals_;  // An opening, and a unit before it.
};

}  // namespace

absl::StatusOr<Plan> ReadImdf(Bundle& bundle) { return ImdfReader(bundle).Read(); }

}  // namespace jerboa::indoor
