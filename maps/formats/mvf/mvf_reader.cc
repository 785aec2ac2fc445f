// Mappedin Venue Format v3. What is walkable is each floor's outline less its walls and objects.
// The bundle's own node graph is not used: real ones have no edges.

#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "maps/formats/mvf/door_connection.h"
#include "maps/formats/venue/features.h"
#include "maps/formats/venue/readers.h"

namespace jerboa::indoor {
namespace {

class MvfReader {
 public:
  MvfReader(Bundle& bundle, const Settings& settings, Pace& pace)
      : bundle_(bundle), settings_(settings), pace_(pace) {}

  absl::StatusOr<Plan> Read() && {
    plan_.format = "MVF v3";
    connections_ = bundle_.ReadIfPresent("connections.json").Items();
    for (const Json& connection : connections_) {
      for (const Json& anchor : connection["entrances"].Items()) {
        entrances_.emplace(anchor["geometryId"].String(), FloorIdOf(anchor));
      }
    }
    for (const Feature& floor : ReadFeatures(kMvfFloorsFile)) ReadFloor(floor);
    ReadLocations();
    const Json flags = bundle_.ReadIfPresent("navigationFlags.json");
    accessible_ = ReadFlag(flags, "accessible");
    public_ = ReadFlag(flags, "public");
    for (const Json& connection : connections_) {
      if (pace_.GoOn()) ReadConnection(connection);
    }
    for (const PlanFloor& floor : plan_.floors) {
      for (const char* extension : {".geojson", ".json"}) {
        if (pace_.GoOn()) WarnOfNodes("nodes/" + floor.label.id + extension);
      }
    }
    JERBOA_RETURN_IF_ERROR(bundle_.status());
    return std::move(plan_);
  }

 private:
  struct Geometry {
    Feature feature;
    Anchor anchor;
  };

  struct Flag {
    size_t index;
    int64_t bit;

    bool IsSetIn(const Json& anchor) const {
      const std::vector<Json> words = anchor["flags"].Items();
      return index < words.size() && ((words[index].Integer(INT32_MIN, INT64_MAX) >> bit) & 1) != 0;
    }
  };

  static std::string FloorIdOf(const Json& anchor) {
    return anchor["floorId"].is_string() ? anchor["floorId"].String() : "";
  }

  static std::vector<Json> AnchorsOf(const Json& connection) {
    std::vector<Json> anchors = connection["entrances"].Items();
    for (const Json& exit : connection["exits"].Items()) anchors.push_back(exit);
    return anchors;
  }

  std::vector<Feature> ReadFeatures(const std::string& path) {
    return features_.Read(bundle_.Read(path), bundle_.NameOf(path));
  }

  void ReadFloor(const Feature& outline) {
    const std::string& id = outline.label.id;
    const auto index = static_cast<uint32_t>(plan_.floors.size());
    for (const PlanFloor& other : plan_.floors) {
      if (other.label.id == id) return outline.Fail("its id is used twice");
    }
    PlanFloor& floor = plan_.floors.emplace_back();
    floor.label = outline.label;
    floor.label.name = outline.properties["details"]["name"].StringOr("");
    floor.aliases = {outline.properties["details"]["shortName"].StringOr("")};
    floor.ordinal = outline.Ordinal("elevation");
    floor.outline = outline.polygons;

    const Json kinds = bundle_.ReadIfPresent("kinds/" + id + ".json");
    const Json nonwalkable = bundle_.ReadIfPresent("nonwalkable/" + id + ".json");
    const Json walkable = bundle_.Peek("walkable/" + id + ".json");
    for (Feature& feature : ReadFeatures("geometry/" + id + ".geojson")) {
      const std::string name = feature.label.id;
      const std::string kind = kinds[name].StringOr("");
      Anchor anchor{index};
      const bool entrance = entrances_.contains({name, id}) || entrances_.contains({name, ""});
      const bool blocks = nonwalkable[name].present();
      if (entrance && kind != "room" && kind != "hallway") {
        // Doors are listed as nonwalkable in some bundles.
      } else if (kind == "wall" || kind == "window") {
        AddWalls(feature, floor);
      } else if ((kind == "room" || kind == "hallway") && !feature.polygons.empty()) {
        anchor.area = floor.areas.size();
        plan_.places.push_back({feature.label, {}, anchor});
        floor.areas.push_back({feature.label,
                               kind == "room" ? NodeKind::kRoom : NodeKind::kCorridor, kind,
                               feature.polygons, Walls::kNone,
                               /*ground=*/floor.outline.empty()});
        // It may be walked up to, as a shop is, but not through.
        floor.areas.back().access.restricted = blocks;
      } else if (blocks || (kind == "object" && !walkable[name].present())) {
        AddObstacles(feature, floor);
      }
      geometries_.insert({{name, id}, {std::move(feature), anchor}});
    }
  }

