#include "tests/conformance/hindered_trial.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "tests/conformance/describe.h"

namespace jerboa::conformance {

Point PointNear(Trial& trial, const Point& point, double units) {
  const Model& model = trial.model;
  Place place = 0;
  for (int tries = 0; tries < 300; ++tries) {
    place = Pick(trial.random, model.size());
    if (model.Apart(place, point) <= units * model.traits().unit) break;
  }
  return model.PointOn(place, trial.random);
}

HinderedTrial::HinderedTrial(Trial& bare, const std::vector<Point>& own_ends) : bare_(bare) {
  std::mt19937& random = bare.random;
  hindrance_.own_ends = own_ends;
  const int which = Pick(random, 4);
  if (which == 0 || bare.model.traits().continuous) return;
  for (int more = which == 1 ? 0 : 1 + Pick(random, 4); more > 0; --more)
    hindrance_.areas.push_back(DrawArea());
  if (which != 2) {
    const size_t most = std::min<size_t>(bare.model.size() / 4, OneIn(random, 2) ? 8 : 60);
    for (int more = Pick(random, 1 + most); more > 0; --more)
      hindrance_.bodies.push_back(Somewhere());
    for (const Point& end : own_ends) {
      if (OneIn(random, 2)) hindrance_.bodies.push_back(end);
    }
    if (OneIn(random, 4)) hindrance_.bodies.push_back(bare.model.PointOffMap(random));
    hindrance_.body_cost = OneIn(random, 3) ? 4 : 0;
    crowd_ = Crowd::Of(hindrance_.bodies, 0.1, hindrance_.body_cost).value();
  }
  model_ = bare.model.Among(hindrance_);
  trial_.emplace(Specimen{bare.world, *model_, "", bare.profile, false, bare.has}, random,
                 bare.workspace);
}

Point HinderedTrial::Somewhere() {
  if (hindrance_.own_ends.empty() || OneIn(bare_.random, 3)) return PointNear(bare_, {}, kNoWay);
  return PointNear(bare_, PickFrom(bare_.random, hindrance_.own_ends), 8);
}

AvoidedArea HinderedTrial::DrawArea() {
  const double cost = PickFrom(bare_.random, std::array{0.0, 0.0, 0.0, 1.0, 1.5, 5.0});
  const Point a = Somewhere();
  if (OneIn(bare_.random, 2)) return {.center = a, .radius = bare_.AnyRadius(3), .cost = cost};
  if (OneIn(bare_.random, 8)) return {.min = a, .cost = cost};
  const Point b = PointNear(bare_, a, 6);
  return {.min = Point{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
          .max = Point{std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)},
          .cost = cost};
}

std::string HinderedTrial::Describe() const {
  std::string text;
  for (const AvoidedArea& area : hindrance_.areas) {
    absl::StrAppend(&text, "\navoid ",
                    conformance::Describe(area.center.value_or(area.min.value_or(Point{}))), " to ",
                    area.max ? conformance::Describe(*area.max) : absl::StrCat(area.radius), " at ",
                    area.cost);
  }
  if (crowd_) {
    absl::StrAppend(&text, "\nbodies at ", hindrance_.body_cost, ": ",
                    conformance::Describe(hindrance_.bodies));
  }
  return text;
}

}  // namespace jerboa::conformance
