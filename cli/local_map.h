#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/command.h"
#include "solvers/load/load_world.h"

namespace jerboa {

// A map that a subcommand reads from disk, and the flags that say how.
struct LocalMap {
  std::string file;
  std::string settings_file;
  MapLimits limits;
  std::string confine_to;  // As in LoadOptions.
  std::vector<std::string> assets;

  // Adds the positional MAP_FILE, and the flags below.
  void AddFlags(Command& command);
  // Adds --settings and --max-cells.
  void AddLoadFlags(Command& command);

  // Prints the reader's warnings to standard error.
  absl::StatusOr<LoadedWorld> Load() const;
  absl::StatusOr<LoadedWorld> LoadQuietly() const;
};

// A file that the user named. It may be a pipe.
absl::StatusOr<std::string> ReadArgumentFile(const std::string& file);
// The same, but no file gives no text.
absl::StatusOr<std::string> ReadIfNamed(const std::string& file);

// Such as "1.5 MB".
std::string FormatBytes(uint64_t bytes);

}  // namespace jerboa