  // Floors may use the same geometry id. An anchor whose floor lacks it means the one that has it.
  Geometry* Find(const Json& anchor) {
    const std::string id = anchor["geometryId"].String();
    const std::string floor = FloorIdOf(anchor);
    auto found = geometries_.find({id, floor});
    if (found != geometries_.end()) return &found->second;
    found = geometries_.lower_bound({id, ""});
    if (found == geometries_.end() || found->first.first != id) return nullptr;
    const auto next = std::next(found);
    if (!floor.empty() || (next != geometries_.end() && next->first.first == id)) {
      plan_.report.warnings.push_back(absl::StrCat(found->second.feature.label.Describe("geometry"),
                                                   ": taken for an anchor whose floorId is \"",
                                                   floor, "\""));
    }
    return &found->second;
  }

  Anchor AnchorOf(const Geometry& geometry) {
    Anchor anchor = geometry.anchor;
    if (!anchor.area) anchor.at = features_.Middle(geometry.feature);
    return anchor;
  }

  void ReadLocations() {
    for (const Json& location : bundle_.ReadIfPresent("locations.json").Items()) {
      const Label label{
          bundle_.NameOf("locations.json"), location["id"].String(),
          std::string(absl::StripAsciiWhitespace(location["details"]["name"].StringOr("")))};
      for (const Json& anchor : location["geometryAnchors"].Items()) {
        Geometry* geometry = Find(anchor);
        if (geometry == nullptr) {
          plan_.report.warnings.push_back(
              absl::StrCat(label.Describe("location"), ": left out its anchor \"",
                           anchor["geometryId"].String(), "\", which no floor has"));
          continue;
        }
        geometry->feature.label.name = label.name;
        if (const auto area = geometry->anchor.area) {
          plan_.floors[geometry->anchor.floor].areas[*area].label.name = label.name;
        }
        plan_.places.push_back({label, {}, AnchorOf(*geometry)});
      }
    }
  }

  // A flag that is not declared, or that no connection has, says nothing.
  std::optional<Flag> ReadFlag(const Json& declarations, const std::string& name) {
    const Json declaration = declarations[name];
    if (!declaration.present()) return std::nullopt;
    const Flag flag{static_cast<size_t>(declaration["index"].Integer(0, 1000)),
                    declaration["bit"].Integer(0, 52)};
    bool matters = false;
    for (const Json& connection : connections_) {
      for (const Json& anchor : AnchorsOf(connection)) {
        if (flag.IsSetIn(anchor)) return flag;
      }
      const NodeKind kind = KindOf(connection["type"].String());
      matters |= name == "public" || (kind != NodeKind::kStairs && kind != NodeKind::kEscalator);
    }
    if (matters) {
      plan_.report.warnings.push_back(absl::StrCat(bundle_.NameOf("navigationFlags.json"),
                                                   ": the flag \"", name,
                                                   "\" is not heeded, as no connection has it"));
    }
    return std::nullopt;
  }

  Access AccessOf(const Json& flagged) const {
    return {.restricted = public_ && !public_->IsSetIn(flagged),
            .steps = accessible_ && !accessible_->IsSetIn(flagged)};
  }

  // Routes are found on the geometry, so a limit that only the node graph has is lost.
  void WarnOfNodes(const std::string& path) {
    const Json file = bundle_.Peek(path);
    std::map<std::pair<std::string, std::string>, bool> limited;  // By an edge's two nodes.
    for (const Json& node : (file.is_object() ? file["features"] : file).Items()) {
      const Json properties = node["properties"].present() ? node["properties"] : node;
      for (const Json& next : properties["neighbors"].Items()) {
        limited[{ReadText(properties["id"]), ReadText(next["id"])}] =
            next["flags"].present() && AccessOf(next).limited();
      }
    }
    const auto first = std::ranges::find_if(limited, [&](const auto& edge) {
      return edge.second || !limited.contains({edge.first.second, edge.first.first});
    });
    if (first == limited.end()) return;
    plan_.report.warnings.push_back(absl::StrCat(
        bundle_.NameOf(path),
        ": edges that are one-way, private or not accessible are not honoured, such as from \"",
        first->first.first, "\" to \"", first->first.second, "\""));
  }

