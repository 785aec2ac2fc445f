#include "cli/route_output.h"

#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "cli/query_flags.h"
#include "service/picture/map_picture.h"

namespace jerboa {
namespace {

const WorldInfo& MapOf(const RouteLeg& leg, const LoadedMaps& maps) {
  return maps.at(leg.map).world->info();
}

const char* UnitOn(const WorldInfo& map) { return map.kind == MapKind::kVenue ? " m" : " long"; }

std::string RouteSummary(const Route& route, const LoadedMaps& maps) {
  std::string text = WordFor(route.outcome);
  if (route.outcome == Outcome::kFound) {
    absl::StrAppendFormat(&text, ", %.1f%s, cost %.1f", route.length,
                          UnitOn(MapOf(route.legs[0], maps)), route.cost);
  }
  return text;
}

std::string PassageTitle(const Passage& passage) {
  return absl::StrCat(passage.kind, " ", passage.name.empty() ? passage.id : passage.name);
}

std::string LegTitle(const RouteLeg& leg) {
  if (leg.floor.empty()) return leg.map.empty() ? "leg" : leg.map;
  return absl::StrCat(leg.map, leg.map.empty() ? "" : ", ", "floor ",
                      leg.floor_name.empty() ? leg.floor : leg.floor_name);
}

// Legs that are all on one map.
absl::StatusOr<Canvas> DrawStay(const World& world, const Route& stay, const std::string& profile,
                                int size, const std::string& caption) {
  std::vector<Point> points;
  for (const RouteLeg& leg : stay.legs)
    points.insert(points.end(), leg.points.begin(), leg.points.end());
  ViewQuery around = ViewAround(world.info(), points);
  around.costs = world.info().kind == MapKind::kGrid;
  if (std::ranges::count(world.info().profiles, profile) > 0) around.profile = profile;
  JERBOA_ASSIGN_OR_RETURN(const MapView view, world.View(around));
  std::vector<size_t> floor_of_leg;
  PictureOptions options{.size = size};
  for (const RouteLeg& leg : stay.legs) {
    const size_t floor =
        view.floors.size() <= 1
            ? 0
            : std::ranges::find(view.floors, leg.floor, &FloorView::id) - view.floors.begin();
    floor_of_leg.push_back(floor);
    if (std::ranges::count(options.floors, floor) == 0) options.floors.push_back(floor);
  }
  MapPicture picture(view, options);
  picture.DrawRoute(stay);
  for (size_t i = 0; i < stay.legs.size() && world.info().kind == MapKind::kVenue; ++i) {
    const RouteLeg& leg = stay.legs[i];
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
  picture.DrawCaption(caption);
  return std::move(picture.canvas());
}

}  // namespace

void PrintRoute(const Route& route, const LoadedMaps& maps) {
  std::cout << RouteSummary(route, maps) << "\n";
  for (const RouteLeg& leg : route.legs) {
    const auto step = [&](const std::string& what, const Point& at) {
      std::string place = absl::StrFormat("%.10g,%.10g", at.x, at.y);
      if (leg.has_z) absl::StrAppendFormat(&place, ",%.10g", at.z);
      std::cout << absl::StrFormat("  %-25s %s\n", place, what);
    };
    std::cout << absl::StrFormat("%s: %.1f%s\n", LegTitle(leg), leg.length,
                                 UnitOn(MapOf(leg, maps)));
    step(leg.entry ? "leave " + PassageTitle(*leg.entry) : "start", leg.points.front());
    for (const Passage& door : leg.doors) step("pass " + PassageTitle(door), {door.x, door.y});
    step(leg.exit ? "take " + PassageTitle(*leg.exit) : "arrive", leg.points.back());
  }
}

std::string RouteGeoJson(const Route& route, bool geographic, bool in_venue) {
  using Value = nlohmann::ordered_json;
  Value features = Value::array();
  for (size_t i = 0; i < route.legs.size(); ++i) {
    const RouteLeg& leg = route.legs[i];
    const auto add = [&](const char* role, const Value& own, const char* type, const Value& at) {
      Value properties = {
          {"role", role}, {"leg", i}, {"floor", leg.floor}, {"floor_name", leg.floor_name}};
      if (!leg.map.empty()) properties["map"] = leg.map;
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
                            {"units", geographic ? "degrees"
                                      : in_venue ? "metres"
                                                 : "map"},
                            {"outcome", WordFor(route.outcome)},
                            {"length", route.length},
                            {"cost", route.cost},
                            {"features", features}};
  return collection.dump(-1, ' ', false, Value::error_handler_t::replace) + "\n";
}

absl::Status DrawRoutePng(const Route& route, const LoadedMaps& maps, const std::string& start,
                          const std::string& profile, const std::string& file) {
  std::vector<std::pair<std::string, Route>> stays;
  for (const RouteLeg& leg : route.legs) {
    if (stays.empty() || stays.back().first != leg.map) stays.emplace_back(leg.map, Route());
    stays.back().second.legs.push_back(leg);
  }
  if (stays.empty()) stays.emplace_back(start, Route());
  std::vector<Canvas> parts;
  Cell largest;
  for (const auto& [name, stay] : stays) {
    std::string caption = name.empty() ? "" : absl::StrCat(parts.size() + 1, ". ", name);
    if (parts.empty())
      absl::StrAppend(&caption, name.empty() ? "" : ": ", RouteSummary(route, maps));
    JERBOA_ASSIGN_OR_RETURN(Canvas part, DrawStay(*maps.at(name).world, stay, profile,
                                                  stays.size() == 1 ? 1000 : 600, caption));
    largest = {std::max(largest.x, part.width()), std::max(largest.y, part.height())};
    parts.push_back(std::move(part));
  }
  const auto count = static_cast<int>(parts.size());
  const auto columns = static_cast<int>(std::ceil(std::sqrt(count)));
  Canvas whole(columns * largest.x, (count + columns - 1) / columns * largest.y, {255, 255, 255});
  for (int i = 0; i < count; ++i)
    whole.Paste(parts[i], {i % columns * largest.x, i / columns * largest.y});
  return whole.WritePng(file);
}

}  // namespace jerboa
