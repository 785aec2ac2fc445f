#pragma once

#include <map>
#include <random>
#include <vector>

#include "tests/conformance/dice.h"
#include "tests/conformance/subject.h"

namespace jerboa::conformance {

// One check's visit to one specimen: it draws points, asks the world, and remembers what the model
// has worked out.
class Trial : public Specimen {
 public:
  Trial(const Specimen& specimen, std::mt19937& dice, Workspace& scratch);

  // On an open place, if there is any.
  Point OpenPoint();

  // Mostly on an open place, but also on a blocked one or off the map.
  Point AnyPoint();

  // As AnyPoint, but the open places are few, so that one Dijkstra serves many queries.
  Point AnyStart();

  // From a half to `most` of the model's units.
  double AnyRadius(int most);

  const std::vector<double>& CostsFrom(Place start);

  // Finite for the places that the map cannot rule out with no search.
  const std::vector<double>& HopesFrom(Place start);

  // An error fails the test.
  Path FindPath(const PathQuery& query);

  std::mt19937& random;
  Workspace& workspace;

 private:
  Place OpenPlace();

  std::vector<Place> open_;
  std::vector<Place> homes_;
  std::map<Place, std::vector<double>> costs_;
  std::map<Place, std::vector<double>> hopes_;
};

}  // namespace jerboa::conformance
