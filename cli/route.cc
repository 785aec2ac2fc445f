#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "service/convert/convert.h"
#include "service/convert/json.h"
#include "service/picture/map_picture.h"

namespace jerboa {
namespace {

struct RouteFlags {
  LocalMap map;
  std::string start;
  std::string goal;
  bool accessible = false;
  bool allow_restricted = false;
  std::vector<std::string> shut;
  bool json = false;
  std::string geojson;
  std::string png;
};

// "X,Y" or "X,Y,FLOOR" is a position, and anything else a place.
RouteEnd ParseRouteEnd(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits(',', 2));
  RouteEnd end;
  if (parts.size() < 2 || !absl::SimpleAtod(parts[0], &end.x) ||
      !absl::SimpleAtod(parts[1], &end.y)) {
    return {text};
  }
  if (parts.size() == 3) end.floor = parts[2];
  return end;
}

// OUTCOME_START_BLOCKED is "start-blocked".
std::string OutcomeWord(Outcome outcome) {
  const std::string name = v1::Outcome_Name(static_cast<v1::Outcome>(outcome));
  return absl::AsciiStrToLower(absl::StrReplaceAll(name, {{"OUTCOME_", ""}, {"_", "-"}}));
}

std::string RouteSummary(const Route& route) {
  std::string text = OutcomeWord(route.outcome);
  if (route.outcome == Outcome::kFound) {
    absl::StrAppendFormat(&text, ", %.1f m, cost %.1f", route.length, route.cost);
  }
  return text;
}

std::string PassageTitle(const Passage& passage) {
  return absl::StrCat(passage.kind, " ", passage.name.empty() ? passage.id : passage.name);
}

void PrintRoute(const Route& route) {
  std::cout << RouteSummary(route) << "\n";
  const auto step = [](const std::string& what, double x, double y) {
    std::cout << absl::StrFormat("  %-25s %s\n", absl::StrFormat("%.10g,%.10g", x, y), what);
  };
  for (const RouteLeg& leg : route.legs) {
    std::cout << absl::StrFormat("floor %s: %.1f m\n",
                                 leg.floor_name.empty() ? leg.floor : leg.floor_name, leg.length);
    step(leg.entry ? "leave " + PassageTitle(*leg.entry) : "start", leg.points.front().x,
         leg.points.front().y);
    for (const Passage& door : leg.doors) step("pass " + PassageTitle(door), door.x, door.y);
    step(leg.exit ? "take " + PassageTitle(*leg.exit) : "arrive", leg.points.back().x,
         leg.points.back().y);
  }
}

// A LineString for each leg, and a Point for each entry, door and exit.
std::string RouteGeoJson(const Route& route, bool geographic) {
  using Value = nlohmann::ordered_json;
  Value features = Value::array();
  for (size_t i = 0; i < route.legs.size(); ++i) {
    const RouteLeg& leg = route.legs[i];
    const auto add = [&](const char* role, const Value& own, const char* type, const Value& at) {
      Value properties = {
          {"role", role}, {"leg", i}, {"floor", leg.floor}, {"floor_name", leg.floor_name}};
      properties.update(own);
      features.push_back({{"type", "Feature"},
                          {"properties", properties},
                          {"geometry", {{"type", type}, {"coordinates", at}}}});
    };
    const auto mark = [&](const char* role, const Passage& passage) {
      add(role, {{"kind", passage.kind}, {"id", passage.id}, {"name", passage.name}}, "Point",
          {passage.x, passage.y});
    };
    Value line = Value::array();
    for (const Point& point : leg.points) line.push_back({point.x, point.y});
    if (line.size() == 1) line.push_back(line[0]);  // A LineString must have two.
    add("leg", {{"length", leg.length}}, "LineString", line);
    if (leg.entry) mark("entry", *leg.entry);
    for (const Passage& door : leg.doors) mark("door", door);
    if (leg.exit) mark("exit", *leg.exit);
  }
  const Value collection = {{"type", "FeatureCollection"},
                            {"units", geographic ? "degrees" : "metres"},
                            {"outcome", OutcomeWord(route.outcome)},
                            {"length", route.length},
                            {"cost", route.cost},
                            {"features", features}};
  return collection.dump(-1, ' ', false, Value::error_handler_t::replace) + "\n";
}

// The floors that the route walks on, in its order, side by side.
absl::Status DrawRoutePng(const MapView& view, const Route& route, const std::string& file) {
  std::vector<size_t> floor_of_leg;
  PictureOptions options{.size = 1000};
  for (const RouteLeg& leg : route.legs) {
    const size_t floor =
        std::ranges::find(view.floors, leg.floor, &FloorView::id) - view.floors.begin();
    floor_of_leg.push_back(floor);
    if (std::ranges::count(options.floors, floor) == 0) options.floors.push_back(floor);
  }
  MapPicture picture(view, options);
  picture.DrawRoute(route);
  for (size_t i = 0; i < route.legs.size(); ++i) {
    const RouteLeg& leg = route.legs[i];
    const auto label = [&](const Point& at, const std::string& text, int drop) {
      Canvas& canvas = picture.canvas();
      const Point pixel = picture.ToPixels(at, floor_of_leg[i]);
      const int width = Canvas::TextWidth(text, 2);
      const Cell corner{std::min(static_cast<int>(pixel.x) + 12, canvas.width() - width - 4),
                        static_cast<int>(pixel.y) + drop};
      canvas.FillBox({{corner.x - 3, corner.y - 3},
                      {corner.x + width + 2, corner.y + 2 * Canvas::kTextHeight + 1}},
                     {255, 255, 255, 220});
      canvas.Text({1.0 * corner.x, 1.0 * corner.y}, text, {40, 44, 52}, 2);
    };
    label(leg.points.front(), leg.entry ? "entry: " + leg.entry->kind : "start", -26);
    label(leg.points.back(), leg.exit ? "exit: " + leg.exit->kind : "goal", 8);
  }
  picture.DrawCaption(RouteSummary(route));
  return picture.canvas().WritePng(file);
}

absl::Status WriteRouteFiles(const RouteFlags& flags, const World& world, const Route& route) {
  if (flags.png.empty() && flags.geojson.empty()) return absl::OkStatus();
  JERBOA_ASSIGN_OR_RETURN(const MapView view, world.View({}));
  if (!flags.png.empty()) JERBOA_RETURN_IF_ERROR(DrawRoutePng(view, route, flags.png));
  if (flags.geojson.empty()) return absl::OkStatus();
  std::error_code ignored;
  if (std::filesystem::equivalent(flags.geojson, flags.map.file, ignored)) {
    return absl::InvalidArgumentError(flags.geojson + ": this is the venue itself");
  }
  std::ofstream file;
  if (flags.geojson != "-") file.open(flags.geojson);
  std::ostream& out = flags.geojson == "-" ? std::cout : file;
  out << RouteGeoJson(route, view.geographic) << std::flush;
  return out ? absl::OkStatus() : FileError(flags.geojson, errno);
}

absl::Status RunRoute(const RouteFlags& flags) {
  JERBOA_ASSIGN_OR_RETURN(const LoadedWorld map, flags.map.LoadQuietly());
  if (const size_t count = map.world->info().report.warnings.size(); count > 0) {
    std::cerr << "the map has " << count << " warning(s), which `jerboa maps check` lists\n";
  }
  std::vector<Patch> patches;
  for (const std::string& feature : std::set(flags.shut.begin(), flags.shut.end())) {
    patches.push_back({.id = feature, .feature = feature});
  }
  JERBOA_ASSIGN_OR_RETURN(const auto world, map.world->Change({}, std::move(patches)));

  Workspace workspace;
  JERBOA_ASSIGN_OR_RETURN(const Route route,
                          world->FindRoute({ParseRouteEnd(flags.start), ParseRouteEnd(flags.goal),
                                            flags.accessible, flags.allow_restricted},
                                           workspace));
  JERBOA_RETURN_IF_ERROR(WriteRouteFiles(flags, *world, route));
  if (flags.geojson == "-") return absl::OkStatus();
  if (flags.json) {
    v1::FindRouteResponse response;
    ToProto(route, response);
    response.set_map_version(map.version);
    std::cout << ToJson(response, /*with_defaults=*/true) << "\n";
  } else {
    PrintRoute(route);
  }
  return absl::OkStatus();
}

void DefineRoute(Command& command) {
  auto& flags = command.Make<RouteFlags>();
  flags.map.AddFlags(command);
  command.Add("start", flags.start, "Where to start").Label("PLACE|X,Y,FLOOR").Required();
  command.Add("goal", flags.goal, "Where to go").Label("PLACE|X,Y,FLOOR").Required();
  command.Add("--accessible", flags.accessible, "Take no stairs and no escalators");
  command.Add("--allow-restricted", flags.allow_restricted, "Cross restricted areas too");
  command.Add("--shut", flags.shut, "A door or lift that is shut. Repeatable").Label("ID|NAME");
  command.Add("--json", flags.json, "Print FindRoute's reply");
  command.Add("--geojson", flags.geojson, "Write the route as GeoJSON; - for standard output")
      .Label("FILE");
  command.Add("--png", flags.png, "Draw each floor of the route, with its entry and exit")
      .Label("FILE");
  command.Footer(
      "Examples:\n"
      "  jerboa route guildhall.geojson Reception 'Great atlas' --accessible --png route.png\n"
      "  jerboa route guildhall.geojson 12,9,Ground Armoury --shut armoury-door\n"
      "\"No route\" is an answer: the exit code is 0 for every outcome.");
  command.OnRun([&flags] { return RunRoute(flags); });
}

const Subcommand kRoute("route", "Find a route through a venue, with no server", DefineRoute);

}  // namespace
}  // namespace jerboa
