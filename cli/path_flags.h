#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/query_flags.h"

namespace jerboa {

// FindPath's options, for one path or many.
struct PathOptionFlags {
  std::string solver;
  std::string heuristic;
  std::string shape;
  std::vector<std::string> other_goals;
  std::vector<std::string> has;
  double snap_radius = 0;
  bool allow_partial = false;
  uint64_t max_expansions = 0;
  double max_cost = 0;
  double clip_cost = 0;
  RangeFlags range;

  void AddFlags(Command& command);
  absl::Status Fill(v1::FindPathRequest& request) const;
};

}  // namespace jerboa
