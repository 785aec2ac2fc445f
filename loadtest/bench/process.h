#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace jerboa {

struct ProcessUsage {
  double milliseconds = 0;
  int64_t peak_bytes = 0;
};

// Runs `command` in `folder`, with its output in the file `log` there, and waits for it and for all
// that it starts. `watch` is told the seconds gone by, many times a second; an error from it kills
// them and is returned. An exit code other than 0 is an error too.
absl::StatusOr<ProcessUsage> RunProcess(const std::vector<std::string>& command,
                                        const std::string& folder, const std::string& log,
                                        const std::function<absl::Status(double seconds)>& watch);

}  // namespace jerboa
