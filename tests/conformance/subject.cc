#include "tests/conformance/subject.h"

namespace jerboa::conformance {
namespace {

std::vector<Subject>& Enrolled() {
  static std::vector<Subject> subjects;
  return subjects;
}

}  // namespace

Enrolment::Enrolment(const std::vector<Subject>& subjects) {
  Enrolled().insert(Enrolled().end(), subjects.begin(), subjects.end());
}

const std::vector<Subject>& AllSubjects() { return Enrolled(); }

std::shared_ptr<const World> Shutting(const World& world, const std::set<std::string>& features) {
  std::vector<Patch> patches;
  patches.reserve(features.size());
  for (const std::string& feature : features) {
    patches.push_back({.id = feature, .feature = feature});
  }
  return world.Change({}, patches).value();
}

}  // namespace jerboa::conformance
