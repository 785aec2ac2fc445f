#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solvers/map_view.h"
#include "tests/conformance/model.h"
#include "tests/solvers/grid/reference.h"

namespace jerboa::conformance {

// A grid and all that has been done to it.
struct GridState {
  GridData data;
  std::vector<Patch> patches;  // From the bottom up.
  std::string painted;         // The symbols that its patches, past or present, may hold.
  bool indexed = false;
  bool tolled = false;  // Whether they may also multiply costs, and shut links.
  std::vector<std::string> has;
};

std::string DescribeGrid(const GridState& grid, const std::string& profile);

// The Reference's rules in the map's units. A place is a cell, numbered floor by floor and row by
// row. Each floor must be one sheet, and all of one extent.
class GridModel final : public Model {
 public:
  // `grid` must outlive it.
  GridModel(const GridState& grid, const std::string& profile, const Hindrance& hindrance = {});

  std::optional<Place> Under(const Point& point, double snap_radius) const override;
  bool IsOnMap(const Point& point) const override;
  std::vector<Place> PlacesAt(const Point& point) const override;
  Point AsMeasured(const Point& point) const override;
  Point OnScreen(Place place) const override;
  double Length(const Point& a, const Point& b, RangeMetric metric) const override;
  bool takes_links() const override { return rules_.profile().takes_links; }
  bool IsInRange(Place place, const Point& goal, const GoalRange& range) const override;
  std::optional<Walk> Follow(const Walk& walk, const Point& from, const Point& to,
                             const std::string& link) const override;
  std::string ShapeFault(const Path& path, Shape shape) const override;
  std::vector<Refusal> RefusalsOf(const PathQuery& query) const override;
  std::unique_ptr<Model> Among(const Hindrance& hindrance) const override;
  Point PointOn(Place place, std::mt19937& random) const override;
  Point PointOffMap(std::mt19937& random) const override;

 private:
  void Hinder(Hindrance hindrance);
  void Paint(const Patch& patch);
  Cell NumberAt(const Point& point) const;
  // These two take a point on the map.
  Place PlaceAt(const Point& point) const;
  Cell CellAt(const Point& point) const { return cells_[PlaceAt(point)]; }
  Point PointIn(Cell number, int32_t floor, double across, double down) const;
  Point AnyPointIn(Cell number, int32_t floor, std::mt19937& random) const;
  Point CentreOf(Cell number) const;
  bool Overestimates(Heuristic heuristic) const;
  void AddJumpRefusals(const PathQuery& query, std::vector<Refusal>& refusals) const;

  const GridState& grid_;
  Reference rules_;
  std::optional<GridFrame> frame_;
  GridShape shape_;
  // For each place: its cell of the plane, and its point.
  std::vector<Cell> cells_;
  std::vector<Point> points_;
  bool indexed_;
  bool patched_;
  bool has_any_link_;

  bool uneven_ = false;         // Whether open cells differ in cost,
  bool may_be_uneven_ = false;  // or would with all that patches have covered.
  bool reshaped_ = false;       // Whether patches have shut or opened a place.
};

}  // namespace jerboa::conformance
