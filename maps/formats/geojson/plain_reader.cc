// One GeoJSON file with the properties that docs/venues.md lists. Others are let be, since GIS
// tools add their own.

#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "maps/formats/venue/features.h"
#include "maps/formats/venue/readers.h"

namespace jerboa::indoor {
namespace {

std::string AsWord(const std::string& text) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
}

// The attribute tables of GIS tools often hold numbers and flags as text, and blanks as "".
std::optional<double> ReadNumber(const Feature& feature, const char* key, double min, double max) {
  const std::string text = AsWord(feature.Text(key));
  if (text.empty()) return std::nullopt;
  double number = 0;
  if (absl::SimpleAtod(text, &number) && number >= min && number <= max) return number;
  feature.Fail(absl::StrCat("\"", key, "\" must be a number from ", min, " to ", max));
  return std::nullopt;
}

bool ReadBool(const Feature& feature, const char* key, bool absent) {
  const Json value = feature.properties[key];
  if (value.is_bool()) return value.Bool();
  const std::string text = AsWord(feature.Text(key));
  bool flag = absent;
  if (!text.empty() && !absl::SimpleAtob(text, &flag)) {
    feature.Fail(absl::StrCat("\"", key, "\" must be true or false"));
  }
  return flag;
}

class PlainReader {
 public:
  absl::StatusOr<Plan> Read(const Json& root, const std::string& file, Pace& pace) && {
    plan_.format = "GeoJSON";
    const std::string units = AsWord(root["units"].StringOr(""));
    const bool metres = units == "metres" || units == "meters" || units == "m";
    if (!metres && !units.empty() && units != "degrees") {
      root["units"].Fail(R"(must be "degrees" or "metres")");
    }
    FeatureReader reader(plan_, !metres, pace);
    std::vector<Feature> features = reader.Read(root, file);
    for (Feature& feature : features) {
      feature.label.name = feature.Text("name");
      absl::StripAsciiWhitespace(&feature.label.name);
      has_floors_ = has_floors_ || feature.properties["floor"].present();
    }
    for (const Feature& feature : features) {
      if (root.status().ok() && pace.GoOn()) Add(feature, reader);
    }
    for (auto& connector : connectors_) plan_.Chain(std::move(connector.second));
    JERBOA_RETURN_IF_ERROR(root.status());
    return std::move(plan_);
  }

 private:
  uint32_t FloorOf(const Feature& feature) {
    const int32_t ordinal = has_floors_ ? feature.Ordinal("floor") : 0;
    const auto known = floors_.emplace(ordinal, plan_.floors.size());
    if (known.second) {
      plan_.floors.push_back(
          {.label = {feature.label.file, absl::StrCat(ordinal)}, .ordinal = ordinal});
    }
    return known.first->second;
  }

  void Add(const Feature& feature, FeatureReader& reader) {
    static const std::map<std::string, NodeKind> connectors = {{"stairs", NodeKind::kStairs},
                                                               {"escalator", NodeKind::kEscalator},
                                                               {"lift", NodeKind::kLift},
                                                               {"elevator", NodeKind::kLift},
                                                               {"ramp", NodeKind::kRamp}};
    const std::string kind = AsWord(feature.Text("kind"));
    Anchor anchor{FloorOf(feature)};
    PlanFloor& floor = plan_.floors[anchor.floor];
    WarnOfUnheeded(feature, kind, connectors.contains(kind));
    if (kind == "floor") return AddOutline(feature, floor);

    if (kind == "wall" || kind == "obstacle") {
      if (feature.lines.empty()) feature.NeedPolygons();
      (kind == "wall" ? AddWalls : AddObstacles)(feature, floor);
      if (kind == "wall" || feature.label.name.empty()) return;
    } else if (kind == "door") {
      AddDoor(feature, floor);
      if (feature.label.name.empty()) return;
    } else if (kind == "room") {
      anchor.area = AddArea(feature, NodeKind::kRoom, Walls::kAround, floor);
    } else if (kind == "corridor" || kind == "area") {
      anchor.area = AddArea(feature, NodeKind::kCorridor, Walls::kNone, floor);
    } else if (connectors.contains(kind)) {
      if (!feature.polygons.empty()) {
        anchor.area = AddArea(feature, connectors.at(kind), Walls::kIfItHasADoor, floor);
      }
    } else if (kind != "place") {
      return feature.Fail(absl::StrCat(
          kind.empty() ? "has no \"kind\"" : absl::StrCat("unknown kind \"", kind, "\""),
          " (known: floor, room, corridor, area, wall, obstacle, door, stairs, escalator, lift, "
          "ramp, place)"));
    }
    if (!anchor.area) anchor.at = reader.Middle(feature);
    if (connectors.contains(kind)) AddStop(feature, connectors.at(kind), anchor);
    plan_.places.push_back({feature.label, {}, anchor});
  }

