#include "maps/formats/venue/features.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace jerboa::indoor {
namespace {

// Leaves out the points that lie within 2 cm of the straight way past them.
Line BendsOf(const Line& line) {
  constexpr double kStraight = 0.02;
  constexpr size_t kLongestRun = 64;  // Bounds the quadratic work.
  Line bends;
  for (size_t from = 0, to = 2; to < line.size(); ++to) {
    const Segment way{line[from], line[to]};
    const auto strays = [&](Vec point) { return way.DistanceTo(point) > kStraight; };
    if (to - from <= kLongestRun && std::none_of(&line[from], &line[to], strays)) continue;
    from = to - 1;
    bends.push_back(line[from]);
  }
  return bends;
}

}  // namespace

void Feature::Fail(const std::string& problem) const {
  json.Fail(absl::StrCat("feature \"", label.id, "\": ", problem));
}

std::string Feature::Text(const char* key) const {
  const Json value = properties[key];
  if (value.is_number() || value.is_string()) return ReadText(value);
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

std::vector<Door> Feature::NeedDoors(Door door) const {
  std::vector<Line> joined;
  for (const Line& line : lines) {
    if (joined.empty() || joined.back().back() != line.front()) joined.push_back({line.front()});
    joined.back().insert(joined.back().end(), line.begin() + 1, line.end());
  }
  std::vector<Door> doors;
  for (const Line& line : joined) {
    door.line = {line.front(), line.back()};
    door.bends = BendsOf(line);
    if (door.line.a != door.line.b || !door.bends.empty()) doors.push_back(door);
  }
  if (doors.empty()) Fail("a door must be a LineString from one side of the doorway to the other");
  return doors;
}

Vec FeatureReader::ReadPosition(const Json& position, const Feature& feature) {
  const std::vector<Json> numbers = position.is_array() ? position.Items() : std::vector<Json>();
  if (numbers.size() < 2 || !numbers[0].is_number() || !numbers[1].is_number()) {
    feature.Fail("a position must be a list of two or three numbers");
    return {};
  }
  Vec own{numbers[0].Number(), numbers[1].Number()};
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
  if (geographic_ && std::abs(own.x) == 180) {
    own.x = 180;
    at_antimeridian_ = true;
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
    for (size_t i = 0; i < positions.size() && positions.status().ok(); ++i) {
      line.push_back(ReadPosition(positions.Item(i), feature));
    }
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
  if (parts[0].size() == 0) return;  // RFC 7946 lets it stand for no geometry.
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
    if (!pace_.GoOn()) {
      collection.Fail("given up");
      return {};
    }
    at_antimeridian_ = false;
    if (collection.status().ok()) ReadGeometry(json["geometry"], feature);
    // RFC 7946 has a shape cut in two there, and the cut is no wall.
    if (at_antimeridian_) feature.polygons = shapes_.PolygonsOf(shapes_.Union(feature.polygons));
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
  if (!value.is_number()) return value.StringOr("");
  std::string digits = value.Digits();
  if (digits.ends_with(".0")) digits.resize(digits.size() - 2);  // 7.0 and 7 are one id.
  return digits;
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
