#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "solvers/path_query.h"
#include "tests/conformance/dijkstra.h"

namespace jerboa::conformance {

// The number of a cell, node, polygon or room.
using Place = size_t;

struct Arc {
  Place to = 0;
  double cost = 0;
  std::string link;  // The id under which a path lists it, if any.
};

// A point of a place.
struct Spot {
  Place place = 0;
  Point at;
};

// A walk so far. Its cost is a span where the points do not settle it, as along the border of two
// terrains, and it ends in several places where they meet.
struct Walk {
  std::vector<Place> places;
  double least = 0;
  double most = 0;
  bool caught = false;  // It has stepped on to an entrance, and can go on only by a link.
};

// A reason for which a query is refused.
struct Refusal {
  std::string word;     // What the message must name.
  bool certain = true;  // If not, the query may also be answered.
  absl::StatusCode code = absl::StatusCode::kInvalidArgument;
  bool is_beyond_model = false;  // If it is answered, the answer cannot be judged.
};

double Distance(const Point& a, const Point& b, RangeMetric metric = RangeMetric::kEuclidean);

// Points on two floors of a grid are at least so far apart, and no radius spans that.
inline constexpr double kBetweenFloors = 1e7;

// What one query keeps out of.
struct Hindrance {
  std::vector<AvoidedArea> areas;
  std::vector<Point> bodies;
  double body_cost = 0;
  std::vector<Point> own_ends;  // At which bodies are left out.

  // The factor on a place, from 1 to kNoWay. nearest(Point) gives that place's nearest point.
  double FactorOn(const std::function<Point(const Point&)>& nearest, bool has_body) const;
};

// One map as one mover finds it, under an instance's patches, said as plainly as possible. It
// shares no code with the solvers. All is in the map's units.
//
// The defaults suit a map whose places are points.
class Model {
 public:
  struct Traits {
    double unit = 1;     // About the distance between neighbours.
    double blur = 1e-6;  // How far an answer's points may lie from where they should.
    // Whether places have an extent. The arcs then join their middles, and only bound what a path
    // costs; of ends that are equally near any may be taken; and a range cuts a path short.
    bool continuous = false;
    // Whether the map knows with no search what its doors and one-way arcs cut off.
    bool knows_reach = false;
  };

  explicit Model(const Traits& traits) : traits_(traits) {}
  virtual ~Model() = default;

  const Traits& traits() const { return traits_; }
  size_t size() const { return places_.size(); }
  const Point& position(Place place) const { return places_[place].position; }
  bool IsOpen(Place place) const { return places_[place].open; }
  const std::vector<Arc>& ArcsFrom(Place place) const { return places_[place].arcs; }
  // Whoever steps on to the entrance of a forced link can go on only by a link.
  bool IsEntrance(Place place) const { return places_[place].entrance; }
  virtual bool takes_links() const { return true; }
  bool has_links() const { return has_links_; }

  // Each is of one who stands at the start, and has not stepped on to it. price(Arc) may be kNoWay.
  std::vector<double> CostsFrom(Place start, const std::function<double(const Arc&)>& price) const;
  std::vector<double> CostsFrom(Place start) const;
  std::vector<double> StepsFrom(Place start) const;
  // Two for each place: of one who stands there, and of one who is caught there.
  std::vector<double> CostsTo(const std::vector<Place>& goals) const;

  // Finite for the places that would be reachable if no arc were shut or one-way. Not for a map
  // that `knows_reach`.
  std::vector<double> HopesFrom(Place start) const;

  // The open place that a mover at `point` stands on, if any.
  virtual std::optional<Place> Under(const Point& point, double snap_radius) const = 0;

  virtual bool IsOnMap(const Point& point) const = 0;

  // The open places that a point of an answer lies on.
  virtual std::vector<Place> PlacesAt(const Point& point) const;

  // Which way a flow field sees a step between two places go.
  virtual Point OnScreen(Place place) const { return position(place); }

  // A query's point as distances are measured from it.
  virtual Point AsMeasured(const Point& point) const { return point; }

  virtual Point NearestOn(Place place, const Point& /*point*/) const { return position(place); }

  virtual double Length(const Point& a, const Point& b, RangeMetric metric) const {
    return Distance(a, b, metric);
  }
  double Apart(Place place, const Point& point,
               RangeMetric metric = RangeMetric::kEuclidean) const {
    return Length(AsMeasured(NearestOn(place, point)), AsMeasured(point), metric);
  }

  virtual bool IsInRange(Place place, const Point& goal, const GoalRange& range) const;

  // `walk`, which ends at `from`, taken on to `to`: by the link if one is named, and else straight.
  // Nothing if that cannot be done.
  virtual std::optional<Walk> Follow(const Walk& walk, const Point& from, const Point& to,
                                     const std::string& link) const;

  // What keeps a path that can be followed from having this shape; empty if nothing does.
  virtual std::string ShapeFault(const Path& /*path*/, Shape /*shape*/) const { return ""; }

  // The most that an exact solver may pay between two spots whose places' arcs cost `by_arcs`.
  virtual double Bound(const Spot& /*start*/, const Spot& /*end*/, double by_arcs) const {
    return by_arcs;
  }

  // What a solver's way between two spots must cost, where that is known more closely than by
  // Bound.
  virtual std::optional<double> ExactCost(const Spot& /*start*/, const Spot& /*end*/,
                                          Solver /*solver*/) const {
    return std::nullopt;
  }

  virtual std::vector<Refusal> RefusalsOf(const PathQuery& query) const = 0;

  // The same map as a query with these areas and bodies finds it.  Not if it is continuous.
  virtual std::unique_ptr<Model> Among(const Hindrance& /*hindrance*/) const { return nullptr; }

  // Points and radii for queries. They keep clear of what is too close to call within the blur.
  virtual Point PointOn(Place place, std::mt19937& random) const = 0;
  virtual Point PointOffMap(std::mt19937& random) const = 0;
  virtual double RadiusOf(double units) const { return units * traits_.unit; }

 protected:
  void AddPlace(const Point& position, bool open, bool entrance = false) {
    places_.push_back({position, open, entrance});
  }

  // An arc of the bare map. It cannot be taken if it is `shut`, or if either end is not open.
  void AddArc(Place from, Arc arc, bool shut = false);

 private:
  struct Entry {
    Point position;
    bool open = false;
    bool entrance = false;
    std::vector<Arc> arcs;
    std::vector<Place> neighbours;  // By any arc of the bare map, either way.
  };

  // A state is twice a place, plus one if the mover is caught there. Calls visit(state, const
  // Arc&).
  template <class Visit>
  void ForEachMove(size_t state, Visit visit) const {
    for (const Arc& arc : ArcsFrom(state / 2)) {
      if (state % 2 == 0 || !arc.link.empty())
        visit(2 * arc.to + (arc.link.empty() && IsEntrance(arc.to)), arc);
    }
  }

  Traits traits_;
  std::vector<Entry> places_;
  bool has_links_ = false;
};

// How far some points and links can be followed.
struct Rewalk {
  Walk walk;
  std::optional<size_t> failed_segment;  // 0 also where the first point is on no open place.
};

// The walk begins on one of `starts`.
Rewalk FollowAll(const Model& model, std::vector<Place> starts, const std::vector<Point>& points,
                 const std::vector<LinkUse>& links);

// The link that a segment takes; empty if none.
std::string LinkOn(const std::vector<LinkUse>& links, size_t segment);

}  // namespace jerboa::conformance
