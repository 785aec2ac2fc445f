#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "solvers/world.h"
#include "tests/conformance/model.h"

namespace jerboa::conformance {

// A world, and the model of it for one mover.
struct Specimen {
  const World& world;
  const Model& model;
  std::string text;  // The map and its patches, for a failure to print.
  std::string profile;
  bool accessible = false;  // The mover of a venue.
  std::vector<std::string> has;
};

using Examine = std::function<void(const Specimen&)>;

// A family of seeded random maps. Every check in queries/ runs on every subject.
struct Subject {
  std::string name;
  // The World's calls that it answers, such as "FindPath". It must refuse the others.
  std::set<std::string> calls;
  uint32_t seeds = 0;
  // Makes one map, and shows it for each mover and in each state that is to be examined.
  std::function<void(std::mt19937&, const Examine&)> draw;
  bool only_those = false;  // Whether the other calls are left alone, and need not be refused.
};

// Adds subjects to the suite. Define one at namespace scope.
struct Enrolment {
  explicit Enrolment(const std::vector<Subject>& subjects);
};

const std::vector<Subject>& AllSubjects();

// An instance of `world` in which these features are shut.
std::shared_ptr<const World> Shutting(const World& world, const std::set<std::string>& features);

inline void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.name; }

}  // namespace jerboa::conformance
