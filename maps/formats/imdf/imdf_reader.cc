// Indoor Mapping Data Format. What is walkable is the units, whose boundaries are walls except at
// openings.

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "maps/formats/imdf/openings.h"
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

// The words of a property that should be a list of them. Anything else says nothing.
std::vector<std::string> WordsOf(const Json& value) {
  std::vector<std::string> words;
  for (const Json& item : value.is_array() ? value.Items() : std::vector{value}) {
    if (item.is_string() || item.is_number()) words.push_back(ReadText(item));
  }
  return words;
}

bool Mentions(const Json& value, const std::string& word) {
  return std::ranges::count(WordsOf(value), word) > 0;
}

bool IsRestricted(const Json& feature) {
  const Json properties = feature["properties"];
  return !absl::StrJoin(WordsOf(properties["restriction"]), "").empty() ||
         Mentions(properties["category"], "underconstruction");
}

class ImdfReader {
 public:
  ImdfReader(Bundle& bundle, const Settings& settings, Pace& pace)
      : bundle_(bundle), settings_(settings), pace_(pace) {}

  absl::StatusOr<Plan> Read() && {
    plan_.format = "IMDF";
    language_ = bundle_.ReadIfPresent("manifest.json")["language"].StringOr("en");
    ReadLevels();
    for (const Feature& unit : ReadAll("unit", true)) ReadUnit(unit);
    ReadOpenings();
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
    JERBOA_RETURN_IF_ERROR(bundle_.status());
    Openings openings(plan_, settings_.door_tolerance, pace_);
    for (const Feature& relationship : ReadAll("relationship")) {
      if (pace_.GoOn()) ReadRelationship(relationship, openings);
    }
    std::move(openings).Finish();
    for (const Feature& section : PeekAtRestricted("section")) ReadSection(section);
    for (const Feature& fence : PeekAtRestricted("geofence")) {
      Warn(fence, "geofence", "is not honoured, though it is restricted or under construction");
    }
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

  // Of a type that routes need for nothing else, so a fault in its file is only a warning.
  std::vector<Feature> PeekAtRestricted(const std::string& type) {
    const std::string path = type + ".geojson";
    const Json file = bundle_.Peek(path);
    std::vector<Feature> all;
    if (std::ranges::any_of(file["features"].Items(), IsRestricted)) {
      all = features_.Read(file, bundle_.NameOf(path));
    }
    std::erase_if(all, [](const Feature& feature) { return !IsRestricted(feature.json); });
    if (file.status().ok()) return all;
    plan_.report.warnings.push_back(
        absl::StrCat(file.status().message(), "; the file is not used"));
    return {};
  }

  void Warn(const Feature& feature, const std::string& what, const std::string& problem) {
    plan_.report.warnings.push_back(absl::StrCat(feature.label.Describe(what), ": ", problem));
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

  void ReadLevels() {
    const std::vector<Feature> levels = ReadAll("level", true);
    std::set<std::string> buildings;
    for (const Feature& level : levels) ReadLevel(level);
    for (const Feature& building : PeekAtRestricted("building"))
      buildings.insert(building.label.id);
    const auto in_set = [&](const std::string& id) { return buildings.contains(id); };
    for (const Feature& level : levels) {
      const std::vector<std::string> ids = WordsOf(level.properties["building_ids"]);
      restricted_levels_.push_back(IsRestricted(level.json) ||
                                   (!ids.empty() && std::ranges::all_of(ids, in_set)));
    }
    // Whoever is in such a venue at all has been let in.
    if (levels.empty() || std::ranges::count(restricted_levels_, false) > 0) return;
    restricted_levels_.assign(levels.size(), false);
    plan_.report.notes.emplace_back("every level is restricted, so none is treated as such");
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

    const Access access{.restricted = !unit.Text("restriction").empty() ||
                                      category == "nonpublic" || restricted_levels_[*level],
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
                           .entries = {access},
                           .exits = {access},
                           .stacked = true});
  }

  void ReadSection(const Feature& section) {
    const std::vector<std::string> ids = WordsOf(section.properties["level_id"]);
    const auto level = ids.empty() ? levels_.end() : levels_.find(ids[0]);
    if (level == levels_.end() || section.polygons.empty()) {
      return Warn(section, "section", "its restriction is not honoured, as it covers no level");
    }
    plan_.floors[level->second].areas.push_back({.label = section.label,
                                                 .kind = NodeKind::kCorridor,
                                                 .category = "section",
                                                 .polygons = section.polygons,
                                                 .ground = false,
                                                 .access = {.restricted = true}});
  }

  void ReadOpenings() {
    constexpr size_t kTooManyToBeAlike = 10;
    const std::vector<Feature> openings = ReadAll("opening");
    std::vector<std::string> categories;
    for (const Feature& opening : openings) {
      const Json category = opening.properties["category"];
      categories.push_back(category.is_string() ? category.String() : "");
    }
    // Some exports fill in one category throughout, whatever it means.
    if (openings.size() >= kTooManyToBeAlike && !categories[0].empty() &&
        !categories[0].starts_with("pedestrian") &&
        std::ranges::count(categories, categories[0]) == std::ssize(categories)) {
      plan_.report.notes.push_back(absl::StrCat("every opening has the category \"", categories[0],
                                                "\", so that is not heeded"));
      categories.assign(openings.size(), "");
    }
    for (size_t i = 0; i < openings.size(); ++i) ReadOpening(openings[i], categories[i]);
  }

  Ways WaysThrough(const Feature& opening, const std::string& category) {
    const Json& properties = opening.properties;
    Access access{.restricted = category == "emergencyexit" || category == "service"};
    for (const std::string& control : WordsOf(properties["access_control"])) {
      if (control == "outofservice") return {};
      access.restricted |= !control.empty();
    }
    if (category == "automobile" || category == "bicycle") {
      Warn(opening, "opening",
           absl::StrCat("is walked through, though its category is \"", category, "\""));
    }
    if (properties["door"].is_object() && !Mentions(properties["accessibility"], "wheelchair")) {
      for (const std::string& type : WordsOf(properties["door"]["type"])) {
        access.steps |= type == "revolving" || type.starts_with("turnstile");
      }
    }
    return {access};
  }

  void ReadOpening(const Feature& opening, const std::string& category) {
    const std::optional<uint32_t> level = LevelOf(opening);
    if (!level) return;
    const Ways ways = WaysThrough(opening, category);
    for (const Door& door : opening.NeedDoors(
             {.label = opening.label, .to_left = ways, .to_right = ways, .guards = true})) {
      plan_.floors[*level].doors.push_back(door);
      anchors_[opening.label.id] = {*level, door.LongestPiece().At(0.5)};
    }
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

  void ReadRelationship(const Feature& relationship, Openings& openings) {
    const Json& properties = relationship.properties;
    const std::string direction = properties["direction"].StringOr("undirected");
    const bool directed = direction == "directed";
    if (!directed && direction != "undirected") {
      Warn(relationship, "relationship",
           "taken as undirected, as its direction is \"" + direction + "\"");
    }
    std::vector<std::string> way = {ReadText(properties["origin"]["id"])};
    const Json between = properties["intermediary"];
    for (const Json& step : between.is_object() ? std::vector{between} : between.Items()) {
      way.push_back(ReadText(step["id"]));
    }
    way.push_back(ReadText(properties["destination"]["id"]));

    if (properties["hours"].is_string() && !properties["hours"].String().empty()) {
      Warn(relationship, "relationship", "its hours are not honoured: it is always open");
    }

    std::set<int32_t> ordinals;
    for (const std::string& id : way) {
      if (anchors_.contains(id)) ordinals.insert(plan_.floors[anchors_[id].floor].ordinal);
    }
    const std::string category = properties["category"].StringOr("");
    const NodeKind named = KindOfUnit(category).value_or(NodeKind::kRoom);
    const bool connector = named != NodeKind::kRoom && named != NodeKind::kCorridor;
    if (connector || ordinals.size() > 1) {
      const std::optional<NodeKind> kind = connector ? named : KindBetweenLevels(category, way);
      if (!kind) {
        return Warn(relationship, "relationship",
                    "left out, as no stairs, escalator, lift or ramp is on its way between levels");
      }
      if (ordinals.size() > 1) AddUnitsAtEnds(*kind, openings, way);
      // An undirected traversal says nothing against the units' other partners.
      for (const std::string& id : way) {
        if ((connector || directed) && stops_.contains(id)) plan_.stops[stops_[id]].stacked = false;
      }
      Connect(relationship, *kind, way, directed);
    }
    if (ordinals.size() > 1) return;
    for (const std::string& id : way) {
      if (named != NodeKind::kStairs || !stops_.contains(id)) continue;
      const Anchor& stairs = anchors_[id];
      if (stairs.area) plan_.floors[stairs.floor].areas[*stairs.area].access.steps = true;
    }
    if (!openings.Follow(way, directed) && directed) {
      Warn(relationship, "relationship",
           "its direction is not honoured, as it is not clear which way it passes which openings");
    }
  }

  // For a relationship whose category names no connector.
  std::optional<NodeKind> KindBetweenLevels(const std::string& category,
                                            const std::vector<std::string>& way) {
    const auto known = [&](const std::string& id) { return id.empty() || anchors_.contains(id); };
    if (!std::ranges::all_of(way, known)) return std::nullopt;
    if (category == "movingwalkway") return NodeKind::kRamp;
    for (const std::string& id : way) {
      if (stops_.contains(id)) return plan_.stops[stops_[id]].kind;
    }
    return std::nullopt;
  }

  // Adds the connector's unit at an end where the way names only the opening into it.
  void AddUnitsAtEnds(NodeKind kind, Openings& openings, std::vector<std::string>& way) {
    for (const std::string& end : {way.front(), way.back()}) {
      for (const std::string& unit : openings.UnitsAt(end)) {
        if (!stops_.contains(unit) || plan_.stops[stops_[unit]].kind != kind) continue;
        const auto on_its_level = [&](const std::string& id) {
          return stops_.contains(id) && anchors_[id].floor == anchors_[unit].floor;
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
      const Ways ways = WaysAt(end, anchor.floor);
      plan_.stops.push_back({.label = relationship.label,
                             .kind = kind,
                             .anchor = anchor,
                             .entries = ways,
                             .exits = ways});
    }
    if (members.empty()) return;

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
  const Settings& settings_;
  Pace& pace_;
  Plan plan_;
  FeatureReader features_{plan_, /*geographic=*/true, pace_};
  std::string language_;
  std::vector<bool> restricted_levels_;
  // All by the feature's id.
  std::map<std::string, uint32_t> levels_;
  std::map<std::string, Anchor> anchors_;
  std::map<std::string, uint32_t> stops_;
};

}  // namespace

absl::StatusOr<Plan> ReadImdf(Bundle& bundle, const Settings& settings, Pace& pace) {
  return ImdfReader(bundle, settings, pace).Read();
}

}  // namespace jerboa::indoor