  // A limit that is set on a kind which cannot have it would otherwise seem to hold.
  void WarnOfUnheeded(const Feature& feature, const std::string& kind, bool stop) {
    const auto check = [&](const char* key, bool limiting) {
      const Json value = feature.properties[key];
      if (!value.is_bool() || value.Bool() != limiting) return;
      plan_.report.warnings.push_back(
          absl::StrCat(feature.label.Describe(kind), ": \"", key, "\" has no effect on this kind"));
    };
    if (kind != "door" && !(stop && feature.properties["direction"].present())) {
      check("one_way", true);
    }
    if (kind != "floor") return;
    check("restricted", true);
    check("accessible", false);
  }

  static void AddOutline(const Feature& feature, PlanFloor& floor) {
    if (!feature.lines.empty()) feature.NeedPolygons();
    floor.outline.insert(floor.outline.end(), feature.polygons.begin(), feature.polygons.end());
    floor.aliases.push_back(feature.label.id);
    if (!feature.label.name.empty()) floor.label.name = feature.label.name;
  }

  static Access AccessOf(const Feature& feature) {
    return {.restricted = ReadBool(feature, "restricted", false),
            .steps = !ReadBool(feature, "accessible", true)};
  }

  static uint32_t AddArea(const Feature& feature, NodeKind kind, Walls walls, PlanFloor& floor) {
    const std::string word = AsWord(feature.Text("kind"));
    const std::string category = feature.Text("category");
    floor.areas.push_back({.label = feature.label,
                           .kind = kind,
                           .category = category.empty() ? word : category,
                           .polygons = feature.NeedPolygons(),
                           .walls = walls,
                           .ground = word != "area",
                           .cost = ReadNumber(feature, "cost", kMinAreaCost, kMaxCost).value_or(1),
                           .access = AccessOf(feature)});
    return floor.areas.size() - 1;
  }

  void AddDoor(const Feature& feature, PlanFloor& floor) {
    if (!doors_.insert(feature.label.id).second) feature.Fail("its id is used by another door");
    const bool point = feature.points.size() == 1 && feature.lines.empty();
    const Door door{.label = feature.label,
                    .line = point ? Segment{feature.points[0], feature.points[0]} : Segment{},
                    .width = ReadNumber(feature, "width", 0.01, 100).value_or(1),
                    .from = feature.Text("from"),
                    .to = feature.Text("to"),
                    .cost = ReadNumber(feature, "cost", 0, kMaxCost).value_or(0),
                    .to_left = {AccessOf(feature)},
                    .to_right = {AccessOf(feature)}};
    if (ReadBool(feature, "one_way", false) && door.from.empty() && door.to.empty()) {
      feature.Fail(R"(a one-way door needs "from" or "to", the room on one of its sides)");
    }
    for (const Door& part : point ? std::vector{door} : feature.NeedDoors(door)) {
      floor.doors.push_back(part);
    }
  }

  void AddStop(const Feature& feature, NodeKind kind, const Anchor& anchor) {
    const std::string direction = AsWord(feature.Text("direction"));
    if (!direction.empty() && direction != "up" && direction != "down" && direction != "both") {
      feature.Fail(R"("direction" must be "up", "down" or "both")");
    }
    const std::string connector = feature.Text("connector");
    if (!connector.empty()) {
      std::vector<uint32_t>& members = connectors_[connector];
      if (!members.empty() && plan_.stops[members[0]].kind != kind) {
        feature.Fail(
            absl::StrCat("the connector \"", connector, "\" is of another kind elsewhere"));
      }
      members.push_back(plan_.stops.size());
    }
    plan_.stops.push_back(
        {.label = feature.label,
         .kind = kind,
         .anchor = anchor,
         .entries = {AccessOf(feature)},
         .exits = {AccessOf(feature)},
         .direction = static_cast<int>(direction == "up") - static_cast<int>(direction == "down"),
         .stacked = connector.empty(),
         .connector = connector,
         .boarding_cost = ReadNumber(feature, "boarding_cost", 0, kMaxCost),
         .floor_cost = ReadNumber(feature, "floor_cost", 0, kMaxCost)});
  }

  Plan plan_;
  bool has_floors_ = false;
  std::map<int32_t, uint32_t> floors_;
  std::map<std::string, std::vector<uint32_t>> connectors_;
  std::set<std::string> doors_;
};

}  // namespace

absl::StatusOr<Plan> ReadPlainGeoJson(const MapSource& source, Pace& pace) {
  JERBOA_ASSIGN_OR_RETURN(const std::string text, source.read(source.file));
  return PlainReader().Read(Json::Parse(text, source.file), source.file, pace);
}

}  // namespace jerboa::indoor
