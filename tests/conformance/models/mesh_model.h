#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/conformance/model.h"

namespace jerboa::conformance {

// A flat mesh of unit squares, with the symbols of navmesh::DrawTiles. Its first and last squares
// are ground, so that its plan is that of the rows.
struct MeshSketch {
  struct Link {
    std::string id;
    Cell from;  // Its ends are the middles of squares that are ground.
    Cell to;
    double cost = 0;
    bool two_way = false;
  };
  // By symbol: the cost of a unit of distance, which is kNoWay where the mover is barred.
  using Rates = std::map<char, double>;

  std::vector<std::string> rows;
  std::map<std::string, Box> doors;
  std::vector<Link> links;
  std::map<std::string, Rates> profiles;
  bool has_loops = true;  // If not, there is one corridor between two points, and it is the best.
};

inline Point MiddleOf(Cell square) { return {square.x + 0.5, 0, square.y + 0.5}; }

// A place is a square, numbered row by row. Reachability and the cost of a given path are exact.
// So is the least cost on even ground; on other ground it is only bounded.
class MeshModel : public Model {
 public:
  // `mesh` must outlive it.
  MeshModel(const MeshSketch& mesh, const std::string& profile, const std::set<std::string>& shut,
            bool indexed);

  std::optional<Place> Under(const Point& point, double snap_radius) const override;
  bool IsOnMap(const Point& point) const override;
  std::vector<Place> PlacesAt(const Point& point) const override;
  Point NearestOn(Place place, const Point& point) const override;
  std::optional<Walk> Follow(const Walk& walk, const Point& from, const Point& to,
                             const std::string& link) const override;
  double Bound(const Spot& start, const Spot& end, double by_arcs) const override;
  std::vector<Refusal> RefusalsOf(const PathQuery& query) const override;
  std::optional<double> ExactCost(const Spot& start, const Spot& end, Solver solver) const override;
  Point PointOn(Place place, std::mt19937& random) const override;
  Point PointOffMap(std::mt19937& random) const override;
  double RadiusOf(double units) const override;

 private:
  Place PlaceOf(Cell square) const { return square.y * plan_.width() + square.x; }
  bool Touches(Place place, const Point& from, const Point& to) const;
  void AddCostOfLine(const Point& from, const Point& to, Walk& walk) const;

  double CostOfLine(const Spot& from, const Spot& to) const;
  void JoinBends();

  const MeshSketch& mesh_;
  bool indexed_;
  Box plan_;
  std::vector<double> rates_;  // By place.
  double lowest_rate_ = kNoWay;
  double highest_rate_ = 0;
  std::vector<Spot> bends_;  // Where a shortest path can: at corners, and at the ends of links.
  std::vector<std::vector<double>> between_;  // The cost of the line or link from one to another.
};

}  // namespace jerboa::conformance
