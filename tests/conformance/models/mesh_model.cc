#include "tests/conformance/models/mesh_model.h"

#include <algorithm>
#include <cmath>

#include "tests/conformance/dice.h"

namespace jerboa::conformance {
namespace {

// A mesh holds floats, and lets a line pass about this far outside a polygon.
constexpr double kGraze = 1.2e-3;

Cell SquareAt(double x, double z) {
  return {static_cast<int32_t>(std::floor(x)), static_cast<int32_t>(std::floor(z))};
}

}  // namespace

MeshModel::MeshModel(const MeshSketch& mesh, const std::string& profile,
                     const std::set<std::string>& shut, const Hindrance& hindrance)
    : Model({.unit = 0.5, .blur = 0.01, .continuous = true}),
      mesh_(mesh),
      profile_(profile),
      shut_(shut),
      plan_{{0, 0},
            {static_cast<int32_t>(mesh.rows[0].size()) - 1,
             static_cast<int32_t>(mesh.rows.size()) - 1}} {
  plan_.ForEach([&](Cell square) {
    const char symbol = mesh.rows[square.y][square.x];
    double rate = symbol == '#' ? kNoWay : mesh.profiles.at(profile).at(symbol);
    const bool is_shut = std::ranges::any_of(mesh.doors, [&](const auto& door) {
      return shut.contains(door.first) && door.second.Contains(square);
    });
    const auto is_here = [&](const Point& point) { return SquareAt(point.x, point.z) == square; };
    const auto nearest = [&](const Point& point) {
      return Point{std::clamp<double>(point.x, square.x, square.x + 1), 0,
                   std::clamp<double>(point.z, square.y, square.y + 1)};
    };
    const double factor =
        hindrance.FactorOn(nearest, std::ranges::any_of(hindrance.bodies, is_here) &&
                                        std::ranges::none_of(hindrance.own_ends, is_here));
    if (factor != kNoWay) rate *= factor;
    AddPlace(MiddleOf(square), rate != kNoWay && !is_shut && factor != kNoWay);
    rates_.push_back(rate);
    if (rate == kNoWay) return;
    lowest_rate_ = std::min(lowest_rate_, rate);
    highest_rate_ = std::max(highest_rate_, rate);
  });
  const auto is_ground = [&](Cell at) {
    return plan_.Contains(at) && rates_[PlaceOf(at)] != kNoWay;
  };
  plan_.ForEach([&](Cell at) {
    for (const Cell side : {Cell{1, 0}, Cell{0, 1}, Cell{-1, 0}, Cell{0, -1}}) {
      const Cell next{at.x + side.x, at.y + side.y};
      if (!is_ground(at) || !is_ground(next)) continue;
      AddArc(PlaceOf(at), {PlaceOf(next), (rates_[PlaceOf(at)] + rates_[PlaceOf(next)]) / 2});
    }
  });
  for (const MeshSketch::Link& link : mesh.links) {
    if (!is_ground(link.from) || !is_ground(link.to)) continue;
    const bool is_shut = shut.contains(link.id);
    AddArc(PlaceOf(link.from), {PlaceOf(link.to), link.cost, link.id}, is_shut);
    if (link.two_way) AddArc(PlaceOf(link.to), {PlaceOf(link.from), link.cost, link.id}, is_shut);
  }
}

std::unique_ptr<Model> MeshModel::Among(const Hindrance& hindrance) const {
  return std::make_unique<MeshModel>(mesh_, profile_, shut_, hindrance);
}

std::optional<Place> MeshModel::Under(const Point& point, double /*snap_radius*/) const {
  if (!IsOnMap(point) || !IsOpen(PlaceOf(SquareAt(point.x, point.z)))) return std::nullopt;
  return PlaceOf(SquareAt(point.x, point.z));
}

bool MeshModel::IsOnMap(const Point& point) const {
  return plan_.Contains(SquareAt(point.x, point.z));
}

std::vector<Place> MeshModel::PlacesAt(const Point& point) const {
  std::vector<Place> places;
  if (std::abs(point.y) > traits().blur) return places;
  const Box near{SquareAt(point.x - kGraze, point.z - kGraze),
                 SquareAt(point.x + kGraze, point.z + kGraze)};
  plan_.Intersect(near).ForEach([&](Cell square) {
    if (IsOpen(PlaceOf(square))) places.push_back(PlaceOf(square));
  });
  return places;
}

Point MeshModel::NearestOn(Place place, const Point& point) const {
  const Point& middle = position(place);
  return {std::clamp(point.x, middle.x - 0.5, middle.x + 0.5), 0,
          std::clamp(point.z, middle.z - 0.5, middle.z + 0.5)};
}

bool MeshModel::Touches(Place place, const Point& from, const Point& to) const {
  constexpr double kHalf = 0.5 + kGraze;
  const Point& middle = position(place);
  const double dx = to.x - from.x;
  const double dz = to.z - from.z;
  return std::abs(middle.x - (from.x + to.x) / 2) <= kHalf + std::abs(dx) / 2 &&
         std::abs(middle.z - (from.z + to.z) / 2) <= kHalf + std::abs(dz) / 2 &&
         std::abs(dx * (middle.z - from.z) - dz * (middle.x - from.x)) <=
             kHalf * (std::abs(dx) + std::abs(dz));
}

// Prices each piece between two borders by the squares that its middle lies on.
void MeshModel::AddCostOfLine(const Point& from, const Point& to, Walk& walk) const {
  std::vector<double> cuts = {0, 1};
  for (const auto& [a, b] : {std::pair(from.x, to.x), std::pair(from.z, to.z)}) {
    for (int border = static_cast<int>(std::min(a, b)) + 1; border < std::max(a, b); ++border) {
      cuts.push_back((border - a) / (b - a));
    }
  }
  std::ranges::sort(cuts);
  for (size_t i = 1; i < cuts.size(); ++i) {
    const double t = (cuts[i - 1] + cuts[i]) / 2;
    double lowest = highest_rate_;
    double highest = lowest_rate_;
    for (const Place place :
         PlacesAt({std::lerp(from.x, to.x, t), 0, std::lerp(from.z, to.z, t)})) {
      lowest = std::min(lowest, rates_[place]);
      highest = std::max(highest, rates_[place]);
    }
    const double length = (cuts[i] - cuts[i - 1]) * Distance(from, to);
    walk.least += length * lowest;
    walk.most += length * highest;
  }
}

// A line passes from square to square by their sides, and so never between two that only share a
// corner.
std::optional<Walk> MeshModel::Follow(const Walk& walk, const Point& from, const Point& to,
                                      const std::string& link) const {
  if (!link.empty()) {
    if (Distance(position(walk.places[0]), from) > traits().blur) return std::nullopt;
    return Model::Follow(walk, from, to, link);
  }
  std::vector<Place> crossed = walk.places;
  for (size_t i = 0; i < crossed.size(); ++i) {
    for (const Arc& arc : ArcsFrom(crossed[i])) {
      if (arc.link.empty() && Touches(arc.to, from, to) &&
          std::ranges::count(crossed, arc.to) == 0) {
        crossed.push_back(arc.to);
      }
    }
  }
  Walk next{PlacesAt(to), walk.least, walk.most};
  std::erase_if(next.places, [&](Place place) { return std::ranges::count(crossed, place) == 0; });
  if (next.places.empty()) return std::nullopt;
  AddCostOfLine(from, to, next);
  return next;
}

// The way by the squares' middles is one that the search could price its corridor by. Pulled taut,
// a corridor is shorter, but may have moved from the cheapest ground to the dearest.
double MeshModel::Bound(const Spot& start, const Spot& end, double by_arcs) const {
  const double by_middles = by_arcs +
                            rates_[start.place] * Distance(start.at, position(start.place)) +
                            rates_[end.place] * Distance(end.at, position(end.place));
  return by_middles * highest_rate_ / lowest_rate_;
}

std::vector<Refusal> MeshModel::RefusalsOf(const PathQuery& query) const {
  std::vector<Refusal> refusals;
  if (query.solver != Solver::kAuto && query.solver != Solver::kAStar) {
    refusals.push_back({"solver"});
  }
  if (query.heuristic != Heuristic::kAuto && query.heuristic != Heuristic::kEuclidean) {
    refusals.push_back({"heuristic"});
  }
  if (query.shape == Shape::kCells) refusals.push_back({"cells"});
  if (query.range && query.range->min > 0) refusals.push_back({"range.min"});
  if (query.range && query.range->metric != RangeMetric::kEuclidean) refusals.push_back({"metric"});
  if (query.range && query.range->needs_sight) refusals.push_back({"needs_sight"});
  return refusals;
}

// Farther from the next square than the mover's radius, and on a lattice of quarters.
Point MeshModel::PointOn(Place place, std::mt19937& random) const {
  const auto near = [&](double middle) { return middle + 0.25 * (Pick(random, 3) - 1); };
  return {near(position(place).x), 0, near(position(place).z)};
}

Point MeshModel::PointOffMap(std::mt19937& random) const {
  Point point = PointOn(Pick(random, size()), random);
  (OneIn(random, 2) ? point.x : point.z) = -2.5 - Pick(random, 3);
  return point;
}

// Midway between two distances that the lattice has.
double MeshModel::RadiusOf(double units) const {
  return std::sqrt(std::pow(Model::RadiusOf(units), 2) + 1.0 / 32);
}

CorridorModel::CorridorModel(const MeshSketch& mesh, const std::string& profile,
                             const std::set<std::string>& shut)
    : MeshModel(mesh, profile, shut) {
  plan().ForEach([&](Cell square) {
    const Point corner{1.0 * square.x, 0, 1.0 * square.y};
    const std::vector<Place> around = PlacesAt(corner);
    if (around.size() == 3) corners_.push_back({around[0], corner});
  });
  for (const Spot& from : corners_) {
    std::vector<double>& costs = between_.emplace_back();
    for (const Spot& to : corners_) costs.push_back(CostOfLine(from, to));
  }
}

double CorridorModel::CostOfLine(const Spot& from, const Spot& to) const {
  const std::optional<Walk> walk = Follow({{from.place}}, from.at, to.at, "");
  return walk && std::ranges::count(walk->places, to.place) > 0 ? walk->least : kNoWay;
}

std::optional<double> CorridorModel::ExactCost(const Spot& start, const Spot& end) const {
  const size_t count = corners_.size();  // The start and the end are numbered after the corners.
  return Dijkstra(count + 2, {count}, [&](size_t from, auto visit) {
    if (from > count) return;
    const bool is_start = from == count;
    for (size_t to = 0; to < count; ++to) {
      visit(to, is_start ? CostOfLine(start, corners_[to]) : between_[from][to]);
    }
    visit(count + 1, CostOfLine(is_start ? start : corners_[from], end));
  })[count + 1];
}

}  // namespace jerboa::conformance
