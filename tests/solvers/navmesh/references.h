#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "tests/conformance/dijkstra.h"
#include "tests/maps/navmesh/mesh_checks.h"

// Slow and plain answers on a mesh with y up. They know it only by its view and by walking rays.

namespace jerboa::navmesh {

inline double InPlan(const Point& a, const Point& b) { return std::hypot(a.x - b.x, a.z - b.z); }

inline double InPlan(const Path& path) {
  double length = 0;
  for (size_t i = 1; i < path.points.size(); ++i)
    length += InPlan(path.points[i - 1], path.points[i]);
  return length;
}

inline std::vector<Figure> OpenPolygons(const World& world) {
  std::vector<Figure> figures = Must(world.View({})).floors[0].figures;
  std::erase_if(figures,
                [](const Figure& figure) { return figure.kind != "floor" || figure.shut; });
  return figures;
}

inline Point MiddleOf(const Figure& polygon) {
  Point middle;
  for (const Point& corner : polygon.points)
    middle = middle + corner * (1 / static_cast<double>(polygon.points.size()));
  return middle;
}

// A random point of a random polygon.
inline Point AnyPointOn(const World& world, const std::vector<Figure>& polygons,
                        std::mt19937& random) {
  const Figure& polygon = polygons[random() % polygons.size()];
  const auto corner = [&] { return polygon.points[random() % polygon.points.size()]; };
  const auto share = [&] { return static_cast<double>(1 + random() % 998) / 1000; };
  const Point first = corner();
  const Point chord = Lerp(first, corner(), share());
  return Must(world.NearestWalkable({Lerp(MiddleOf(polygon), chord, share())}, SharedWorkspace()))
      .point;
}

inline std::vector<Point> SomePointsOn(const World& world, size_t count, std::mt19937& random) {
  const std::vector<Figure> polygons = OpenPolygons(world);
  std::vector<Point> points(count);
  for (Point& point : points) point = AnyPointOn(world, polygons, random);
  return points;
}

// Every vertex is a node, a hair inside one of its polygons, and every pair is tried.
class VisibilityGraph {
 public:
  explicit VisibilityGraph(const World& world) : world_(world) {
    for (const Figure& polygon : OpenPolygons(world)) {
      for (const Point& corner : polygon.points) {
        const Point middle = MiddleOf(polygon);
        Add(corner, Lerp(corner, middle, std::min(0.02 / InPlan(corner, middle), 1.0)));
      }
    }
    arcs_.resize(nodes_.size());
    for (size_t a = 0; a < nodes_.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        if (!IsClear(nodes_[a], nodes_[b])) continue;
        arcs_[a].push_back(b);
        arcs_[b].push_back(a);
      }
    }
  }

  // In plan, a row for each point.
  std::vector<std::vector<double>> LengthsAmong(const std::vector<Point>& points) const {
    std::vector<std::vector<size_t>> seen(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      for (size_t node = 0; node < nodes_.size(); ++node) {
        if (IsClear({points[i], points[i]}, nodes_[node])) seen[i].push_back(node);
      }
    }
    std::vector<std::vector<double>> rows;
    for (size_t i = 0; i < points.size(); ++i) {
      const size_t start = nodes_.size();
      const std::vector<double> costs = Dijkstra(start + 1, {start}, [&](size_t from, auto visit) {
        for (const size_t to : from == start ? seen[i] : arcs_[from])
          visit(to, InPlan(from == start ? points[i] : nodes_[from].at, nodes_[to].at));
      });
      std::vector<double>& row = rows.emplace_back();
      for (size_t k = 0; k < points.size(); ++k) {
        row.push_back(IsClear({points[i], points[i]}, {points[k], points[k]})
                          ? InPlan(points[i], points[k])
                          : kNoWay);
        for (const size_t node : seen[k])
          row[k] = std::min(row[k], costs[node] + InPlan(nodes_[node].at, points[k]));
      }
    }
    return rows;
  }

 private:
  // `inside` says which side it is on, where two parts of the mesh touch at a point.
  struct Vertex {
    Point at;
    Point inside;
    bool is_pinch = false;
  };

  bool CanWalk(std::vector<Point> points) const {
    return Must(world_.CheckPath({std::move(points)}, SharedWorkspace())).valid;
  }
  bool IsClear(const Vertex& a, const Vertex& b) const {
    return (a.is_pinch || Must(world_.Raycast({a.at, b.at}, SharedWorkspace())).clear) &&
           CanWalk({a.inside, a.at, b.at, b.inside});
  }

