#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json_reader.h"
#include "maps/pace.h"
#include "maps/venue/plan.h"
#include "maps/venue/shapes.h"

namespace jerboa::indoor {

// How far any point of a venue may lie from its first, in metres along each axis.
inline constexpr double kMaxReach = 10'000;

// A GeoJSON feature, with its geometry in metres.
struct Feature {
  Json json;
  Json properties;
  Label label;  // With no name: each format has its own way to give one.
  std::vector<Vec> points;
  std::vector<Line> lines;
  std::vector<Polygon> polygons;

  // Complains through the feature's document, naming its id.
  void Fail(const std::string& problem) const;

  // A property that is a string, or a number as one. Empty if absent.
  std::string Text(const char* key) const;

  // A property that numbers a floor.
  int32_t Ordinal(const char* key) const;

  // Complains if there are none.
  const std::vector<Polygon>& NeedPolygons() const;

  // Copies of `door`, one on each line. Complains if there is none.
  std::vector<Door> NeedDoors(Door door) const;
};

// What the three formats share: reads FeatureCollections, and repairs their polygons.
class FeatureReader {
 public:
  // The first position that is read sets the plan's projection. Repairs go to its report.
  FeatureReader(Plan& plan, bool geographic, Pace& pace)
      : plan_(plan), geographic_(geographic), pace_(pace) {}

  // An absent collection is empty. Complaints go to the collection's document, and from the
  // first on, features have no geometry.
  std::vector<Feature> Read(const Json& collection, const std::string& file);

  // A Point geometry that is held in a property of `feature`.
  std::optional<Vec> ReadPoint(const Json& geometry, const Feature& feature);

  // A point on or in a feature. Complains if it has no geometry.
  Vec Middle(const Feature& feature);

 private:
  Vec ReadPosition(const Json& position, const Feature& feature);
  Line ReadLine(const Json& positions, size_t least, const Feature& feature);
  void ReadPolygon(const Json& rings, Feature& feature);
  void ReadGeometry(const Json& geometry, Feature& feature);

  Plan& plan_;
  bool geographic_;
  Pace& pace_;
  bool at_antimeridian_ = false;  // Of the feature that is being read.
  bool has_origin_ = false;
  Vec origin_;
  Shapes shapes_;
};

// A string, or a number as one. Empty if absent.
std::string ReadText(const Json& value);

// Adds a feature's lines as thin walls and its polygons as thick ones.
void AddWalls(const Feature& feature, PlanFloor& floor);

// Adds a feature's polygons as furniture and its lines as thin walls.
void AddObstacles(const Feature& feature, PlanFloor& floor);

}  // namespace jerboa::indoor
