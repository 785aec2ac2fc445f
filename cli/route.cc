#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "cli/route_output.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_scan.h"
#include "service/convert/convert.h"
#include "service/convert/json.h"
#include "solvers/world/route/atlas.h"

namespace jerboa {
namespace {

struct RouteFlags {
  LocalMap map;
  std::string start;
  std::string goal;
  RouteQuery query;
  std::vector<std::string> shut;
  bool json = false;
  std::string geojson;
  std::string png;
};

// In a venue, "X,Y" or "X,Y,FLOOR" is a position, and anything else a place.
absl::Status ParseRouteEnd(const std::string& text, const WorldInfo& map, RouteEnd& end) {
  const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits(',', 2));
  const bool is_point =
      parts.size() >= 2 && absl::SimpleAtod(parts[0], &end.x) && absl::SimpleAtod(parts[1], &end.y);
  if (map.kind == MapKind::kVenue) {
    if (!is_point) end = {.place = text, .map = end.map};
    if (is_point && parts.size() == 3) end.floor = parts[2];
    return absl::OkStatus();
  }
  const bool needs_z = map.kind == MapKind::kNavMesh || map.shape.has_floors;
  if (is_point && (parts.size() == 3 ? absl::SimpleAtod(parts[2], &end.z) : !needs_z))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("\"", text, "\" is not of the form ", needs_z ? "X,Y,Z" : "X,Y"));
}

// Takes "MAP:" off the front of `text`. Both a map's name and a place's may hold colons.
absl::StatusOr<std::string> TakeMapName(const FolderContent& folder, std::string& text) {
  for (size_t colon = text.find(':'); colon != std::string::npos;
       colon = text.find(':', colon + 1)) {
    if (std::string name = text.substr(0, colon); folder.maps.contains(name)) {
      text.erase(0, colon + 1);
      return name;
    }
  }
  return absl::NotFoundError(absl::StrCat(
      "\"", text, "\" does not begin with the name of a map in the folder and a colon"));
}

// Those of `wanted`, and all that their warps lead to.
absl::StatusOr<LoadedMaps> LoadJoinedMaps(LocalMap how, const FolderContent& folder,
                                          std::vector<std::string> wanted) {
  how.confine_to = how.file;
  LoadedMaps maps;
  std::set<std::string> seen(wanted.begin(), wanted.end());
  const size_t ends = wanted.size();
  for (size_t i = 0; i < wanted.size(); ++i) {
    const std::string name = wanted[i];
    const auto load = [&]() -> absl::StatusOr<LoadedWorld> {
      JERBOA_ASSIGN_OR_RETURN(how.file, ChooseFile(folder.maps.at(name)));
      return how.LoadQuietly();
    };
    const absl::StatusOr<LoadedWorld> map = load();
    if (!map.ok() && i < ends) return map.status();
    if (!map.ok()) {
      std::cerr << "warning: the route keeps off " << name << ": " << map.status().message()
                << "\n";
      continue;
    }
    maps[name] = *map;
    for (const Warp& warp : map->world->info().exits->warps) {
      const std::string target = TargetOf(name, warp);
      if (folder.maps.contains(target) && seen.insert(target).second) wanted.push_back(target);
    }
  }
  return maps;
}

// Loads the maps, and fills in the ends.
absl::StatusOr<LoadedMaps> OpenMaps(RouteFlags& flags) {
  RouteQuery& query = flags.query;
  std::map<std::string, std::set<std::string>> shut;
  LoadedMaps maps;
  std::error_code ignored;
  if (std::filesystem::is_directory(flags.map.file, ignored) && !IsVenueFolder(flags.map.file)) {
    if (!flags.map.settings_file.empty()) return UsageError("--settings is for a single map");
    const FolderContent folder =
        FolderScanner(flags.map.file, flags.map.limits.max_file_bytes).Scan();
    JERBOA_RETURN_IF_ERROR(folder.status);
    JERBOA_ASSIGN_OR_RETURN(query.start.map, TakeMapName(folder, flags.start));
    JERBOA_ASSIGN_OR_RETURN(query.goal.map, TakeMapName(folder, flags.goal));
    for (std::string& feature : flags.shut) {
      JERBOA_ASSIGN_OR_RETURN(const std::string name, TakeMapName(folder, feature));
      shut[name].insert(feature);
    }
    JERBOA_ASSIGN_OR_RETURN(maps,
                            LoadJoinedMaps(flags.map, folder, {query.start.map, query.goal.map}));
  } else {
    JERBOA_ASSIGN_OR_RETURN(maps[""], flags.map.LoadQuietly());
    shut[""] = {flags.shut.begin(), flags.shut.end()};
  }
  size_t warnings = 0;
  for (auto& [name, map] : maps) {
    warnings += map.world->info().report.warnings.size();
    std::vector<Patch> patches;
    for (const std::string& id : shut[name]) patches.push_back({.id = id, .feature = id});
    if (patches.empty()) continue;
    JERBOA_ASSIGN_OR_RETURN(map.world, map.world->Change({}, std::move(patches)));
  }
  if (warnings > 0) {
    std::cerr << (maps.size() == 1 ? "the map has " : "the maps have ") << warnings
              << " warning(s), which `jerboa maps check` lists\n";
  }
  JERBOA_RETURN_IF_ERROR(
      ParseRouteEnd(flags.start, maps[query.start.map].world->info(), query.start));
  JERBOA_RETURN_IF_ERROR(ParseRouteEnd(flags.goal, maps[query.goal.map].world->info(), query.goal));
  return maps;
}

