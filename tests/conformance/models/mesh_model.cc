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
                     const std::set<std::string>& shut, bool indexed)
    : Model({.unit = 0.5, .blur = 0.01, .continuous = true}),
      mesh_(mesh),
      indexed_(indexed),
      plan_{{0, 0},
            {static_cast<int32_t>(mesh.rows[0].size()) - 1,
             static_cast<int32_t>(mesh.rows.size()) - 1}} {
  plan_.ForEach([&](Cell square) {
    const char symbol = mesh.rows[square.y][square.x];
    const double rate = symbol == '#' ? kNoWay : mesh.profiles.at(profile).at(symbol);
    const bool is_shut = std::ranges::any_of(mesh.doors, [&](const auto& door) {
      return shut.contains(door.first) && door.second.Contains(square);
    });
    AddPlace(MiddleOf(square), rate != kNoWay && !is_shut);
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
  if (lowest_rate_ == highest_rate_) JoinBends();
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
  if (query.solver != Solver::kAuto && query.solver != Solver::kAStar &&
      query.solver != Solver::kAnyAngle && query.solver != Solver::kIndex) {
    refusals.push_back({"solver"});
  }
  if (query.solver == Solver::kIndex && !indexed_) {
    refusals.push_back({.word = "index", .code = absl::StatusCode::kFailedPrecondition});
  }
  if (query.heuristic != Heuristic::kAuto && query.heuristic != Heuristic::kEuclidean) {
    refusals.push_back({"heuristic"});
  }
  if (query.shape == Shape::kCells) refusals.push_back({"cells"});
  if (query.range && query.range->needs_sight) refusals.push_back({"needs_sight"});
  // These are answered, but at points that a model of squares cannot say.
  if (query.range && (query.range->min > 0 || query.range->metric != RangeMetric::kEuclidean))
    refusals.push_back({.word = "range", .certain = false, .is_beyond_model = true});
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

void MeshModel::JoinBends() {
  plan_.ForEach([&](Cell square) {
    const Point corner{1.0 * square.x, 0, 1.0 * square.y};
    const std::vector<Place> around = PlacesAt(corner);
    if (around.size() == 3) bends_.push_back({around[0], corner});
  });
  const size_t corners = bends_.size();
  for (const MeshSketch::Link& link : mesh_.links) {
    for (const Cell end : {link.from, link.to}) {
      if (IsOpen(PlaceOf(end))) bends_.push_back({PlaceOf(end), MiddleOf(end)});
    }
  }
  for (size_t a = 0; a < bends_.size(); ++a) {
    std::vector<double>& costs = between_.emplace_back();
    for (size_t b = 0; b < bends_.size(); ++b) {
      costs.push_back(b < a && b < corners ? between_[b][a] : CostOfLine(bends_[a], bends_[b]));
      for (const Arc& arc : ArcsFrom(bends_[a].place)) {
        if (std::min(a, b) >= corners && !arc.link.empty() && arc.to == bends_[b].place)
          costs[b] = std::min(costs[b], arc.cost);
      }
    }
  }
}

double MeshModel::CostOfLine(const Spot& from, const Spot& to) const {
  const std::optional<Walk> walk = Follow({{from.place}}, from.at, to.at, "");
  return walk && std::ranges::count(walk->places, to.place) > 0 ? walk->least : kNoWay;
}

std::optional<double> MeshModel::ExactCost(const Spot& start, const Spot& end,
                                           Solver solver) const {
  if (lowest_rate_ != highest_rate_ || (solver == Solver::kAStar && mesh_.has_loops))
    return std::nullopt;
  const size_t count = bends_.size();  // The start and the end are numbered after the corners.
  return Dijkstra(count + 2, {count}, [&](size_t from, auto visit) {
    if (from > count) return;
    const bool is_start = from == count;
    for (size_t to = 0; to < count; ++to) {
      visit(to, is_start ? CostOfLine(start, bends_[to]) : between_[from][to]);
    }
    visit(count + 1, CostOfLine(is_start ? start : bends_[from], end));
  })[count + 1];
}

}  // namespace jerboa::conformance
