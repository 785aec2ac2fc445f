#include "tests/conformance/model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace jerboa::conformance {

double Distance(const Point& a, const Point& b, RangeMetric metric) {
  const auto sides = {std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)};
  if (metric == RangeMetric::kChebyshev) return std::max(sides);
  if (metric == RangeMetric::kManhattan) return std::accumulate(sides.begin(), sides.end(), 0.0);
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) +
                   (a.z - b.z) * (a.z - b.z));
}

double Hindrance::FactorOn(const std::function<Point(const Point&)>& nearest, bool has_body) const {
  const auto factor_of = [](double cost) { return cost == 0 ? kNoWay : cost; };
  double factor = has_body ? factor_of(body_cost) : 1;
  for (const AvoidedArea& area : areas) {
    bool holds = area.center && Distance(nearest(*area.center), *area.center) <= area.radius + 1e-9;
    if (area.min) {
      const Point max = area.max.value_or(*area.min);
      const Point at = nearest(*area.min);
      holds = area.min->x <= at.x && at.x <= max.x && area.min->y <= at.y && at.y <= max.y &&
              area.min->z <= at.z && at.z <= max.z;
    }
    if (holds) factor = std::max(factor, factor_of(area.cost));
  }
  return factor;
}

void Model::AddArc(Place from, Arc arc, bool shut) {
  if (!traits_.knows_reach) {
    places_[from].neighbours.push_back(arc.to);
    places_[arc.to].neighbours.push_back(from);
  }
  if (shut || !IsOpen(from) || !IsOpen(arc.to)) return;
  has_links_ = has_links_ || !arc.link.empty();
  places_[from].arcs.push_back(std::move(arc));
}

std::vector<double> Model::CostsFrom(Place start,
                                     const std::function<double(const Arc&)>& price) const {
  std::vector<double> costs = Dijkstra(2 * size(), {2 * start}, [&](size_t from, auto visit) {
    ForEachMove(from, [&](size_t to, const Arc& arc) { visit(to, price(arc)); });
  });
  for (Place place = 0; place < size(); ++place)
    costs[place] = std::min(costs[2 * place], costs[2 * place + 1]);
  costs.resize(size());
  return costs;
}

std::vector<double> Model::CostsFrom(Place start) const { return CostsFrom(start, &Arc::cost); }

std::vector<double> Model::StepsFrom(Place start) const {
  return CostsFrom(start, [](const Arc&) { return 1; });
}

std::vector<double> Model::CostsTo(const std::vector<Place>& goals) const {
  std::vector<std::vector<std::pair<size_t, double>>> into(2 * size());
  for (size_t from = 0; from < into.size(); ++from)
    ForEachMove(from, [&](size_t to, const Arc& arc) { into[to].emplace_back(from, arc.cost); });
  std::vector<size_t> ends;
  for (const Place goal : goals) ends.insert(ends.end(), {2 * goal, 2 * goal + 1});
  return Dijkstra(into.size(), ends, [&](size_t to, auto visit) {
    for (const auto& [from, cost] : into[to]) visit(from, cost);
  });
}

std::vector<double> Model::HopesFrom(Place start) const {
  return Dijkstra(size(), {start}, [&](Place from, auto visit) {
    for (const Place neighbour : places_[from].neighbours) visit(neighbour, 0);
  });
}

std::vector<Place> Model::PlacesAt(const Point& point) const {
  std::vector<Place> places;
  for (Place place = 0; place < size(); ++place) {
    if (IsOpen(place) && Apart(place, point) <= traits_.blur) places.push_back(place);
  }
  return places;
}

bool Model::IsInRange(Place place, const Point& goal, const GoalRange& range) const {
  const double distance = Apart(place, goal, range.metric);
  return distance >= range.min - 1e-6 && distance <= range.max + 1e-6;
}

std::optional<Walk> Model::Follow(const Walk& walk, const Point& /*from*/, const Point& to,
                                  const std::string& link) const {
  Walk next{.least = kNoWay};
  for (const Place from : walk.places) {
    for (const Arc& arc : ArcsFrom(from)) {
      if (arc.link != link || Distance(position(arc.to), to) > traits_.blur) continue;
      next.places = {arc.to};
      next.least = std::min(next.least, walk.least + arc.cost);
      next.most = std::max(next.most, walk.most + arc.cost);
    }
  }
  if (next.places.empty()) return std::nullopt;
  return next;
}

Rewalk FollowAll(const Model& model, std::vector<Place> starts, const std::vector<Point>& points,
                 const std::vector<LinkUse>& links) {
  if (starts.empty()) return {.failed_segment = 0};
  Walk walk{std::move(starts)};
  for (size_t i = 0; i + 1 < points.size(); ++i) {
    std::optional<Walk> next = model.Follow(walk, points[i], points[i + 1], LinkOn(links, i));
    if (!next) return {walk, i};
    walk = *std::move(next);
  }
  return {walk};
}

std::string LinkOn(const std::vector<LinkUse>& links, size_t segment) {
  const auto use = std::ranges::find(links, segment, &LinkUse::segment);
  return use != links.end() ? use->id : "";
}

}  // namespace jerboa::conformance
