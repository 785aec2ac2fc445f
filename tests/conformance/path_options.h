#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/conformance/trial.h"

// FindPath's options, and queries that combine them at random. The limits are not among them, as a
// telling limit depends on the answer without it.

namespace jerboa::conformance {

struct Option {
  std::string name;
  std::function<void(PathQuery&, Trial&)> set;
};

// Options that exclude one another. One query in `one_in` has one of them.
struct OptionGroup {
  int one_in = 1;
  std::vector<Option> options;
};

const std::vector<OptionGroup>& PathOptions();

struct DrawnQuery {
  PathQuery query;
  std::vector<std::string> options;  // Their names, in the order of PathOptions.
};

DrawnQuery DrawQuery(Trial& trial);

// One that the model has no reason to refuse.
DrawnQuery DrawAcceptedQuery(Trial& trial);

// Whether the model takes the option on its own.
bool IsAccepted(const Option& option, Trial& trial);

}  // namespace jerboa::conformance
