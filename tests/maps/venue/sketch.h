#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "solvers/load/load_world.h"
#include "tests/files.h"

// Small venues for tests, in metres.

namespace jerboa::indoor {

inline std::string Rect(double x0, double y0, double x1, double y1) {
  return absl::StrFormat(R"({"type":"Polygon","coordinates":[[[%1$.12g,%2$.12g],[%3$.12g,%2$.12g],)"
                         R"([%3$.12g,%4$.12g],[%1$.12g,%4$.12g],[%1$.12g,%2$.12g]]]})",
                         x0, y0, x1, y1);
}

inline std::string Stroke(double x0, double y0, double x1, double y1) {
  return absl::StrFormat(R"({"type":"LineString","coordinates":[[%.12g,%.12g],[%.12g,%.12g]]})", x0,
                         y0, x1, y1);
}

inline std::string Polyline(const std::vector<std::pair<double, double>>& points,
                            double scale = 1) {
  const auto position = [&](std::string* text, const std::pair<double, double>& point) {
    absl::StrAppendFormat(text, "[%.12g,%.12g]", point.first * scale, point.second * scale);
  };
  return absl::StrCat(R"({"type":"LineString","coordinates":[)",
                      absl::StrJoin(points, ",", position), "]}");
}

inline std::string Spot(double x, double y) {
  return absl::StrFormat(R"({"type":"Point","coordinates":[%.12g,%.12g]})", x, y);
}

inline std::string Collection(const std::vector<std::string>& features, const char* more = "") {
  return absl::StrCat(R"({"type":"FeatureCollection",)", more, R"("features":[)",
                      absl::StrJoin(features, ","), "]}");
}

// A loaded map, and short ways to ask it.
struct Tour {
  explicit Tour(const absl::StatusOr<std::shared_ptr<const World>>& loaded) {
    EXPECT_TRUE(loaded.ok()) << loaded.status();
    world = loaded.value();
  }

  absl::StatusOr<Route> Try(const RouteQuery& query) const {
    Workspace workspace;
    return world->FindRoute(query, workspace);
  }
  Route Go(const RouteEnd& start, const RouteEnd& goal, bool accessible = false,
           bool allow_restricted = false) const {
    return Try({start, goal, accessible, allow_restricted}).value();
  }
  Tour Shutting(const std::string& feature) const {
    return Tour(world->Change({}, {{.id = feature, .feature = feature}}));
  }
  std::string Warnings() const { return absl::StrJoin(world->info().report.warnings, "\n"); }

  std::shared_ptr<const World> world;
};

class Sketch {
 public:
  // `more` is further properties, as JSON members.
  Sketch& Add(const std::string& kind, const std::string& id, const std::string& geometry,
              const std::string& more = "", int floor = 0) {
    features_.push_back(absl::StrFormat(
        R"({"type":"Feature","properties":{"kind":"%s","id":"%s","floor":%d%s%s},"geometry":%s})",
        kind, id, floor, more.empty() ? "" : ",", more, geometry));
    return *this;
  }

  MapSource Source(const std::string& settings = "") const {
    return MemorySource("v.geojson", {{"v.geojson", Collection(features_, R"("units":"metres",)")}},
                        settings);
  }
  Tour Load(const std::string& settings = "") const { return Tour(ReadWorld(Source(settings))); }
  std::string Error(const std::string& settings = "") const {
    return std::string(ReadWorld(Source(settings)).status().message());
  }

 private:
  std::vector<std::string> features_;
};

// The rooms "west" and "east", 6 m square, which meet at x = 6.
inline Sketch TwoRooms() {
  return Sketch().Add("room", "west", Rect(0, 0, 6, 6)).Add("room", "east", Rect(6, 0, 12, 6));
}

inline RouteEnd At(double x, double y, int floor = 0) { return {"", absl::StrCat(floor), x, y}; }

// The ids of the doors and connectors that a route takes, with spaces between; or "none".
inline std::string Via(const Route& route) {
  if (route.outcome != Outcome::kFound) return "none";
  std::vector<std::string> ids;
  for (const RouteLeg& leg : route.legs) {
    for (const Passage& door : leg.doors) ids.push_back(door.id);
    if (leg.exit) ids.push_back(leg.exit->id);
  }
  return absl::StrJoin(ids, " ");
}

}  // namespace jerboa::indoor