absl::Status WriteGeoJson(const RouteFlags& flags, const World& world, const Route& route) {
  std::error_code ignored;
  if (std::filesystem::equivalent(flags.geojson, flags.map.file, ignored)) {
    return absl::InvalidArgumentError(flags.geojson + ": this is the venue itself");
  }
  const bool in_venue = world.info().kind == MapKind::kVenue;
  JERBOA_ASSIGN_OR_RETURN(const MapView view, in_venue ? world.View({}) : MapView());
  std::ofstream file;
  if (flags.geojson != "-") file.open(flags.geojson);
  std::ostream& out = flags.geojson == "-" ? std::cout : file;
  out << RouteGeoJson(route, view.geographic, in_venue) << std::flush;
  return out ? absl::OkStatus() : FileError(flags.geojson, errno);
}

absl::Status RunRoute(RouteFlags& flags) {
  JERBOA_ASSIGN_OR_RETURN(const LoadedMaps maps, OpenMaps(flags));
  const RouteQuery& query = flags.query;
  std::vector<Atlas::Named> worlds;
  for (const auto& [name, map] : maps) worlds.push_back({name, map.world});
  Workspace workspace;
  const LoadedWorld& home = maps.at(query.start.map);
  JERBOA_ASSIGN_OR_RETURN(const Route route,
                          query.start.map.empty()
                              ? home.world->FindRoute(query, workspace)
                              : Atlas(std::move(worlds)).FindRoute(query, {}, workspace));

  if (!flags.png.empty())
    JERBOA_RETURN_IF_ERROR(DrawRoutePng(route, maps, query.start.map, query.profile, flags.png));
  if (!flags.geojson.empty()) JERBOA_RETURN_IF_ERROR(WriteGeoJson(flags, *home.world, route));
  if (flags.geojson == "-") return absl::OkStatus();
  if (!flags.json) {
    PrintRoute(route, maps);
    return absl::OkStatus();
  }
  v1::FindRouteResponse response;
  ToProto(route, response);
  response.set_map_version(home.version);
  for (v1::RouteLeg& leg : *response.mutable_legs())
    leg.set_map_version(maps.at(leg.map()).version);
  std::cout << ToJson(response, /*with_defaults=*/true) << "\n";
  return absl::OkStatus();
}

void DefineRoute(Command& command) {
  auto& flags = command.Make<RouteFlags>();
  command.Add("map_file", flags.map.file, "A folder of maps, or one map of any kind")
      .Label("PATH")
      .Required();
  flags.map.AddLoadFlags(command);
  command.Add("start", flags.start, "Where to start; in a venue, PLACE or X,Y,FLOOR")
      .Label("[MAP:]X,Y[,Z]")
      .Required();
  command.Add("goal", flags.goal, "Where to go").Label("[MAP:]X,Y[,Z]").Required();
  command.Add("--assets", flags.map.assets, "As for `serve`. Repeatable").Label("DIR");
  command.Add("--profile", flags.query.profile, "A mover from the maps' settings").Label("NAME");
  command.Add("--has", flags.query.has, "A word that links may need, such as a key. Repeatable")
      .Label("WORD");
  command.Add("--accessible", flags.query.accessible,
              "In a venue, take no stairs and no escalators");
  command.Add("--allow-restricted", flags.query.allow_restricted, "Cross restricted areas too");
  command.Add("--shut", flags.shut, "A door, lift, link or warp that is shut. Repeatable")
      .Label("[MAP:]ID");
  command.Add("--json", flags.json, "Print FindRoute's reply");
  command.Add("--geojson", flags.geojson, "Write the route as GeoJSON; - for standard output")
      .Label("FILE");
  command.Add("--png", flags.png, "Draw each map and floor of the route").Label("FILE");
  command.Footer(
      "Examples:\n"
      "  jerboa route demo world/town:3,12 world/tower:7,2,2 --has tower-key --png route.png\n"
      "  jerboa route guildhall.geojson Reception 'Great atlas' --accessible\n"
      "  jerboa route guildhall.geojson 12,9,Ground Armoury --shut armoury-door\n"
      "\"No route\" is an answer: the exit code is 0 for every outcome.");
  command.OnRun([&flags] { return RunRoute(flags); });
}

const Subcommand kRoute("route", "Find a route across maps and floors, with no server",
                        DefineRoute);

}  // namespace
}  // namespace jerboa
