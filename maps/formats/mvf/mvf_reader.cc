// Mappedin Venue Format v3. What is walkable is each floor's outline less its walls and objects.
// The bundle's own node graph is not used: real ones have no edges.

#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "maps/formats/venue/features.h"
#include "maps/formats/venue/readers.h"

namespace jerboa::indoor {
namespace {

class MvfReader {
 public:
  MvfReader(Bundle& bundle, const Settings& settings) : bundle_(bundle), settings_(settings) {}

  absl::StatusOr<Plan> Read() && {
    plan_.format = "MVF v3";
    connections_ = bundle_.ReadIfPresent("connections.json").Items();
    for (const Json& connection : connections_) {
      for (const Json& anchor : connection["entrances"].Items()) {
        entrances_.insert(anchor["geometryId"].String());
      }
    }
    for (const Feature& floor : ReadFeatures(kMvfFloorsFile)) ReadFloor(floor);
    ReadLocations();
    const Json flags = bundle_.ReadIfPresent("navigationFlags.json");
    accessible_ = ReadFlag(flags["accessible"]);
    public_ = ReadFlag(flags["public"]);
    for (const Json& connection : connections_) ReadConnection(connection);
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
    for (Feature& feature : ReadFeatures("geometry/" + id + ".geojson")) {
      const std::string name = feature.label.id;
      const std::string kind = kinds[name].StringOr("");
      Anchor anchor{index};
      if (entrances_.contains(name) && kind != "room" && kind != "hallway") {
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
      } else if (kind == "object" || nonwalkable[name].present()) {
        AddObstacles(feature, floor);
      }
      geometries_.insert({name, {std::move(feature), anchor}});
    }
  }

  Geometry* Find(const Json& anchor) {
    const auto found = geometries_.find(anchor["geometryId"].String());
    return found != geometries_.end() ? &found->second : nullptr;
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
  std::optional<Flag> ReadFlag(const Json& declaration) const {
    if (!declaration.present()) return std::nullopt;
    const Flag flag{static_cast<size_t>(declaration["index"].Integer(0, 1000)),
                    declaration["bit"].Integer(0, 52)};
    for (const Json& connection : connections_) {
      for (const Json& anchor : connection["entrances"].Items()) {
        if (flag.IsSetIn(anchor)) return flag;
      }
    }
    return std::nullopt;
  }

  Access AccessOf(const Json& anchor) const {
    return {.restricted = public_ && !public_->IsSetIn(anchor),
            .steps = accessible_ && !accessible_->IsSetIn(anchor)};
  }

  std::optional<double> CostOf(const Json& cost) const {
    return settings_.mvf_costs ? std::optional(cost.NumberOr(0, 0, kMaxCost)) : std::nullopt;
  }

  void ReadConnection(const Json& connection) {
    const std::string type = connection["type"].String();
    Label label{bundle_.NameOf("connections.json"), connection["id"].String(),
                connection["details"]["name"].StringOr("")};
    std::map<const Geometry*, uint32_t> stops;
    std::vector<uint32_t> members;
    for (const bool entering : {true, false}) {
      for (const Json& anchor : connection[entering ? "entrances" : "exits"].Items()) {
        const Geometry* geometry = Find(anchor);
        if (geometry == nullptr) {
          return anchor.Fail(absl::StrCat("connection \"", label.id,
                                          "\": no floor has the geometry \"",
                                          anchor["geometryId"].String(), "\""));
        }
        if (label.name.empty()) label.name = geometry->feature.label.name;
        if (type == "door") {
          // A door's exits, and any entrances that are points, only mark its two sides.
          if (!entering || geometry->feature.lines.empty()) continue;
          plan_.floors[geometry->anchor.floor].doors.push_back(
              {.label = label,
               .line = geometry->feature.NeedSegment(),
               .cost = CostOf(connection["entryCost"]).value_or(0),
               .access = AccessOf(anchor)});
          doors_.insert(label.id);
          continue;
        }
        const auto known = stops.emplace(geometry, plan_.stops.size());
        if (known.second) {
          members.push_back(known.first->second);
          plan_.stops.push_back({.label = label,
                                 .kind = KindOf(type),
                                 .anchor = AnchorOf(*geometry),
                                 .entry = false,
                                 .exit = connection["exits"].Items().empty(),
                                 .connector = label.id,
                                 .boarding_cost = CostOf(connection["entryCost"]),
                                 .floor_cost = CostOf(connection["floorCostMultiplier"]),
                                 .access = AccessOf(anchor)});
        }
        Stop& stop = plan_.stops[known.first->second];
        (entering ? stop.entry : stop.exit) = true;
      }
    }
    if (type == "door" && !doors_.contains(label.id)) {
      plan_.report.warnings.push_back(label.Describe("door") +
                                      ": left out, as none of its entrances is a line");
    }
    plan_.Chain(std::move(members));
  }

  static NodeKind KindOf(const std::string& type) {
    if (type == "elevator") return NodeKind::kLift;
    if (type == "escalator") return NodeKind::kEscalator;
    return type == "stairs" || type == "ladder" ? NodeKind::kStairs : NodeKind::kRamp;
  }

  Bundle& bundle_;
  const Settings& settings_;
  Plan plan_;
  FeatureReader features_{plan_, /*geographic=*/true};
  std::vector<Json> connections_;
  std::set<std::string> entrances_;
  std::set<std::string> doors_;
  std::map<std::string, Geometry> geometries_;
  std::optional<Flag> accessible_;
  std::optional<Flag> public_;
};

}  // namespace

absl::StatusOr<Plan> ReadMvf(Bundle& bundle, const Settings& settings) {
  return MvfReader(bundle, settings).Read();
}

}  // namespace jerboa::indoor
