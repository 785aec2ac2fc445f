#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/conformance/describe.h"
#include "tests/conformance/trial.h"

namespace jerboa::conformance {

// TEST_P(Conformance, ...) runs on every subject.
class Conformance : public testing::TestWithParam<Subject> {
 protected:
  // Calls `check` so many times for each specimen of the subject, until the test fails. The seed
  // and the map are then printed; the check prints its query.
  void Repeat(int times, const std::function<void(Trial&)>& check);

  // Whether the subject offers the call. If not, checks that it refuses `sample` by that name.
  template <class Result, class Query>
  bool Offers(const std::string& name,
              absl::StatusOr<Result> (World::*call)(const Query&, Workspace&) const,
              const Query& sample = {}) {
    return Offers(
        name, [&](Trial& trial) { return (trial.world.*call)(sample, trial.workspace).status(); });
  }
  template <class Result, class Query>
  bool Offers(const std::string& name,
              absl::Status (World::*call)(const Query&, Workspace&, Result&) const,
              const Query& sample = {}) {
    return Offers(name, [&](Trial& trial) {
      Result result;
      return (trial.world.*call)(sample, trial.workspace, result);
    });
  }
  bool OffersFindPath() { return Offers("FindPath", &World::FindPath); }

  // Notes that a case was met, for ExpectMet.
  void Count(const std::string& name, bool met = true) { counts_[name] += met ? 1 : 0; }

  // Fails unless the draws met each of these cases, so that no check passes for want of them.
  void ExpectMet(const std::vector<std::string>& names, int at_least = 3);

 private:
  bool Offers(const std::string& name, const std::function<absl::Status(Trial&)>& ask);

  std::map<std::string, int> counts_;
  Workspace workspace_;  // One for all maps, as a worker has.
};

}  // namespace jerboa::conformance