  std::optional<double> CostOf(const Json& cost) const {
    return settings_.mvf_costs ? std::optional(cost.NumberOr(0, 0, kMaxCost)) : std::nullopt;
  }

  void ReadConnection(const Json& connection) {
    Stop whole{.label = {bundle_.NameOf("connections.json"), connection["id"].String(),
                         connection["details"]["name"].StringOr("")},
               .kind = KindOf(connection["type"].String()),
               .entries = {},
               .exits = {},
               .connector = connection["id"].String(),
               .boarding_cost = CostOf(connection["entryCost"])};
    if (whole.kind != NodeKind::kDoor) whole.floor_cost = CostOf(connection["floorCostMultiplier"]);
    if (const std::string type = connection["type"].String();
        whole.kind == NodeKind::kRamp && type != "ramp" && type != "travelator") {
      plan_.report.warnings.push_back(absl::StrCat(
          whole.label.Describe("connection"), ": taken as a ramp, as its type is \"", type, "\""));
    }
    const size_t entrances = connection["entrances"].size();
    const std::vector<Json> anchors = AnchorsOf(connection);
    std::map<const Geometry*, size_t> known;
    std::vector<ConnectionEnd> ends;
    for (size_t i = 0; i < anchors.size(); ++i) {
      const Geometry* geometry = Find(anchors[i]);
      if (geometry == nullptr) {
        return anchors[i].Fail(absl::StrCat("connection \"", whole.label.id,
                                            "\": no floor has the geometry \"",
                                            anchors[i]["geometryId"].String(), "\""));
      }
      // The rooms on a door's sides do not name it.
      if (whole.label.name.empty() &&
          (whole.kind != NodeKind::kDoor || !geometry->feature.lines.empty())) {
        whole.label.name = geometry->feature.label.name;
      }
      const size_t end = known.emplace(geometry, ends.size()).first->second;
      if (end == ends.size()) {
        ends.push_back({&geometry->feature, whole});
        ends.back().stop.anchor = AnchorOf(*geometry);
      }
      Stop& stop = ends[end].stop;
      const bool unflagged_exit = i >= entrances && !anchors[i]["flags"].present();
      const Access access = unflagged_exit ? Access{} : AccessOf(anchors[i]);
      if (i < entrances) AddWay(access, stop.entries);
      if (i >= entrances || anchors.size() == entrances) AddWay(access, stop.exits);
    }
    if (whole.kind == NodeKind::kDoor && AddDoorConnection(whole.label, settings_, ends, plan_))
      return;
    std::vector<uint32_t> members;
    for (ConnectionEnd& end : ends) {
      members.push_back(plan_.stops.size());
      plan_.stops.push_back(std::move(end.stop));
    }
    plan_.Chain(std::move(members));
  }

  static NodeKind KindOf(const std::string& type) {
    if (type == "door") return NodeKind::kDoor;
    if (type == "elevator") return NodeKind::kLift;
    if (type == "escalator") return NodeKind::kEscalator;
    return type == "stairs" || type == "ladder" ? NodeKind::kStairs : NodeKind::kRamp;
  }

  Bundle& bundle_;
  const Settings& settings_;
  Pace& pace_;
  Plan plan_;
  FeatureReader features_{plan_, /*geographic=*/true, pace_};
  std::vector<Json> connections_;
  // Both by the ids of a geometry and of its floor.
  std::set<std::pair<std::string, std::string>> entrances_;
  std::map<std::pair<std::string, std::string>, Geometry> geometries_;
  std::optional<Flag> accessible_;
  std::optional<Flag> public_;
};

}  // namespace

absl::StatusOr<Plan> ReadMvf(Bundle& bundle, const Settings& settings, Pace& pace) {
  return MvfReader(bundle, settings, pace).Read();
}

}  // namespace jerboa::indoor
