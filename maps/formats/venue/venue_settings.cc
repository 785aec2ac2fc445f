#include "base/json_reader.h"
#include "base/status_macros.h"
#include "maps/formats/link_settings.h"
#include "maps/formats/venue/readers.h"

namespace jerboa::indoor {

absl::StatusOr<Settings> ReadSettings(std::string_view text) {
  const Json json = Json::ParseSettings(text);
  json.AllowOnly({"min_clearance", "min_door_width", "max_edge_length", "door_tolerance",
                  "floor_height", "vertical_cost", "lift_floor_cost", "lift_boarding_cost",
                  "mvf_costs", "area_costs", "restricted", "links"});
  Settings settings;
  const auto read = [&](std::string_view key, double& value, double min, double max) {
    value = json[key].NumberOr(value, min, max);
  };
  read("min_clearance", settings.min_clearance, 0.05, 5);
  read("min_door_width", settings.min_door_width, 0.1, 10);
  read("max_edge_length", settings.max_edge_length, 0.5, 1000);
  read("door_tolerance", settings.door_tolerance, 0.01, 1);
  read("floor_height", settings.floor_height, 0.1, 1000);
  read("vertical_cost", settings.vertical_cost, 0, kMaxCost);
  settings.lift_floor_cost = settings.vertical_cost;
  read("lift_floor_cost", settings.lift_floor_cost, 0, kMaxCost);
  read("lift_boarding_cost", settings.lift_boarding_cost, 0, kMaxCost);
  settings.mvf_costs = json["mvf_costs"].BoolOr(false);
  for (const auto& member : json["area_costs"].Members()) {
    settings.area_costs[member.first] = member.second.Number(kMinAreaCost, kMaxCost);
  }
  for (const Json& area : json["restricted"].Items()) settings.restricted.push_back(area.String());
  settings.warps = ReadWarps(json["links"], /*in_venue=*/true);
  JERBOA_RETURN_IF_ERROR(json.status());
  return settings;
}

}  // namespace jerboa::indoor
