#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tests/conformance/trial.h"

namespace jerboa::conformance {

// Some areas, a crowd, both or neither, drawn for one query; and the trial as that query finds it.
class HinderedTrial {
 public:
  // `own_ends` are the query's starts and goals, near which most is drawn. Its `crowd` is valid for
  // as long as this lives.
  template <class Query>
  HinderedTrial(Trial& bare, const std::vector<Point>& own_ends, Query& query)
      : HinderedTrial(bare, own_ends) {
    query.avoid = hindrance_.areas;
    query.crowd = crowd_ ? &*crowd_ : nullptr;
  }

  Trial& trial() { return trial_ ? *trial_ : bare_; }
  bool hinders() const { return trial_.has_value(); }
  std::string Describe() const;

 private:
  HinderedTrial(Trial& bare, const std::vector<Point>& own_ends);

  Point Somewhere();
  AvoidedArea DrawArea();

  Trial& bare_;
  Hindrance hindrance_;
  std::optional<Crowd> crowd_;
  std::unique_ptr<Model> model_;
  std::optional<Trial> trial_;
};

// A point of a place that is no more than so many of the model's units from `point`, if it finds
// one.
Point PointNear(Trial& trial, const Point& point, double units);

}  // namespace jerboa::conformance