  void Add(const Point& at, const Point& inside) {
    std::vector<size_t>& here = by_place_[{std::lround(at.x * 100), std::lround(at.z * 100)}];
    const auto is_same = [&](size_t node) { return CanWalk({inside, at, nodes_[node].inside}); };
    if (std::ranges::any_of(here, is_same)) return;
    for (const size_t node : here) nodes_[node].is_pinch = true;
    here.push_back(nodes_.size());
    nodes_.push_back({at, inside, here.size() > 1});
  }

  const World& world_;
  std::vector<Vertex> nodes_;
  std::map<std::pair<int64_t, int64_t>, std::vector<size_t>> by_place_;
  std::vector<std::vector<size_t>> arcs_;
};

// Points every `spacing` along all edges, each joined to all others of its polygons.
class SampledGround {
 public:
  SampledGround(const World& world, const std::map<std::string, double>& rates, double spacing)
      : polygons_(OpenPolygons(world)), members_(polygons_.size()) {
    for (const Figure& polygon : polygons_)
      rates_.push_back(rates.contains(polygon.name) ? rates.at(polygon.name) : 1);
    for (size_t p = 0; p < polygons_.size(); ++p) {
      const std::vector<Point>& ring = polygons_[p].points;
      std::vector<size_t> near;
      for (size_t q = 0; q < polygons_.size(); ++q) {
        if (q > p && BoxOf(p).Meets(BoxOf(q))) near.push_back(q);
      }
      for (size_t i = 0; i < ring.size(); ++i) {
        const Point& next = ring[(i + 1) % ring.size()];
        const double length = InPlan(ring[i], next);
        const int gaps = static_cast<int>(length / spacing) + 1;
        for (int k = 0; k <= gaps; ++k) {
          std::vector<size_t> on = Holding(
              Lerp(ring[i], next, std::clamp(1.0 * k / gaps, 0.01 / length, 1 - 0.01 / length)),
              near);
          if (on.empty()) continue;
          on.push_back(p);
          Add(Lerp(ring[i], next, 1.0 * k / gaps), on);
        }
      }
    }
  }

  // In plan, a row for each point.
  std::vector<std::vector<double>> CostsAmong(const std::vector<Point>& points) && {
    const size_t first = samples_.size();
    std::vector<size_t> all(polygons_.size());
    std::iota(all.begin(), all.end(), 0);
    for (const Point& point : points) Add(point, Holding(point, all));
    std::vector<std::vector<double>> rows;
    for (size_t start = first; start < samples_.size(); ++start) {
      const std::vector<double> costs =
          Dijkstra(samples_.size(), {start}, [&](size_t from, auto visit) {
            for (const size_t p : polygons_of_[from]) {
              for (const size_t to : members_[p]) {
                const Point way = samples_[to] - samples_[from];
                visit(to, rates_[p] * std::sqrt(way.x * way.x + way.z * way.z));
              }
            }
          });
      rows.emplace_back(costs.begin() + static_cast<ptrdiff_t>(first), costs.end());
    }
    return rows;
  }

 private:
  BoundsOf<Point> BoxOf(size_t p) const {
    BoundsOf<Point> box;
    for (const Point& corner : polygons_[p].points) box.Add(corner);
    return box.Grown({0.01, 1.5, 0.01});
  }

  std::vector<size_t> Holding(const Point& point, std::vector<size_t> among) const {
    std::erase_if(among, [&](size_t p) {
      const std::vector<Point>& ring = polygons_[p].points;
      for (size_t i = 0; i < ring.size(); ++i) {
        const Point edge = ring[(i + 1) % ring.size()] - ring[i];
        const Point way = point - ring[i];
        if (way.x * edge.z - edge.x * way.z < -1e-4 * InPlan({}, edge)) return true;
      }
      return !BoxOf(p).Contains(point);
    });
    return among;
  }

  void Add(const Point& point, const std::vector<size_t>& on) {
    for (const size_t p : on) members_[p].push_back(samples_.size());
    samples_.push_back(point);
    polygons_of_.push_back(on);
  }

  std::vector<Figure> polygons_;
  std::vector<double> rates_;
  std::vector<std::vector<size_t>> members_;
  std::vector<Point> samples_;
  std::vector<std::vector<size_t>> polygons_of_;
};

}  // namespace jerboa::navmesh
