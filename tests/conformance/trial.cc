#include "tests/conformance/trial.h"

#include <gtest/gtest.h>

#include "tests/conformance/describe.h"

namespace jerboa::conformance {

Trial::Trial(const Specimen& specimen, std::mt19937& dice, Workspace& scratch)
    : Specimen(specimen), random(dice), workspace(scratch) {
  for (Place place = 0; place < model.size(); ++place) {
    if (model.IsOpen(place)) open_.push_back(place);
  }
  homes_ = {OpenPlace(), OpenPlace(), OpenPlace()};
}

Place Trial::OpenPlace() { return open_.empty() ? 0 : PickFrom(random, open_); }

Point Trial::OpenPoint() { return model.PointOn(OpenPlace(), random); }

Point Trial::AnyPoint() {
  if (OneIn(random, 12)) return model.PointOffMap(random);
  return OneIn(random, 2) ? OpenPoint() : model.PointOn(Pick(random, model.size()), random);
}

Point Trial::AnyStart() {
  if (OneIn(random, 25)) return model.PointOffMap(random);
  const Place any = Pick(random, model.size());
  return model.PointOn(!model.IsOpen(any) && OneIn(random, 3) ? any : PickFrom(random, homes_),
                       random);
}

double Trial::AnyRadius(int most) {
  return model.RadiusOf(0.5 + 0.5 * Pick(random, 2 * static_cast<size_t>(most)));
}

const std::vector<double>& Trial::CostsFrom(Place start) {
  if (!costs_.contains(start)) costs_[start] = model.CostsFrom(start);
  return costs_[start];
}

const std::vector<double>& Trial::HopesFrom(Place start) {
  if (model.traits().knows_reach) return CostsFrom(start);
  if (!hopes_.contains(start)) hopes_[start] = model.HopesFrom(start);
  return hopes_[start];
}

Path Trial::FindPath(const PathQuery& query) {
  Path path;
  const absl::Status status = world.FindPath(query, workspace, path);
  EXPECT_TRUE(status.ok()) << status << Describe(query);
  return path;
}

}  // namespace jerboa::conformance
