#include "maps/formats/venue/features.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace jerboa::indoor {

void Feature::Fail(const std::string& problem) const {
  json.Fail(absl::StrCat("feature \"", label.id, "\": ", problem));
}

std::string Feature::Text(const char* key) const {
  const Json value = properties[key];
  if (value.is_number()) return absl::StrFormat("%.15g", value.Number());
  if (value.is_string()) return value.String();
  if (value.present()) Fail(absl::StrCat("\"", key, "\" must be a string or a number"));
  return "";
}

int32_t Feature::Ordinal(const char* key) const {
  int32_t ordinal = 0;
  if (absl::SimpleAtoi(Text(key), &ordinal) && ordinal >= -1000 && ordinal <= 1000) return ordinal;
  Fail(absl::StrCat("\"", key, "\" must be a whole number from -1000 to 1000"));
  return 0;
}

const std::vector<Polygon>& Feature::NeedPolygons() const {
  if (polygons.empty()) Fail("must be a Polygon or MultiPolygon that encloses an area");
  return polygons;
}

Segment Feature::NeedSegment() const {
  if (lines.size() == 1 && lines[0].front() != lines[0].back()) {
    return {lines[0].front(), lines[0].back()};
  }
  Fail("a door must be one LineString from one side of the doorway to the other");
  return {};
}

Vec FeatureReader::ReadPosition(const Json& position, const Feature& feature) {
  const std::vector<Json> numbers = position.is_array() ? position.Items() : std::vector<Json>();
  if (numbers.size() < 2 || !numbers[0].is_number() || !numbers[1].is_number()) {
    feature.Fail("a position must be a list of two or three numbers");
    return {};
  }
  const Vec own{numbers[0].Number(), numbers[1].Number()};
  const char* hint = geographic_ && plan_.format == "GeoJSON"
                         ? R"(; for a plan in metres, put "units": "metres" beside "features")"
                         : "";
  if (geographic_ ? std::abs(own.x) > 180 || std::abs(own.y) > 89
                  : std::max(std::abs(own.x), std::abs(own.y)) > 1e9) {
    feature.Fail(absl::StrCat("[", own.x, ", ", own.y, "] is ",
                              geographic_ ? "not a longitude and a latitude" : "out of range",
                              hint));
    return {};
  }
  if (!has_origin_) {
    if (geographic_) plan_.projection = Projection::Geographic(own);
    origin_ = plan_.projection.ToMetres(own);
    has_origin_ = true;
  }
  const Vec metres = plan_.projection.ToMetres(own);
  if (std::max(std::abs(metres.x - origin_.x), std::abs(metres.y - origin_.y)) > kMaxReach) {
    feature.Fail(absl::StrCat("[", own.x, ", ", own.y, "] is more than ", kMaxReach / 1000,
                              " km from the venue's first point", hint));
    return {};
  }
  return metres;
}

Line FeatureReader::ReadLine(const Json& positions, size_t least, const Feature& feature) {
  Line line;
  if (positions.is_array()) {
    for (const Json& position : positions.Items()) line.push_back(ReadPosition(position, feature));
  }
  if (line.size() < least) {
    feature.Fail(absl::StrCat(least == 2 ? "a line" : "a ring", " needs ", least, " positions"));
    line.resize(least);
  }
  return line;
}

void FeatureReader::ReadPolygon(const Json& rings, Feature& feature) {
  Polygon polygon;
  std::string problem;
  if (!rings.is_array()) return feature.Fail("a polygon must be a list of rings");
  for (const Json& positions : rings.Items()) {
    Line& ring = polygon.emplace_back(ReadLine(positions, 3, feature));
    if (ring.front() == ring.back() && ring.size() > 3) continue;
    ring.push_back(ring.front());
    problem = "Ring not closed";
  }
  if (polygon.empty() || !feature.json.status().ok()) return;
  for (Polygon& part : shapes_.Repair(polygon, problem))
    feature.polygons.push_back(std::move(part));
  if (const absl::Status status = shapes_.status("polygon"); !status.ok()) {
    feature.Fail(std::string(status.message()));
  } else if (!problem.empty()) {
    plan_.report.warnings.push_back(absl::StrCat(feature.label.Describe("feature"),
                                                 ": repaired an invalid polygon (",
                                                 absl::AsciiStrToLower(problem), ")"));
  }
}

void FeatureReader::ReadGeometry(const Json& geometry, Feature& feature) {
  if (!geometry.present()) return;
  if (!geometry.is_object() || !geometry["type"].is_string()) {
    return feature.Fail("its geometry must be an object with a type");
  }
  std::string type = geometry["type"].String();
  if (type == "GeometryCollection") {
    for (const Json& part : geometry["geometries"].Items()) ReadGeometry(part, feature);
    return;
  }
  std::vector<Json> parts = {geometry["coordinates"]};
  if (!parts[0].is_array()) return feature.Fail("its coordinates must be a list");
  if (type.starts_with("Multi")) {
    parts = parts[0].Items();
    type.erase(0, 5);
  }
  for (const Json& part : parts) {
    if (type == "Point") {
      feature.points.push_back(ReadPosition(part, feature));
    } else if (type == "LineString") {
      feature.lines.push_back(ReadLine(part, 2, feature));
    } else if (type == "Polygon") {
      ReadPolygon(part, feature);
    } else {
      feature.Fail(absl::StrCat("unknown geometry type \"", geometry["type"].String(), "\""));
    }
  }
}

std::vector<Feature> FeatureReader::Read(const Json& collection, const std::string& file) {
  std::vector<Feature> features;
  if (collection.present() && !collection["features"].is_array()) {
    collection.Fail("must be a FeatureCollection, with a list of \"features\"");
  }
  for (const Json& json : collection["features"].Items()) {
    Feature feature{json, json["properties"], {file, ReadText(json["properties"]["id"])}};
    if (feature.label.id.empty()) feature.label.id = ReadText(json["id"]);
    if (feature.label.id.empty()) feature.label.id = absl::StrCat("#", features.size());
    ReadGeometry(json["geometry"], feature);
    features.push_back(std::move(feature));
  }
  return features;
}

std::optional<Vec> FeatureReader::ReadPoint(const Json& geometry, const Feature& feature) {
  if (!geometry.present()) return std::nullopt;
  return ReadPosition(geometry["coordinates"], feature);
}

Vec FeatureReader::Middle(const Feature& feature) {
  if (!feature.points.empty()) return feature.points[0];
  if (!feature.polygons.empty()) return shapes_.InnerPoint(shapes_.Union(feature.polygons));
  if (!feature.lines.empty()) return (feature.lines[0].front() + feature.lines[0].back()) * 0.5;
  feature.Fail("has no geometry");
  return {};
}

std::string ReadText(const Json& value) {
  return value.is_number() ? absl::StrCat(value.Integer(INT64_MIN, INT64_MAX)) : value.StringOr("");
}

void AddWalls(const Feature& feature, PlanFloor& floor) {
  floor.walls.insert(floor.walls.end(), feature.lines.begin(), feature.lines.end());
  floor.solids.insert(floor.solids.end(), feature.polygons.begin(), feature.polygons.end());
}

void AddObstacles(const Feature& feature, PlanFloor& floor) {
  floor.walls.insert(floor.walls.end(), feature.lines.begin(), feature.lines.end());
  floor.obstacles.insert(floor.obstacles.end(), feature.polygons.begin(), feature.polygons.end());
}

}  // namespace jerboa::indoor
