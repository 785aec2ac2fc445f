#pragma once

#include <set>
#include <string>
#include <vector>

#include "tests/conformance/model.h"

namespace jerboa::conformance {

// A waypoint graph. A node's id is its number, and no two nodes lie at one point.
struct GraphSketch {
  struct Edge {
    Place from = 0;
    Place to = 0;
    std::optional<double> cost;  // Its length by default.
    bool one_way = false;
    std::string id;
  };

  // The text of a .graph.json file.
  std::string Json() const;

  std::vector<Point> nodes;
  std::vector<Edge> edges;
};

class GraphModel final : public Model {
 public:
  // `graph` must outlive it.
  GraphModel(const GraphSketch& graph, const std::set<std::string>& shut, bool indexed,
             const Hindrance& hindrance = {});

  std::optional<Place> Under(const Point& point, double snap_radius) const override;
  bool IsOnMap(const Point& point) const override;
  std::optional<Walk> Follow(const Walk& walk, const Point& from, const Point& to,
                             const std::string& link) const override;
  std::string ShapeFault(const Path& path, Shape shape) const override;
  std::vector<Refusal> RefusalsOf(const PathQuery& query) const override;
  std::unique_ptr<Model> Among(const Hindrance& hindrance) const override;
  Point PointOn(Place place, std::mt19937& random) const override;
  Point PointOffMap(std::mt19937& random) const override;

 private:
  const GraphSketch& graph_;
  std::set<std::string> shut_;
  bool indexed_;
};

}  // namespace jerboa::conformance
