#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "base/files.h"

namespace jerboa {

// A whole file, or an error that names it: NOT_FOUND if it does not exist.
absl::StatusOr<std::string> ReadBenchFile(const std::string& path);

absl::Status WriteBenchFile(const std::string& path, const std::string& content);

}  // namespace jerboa
