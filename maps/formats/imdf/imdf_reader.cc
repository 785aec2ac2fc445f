// Indoor Mapping Data Format. What is walkable is the units, whose boundaries are walls except at
// openings.

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "maps/formats/imdf/relationships.h"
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
    ReadRelationships(ReadAll("relationship"), {anchors_, stops_, restricted_levels_}, settings_,
                      pace_, plan_);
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
      const std::vector<std::string> names = NamesOf(feature.properties);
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
  std::vector<std::string> NamesOf(const Json& properties) const {
    std::vector<std::string> names;
    for (const char* key : {"name", "alt_name", "short_name"}) {
      const Json labels = properties[key];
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
    NameBuildings(levels);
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

  // Only pictures need the names, so a file that cannot be read gives none.
  void NameBuildings(const std::vector<Feature>& levels) {
    const Json file = bundle_.Peek("building.geojson");
    std::map<std::string, std::string> names;
    for (const Json& building : file["features"].Items()) {
      const std::vector<std::string> all = NamesOf(building["properties"]);
      if (!all.empty()) names[ReadText(building["id"])] = all[0];
    }
    for (size_t i = 0; i < levels.size(); ++i) {
      const std::vector<std::string> ids = WordsOf(levels[i].properties["building_ids"]);
      if (ids.size() == 1) plan_.floors[i].building = names[ids[0]];
    }
  }

  void ReadLevel(const Feature& level) {
    if (!levels_.emplace(level.label.id, plan_.floors.size()).second) {
      level.Fail("its id is used twice");
    }
    plan_.floors.push_back({.label = level.label,
                            .aliases = NamesOf(level.properties),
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
      plan_.places.push_back({feature.label, NamesOf(feature.properties), anchor->second});
    } else {
      plan_.report.warnings.push_back(feature.label.Describe("place") +
                                      ": left out, as it is in no walkable unit");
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
