#include "tests/conformance/models/graph_model.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tests/conformance/dice.h"

namespace jerboa::conformance {

std::string GraphSketch::Json() const {
  std::vector<std::string> node_lines;
  node_lines.reserve(nodes.size());
  for (const Point& at : nodes) {
    node_lines.push_back(absl::StrFormat(R"({"id":%d,"x":%.17g,"y":%.17g,"z":%.17g})",
                                         node_lines.size(), at.x, at.y, at.z));
  }
  std::vector<std::string> edge_lines;
  edge_lines.reserve(edges.size());
  for (const Edge& edge : edges) {
    edge_lines.push_back(absl::StrCat(R"({"from":)", edge.from, R"(,"to":)", edge.to,
                                      edge.cost ? absl::StrCat(R"(,"cost":)", *edge.cost) : "",
                                      edge.one_way ? R"(,"one_way":true)" : "",
                                      edge.id.empty() ? "" : R"(,"id":")" + edge.id + '"', "}"));
  }
  return absl::StrCat(R"({"nodes":[)", absl::StrJoin(node_lines, ","), "],\n", R"("edges":[)",
                      absl::StrJoin(edge_lines, ","), "]}");
}

GraphModel::GraphModel(const GraphSketch& graph, const std::set<std::string>& shut, bool indexed,
                       const Hindrance& hindrance)
    : Model({}), graph_(graph), shut_(shut), indexed_(indexed) {
  std::vector<bool> has_body(graph.nodes.size());
  const auto mark = [&](const std::vector<Point>& points, bool value) {
    for (const Point& point : points) {
      const auto nearest = std::ranges::min_element(
          graph.nodes, {}, [&](const Point& node) { return Distance(node, point); });
      if (IsOnMap(point)) has_body[nearest - graph.nodes.begin()] = value;
    }
  };
  mark(hindrance.bodies, true);
  mark(hindrance.own_ends, false);
  std::vector<double> factors;
  for (const Point& at : graph.nodes) {
    factors.push_back(hindrance.FactorOn([&](const Point&) { return at; }, has_body[size()]));
    AddPlace(at, !shut.contains(std::to_string(size())) && factors.back() != kNoWay);
  }
  for (const GraphSketch::Edge& edge : graph.edges) {
    const double cost = edge.cost.value_or(Distance(position(edge.from), position(edge.to)));
    AddArc(edge.from, {edge.to, cost * factors[edge.to], edge.id}, shut.contains(edge.id));
    if (edge.one_way) continue;
    AddArc(edge.to, {edge.from, cost * factors[edge.from], edge.id}, shut.contains(edge.id));
  }
}

std::unique_ptr<Model> GraphModel::Among(const Hindrance& hindrance) const {
  return std::make_unique<GraphModel>(graph_, shut_, indexed_, hindrance);
}

std::optional<Place> GraphModel::Under(const Point& point, double snap_radius) const {
  Place nearest = 0;
  for (Place place = 1; place < size(); ++place) {
    if (Apart(place, point) < Apart(nearest, point)) nearest = place;
  }
  const bool too_far = snap_radius > 0 && Apart(nearest, point) > snap_radius;
  if (!IsOnMap(point) || !IsOpen(nearest) || too_far) return std::nullopt;
  return nearest;
}

// No node may lie farther out.
bool GraphModel::IsOnMap(const Point& point) const {
  return std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) <= 1e9;
}

// A segment that names no link may stand still, or take an edge that has an id.
std::optional<Walk> GraphModel::Follow(const Walk& walk, const Point& from, const Point& to,
                                       const std::string& link) const {
  std::optional<Walk> next = Model::Follow(walk, from, to, link);
  if (!link.empty()) return next;
  if (from == to) return walk;
  for (const Arc& arc : ArcsFrom(walk.places[0])) {
    if (!next) next = Model::Follow(walk, from, to, arc.link);
  }
  return next;
}

std::string GraphModel::ShapeFault(const Path& path, Shape /*shape*/) const {
  for (size_t i = 0; i + 1 < path.points.size(); ++i) {
    const Point& from = path.points[i];
    if (!Model::Follow({PlacesAt(from)}, from, path.points[i + 1], LinkOn(path.links, i))) {
      return absl::StrCat("segment ", i, " does not list its link");
    }
  }
  return "";
}

std::vector<Refusal> GraphModel::RefusalsOf(const PathQuery& query) const {
  std::vector<Refusal> refusals;
  if (query.solver != Solver::kAuto && query.solver != Solver::kAStar &&
      query.solver != Solver::kDijkstra && query.solver != Solver::kIndex) {
    refusals.push_back({"solver"});
  }
  if (query.solver == Solver::kIndex && !indexed_) {
    refusals.push_back({.word = "index", .code = absl::StatusCode::kFailedPrecondition});
  }
  if (query.heuristic > Heuristic::kZero) {
    // Dijkstra uses no heuristic, so it may take no notice of one.
    if (query.solver == Solver::kDijkstra)
      refusals.push_back({"heuristic", false});
    else if (query.heuristic != Heuristic::kEuclidean)
      refusals.push_back({"heuristic"});
  }
  if (query.shape == Shape::kSmooth) refusals.push_back({"smooth"});
  if (query.range && query.range->needs_sight) refusals.push_back({"needs_sight"});
  return refusals;
}

Point GraphModel::PointOn(Place place, std::mt19937& random) const {
  if (OneIn(random, 3)) return position(place);
  const auto near = [&](double value) { return value + (Pick(random, 1201) - 600) / 997.0; };
  return {near(position(place).x), near(position(place).y), position(place).z};
}

Point GraphModel::PointOffMap(std::mt19937& random) const {
  return {OneIn(random, 2) ? 2e9 : -2e9, 0};
}

}  // namespace jerboa::conformance
