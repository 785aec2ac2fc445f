#include "loadtest/bench/scratch.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "base/files.h"
#include "maps/map_source.h"

namespace jerboa {

absl::StatusOr<std::string> ReadBenchFile(const std::string& path) {
  return ReadFile(path, MapLimits().max_file_bytes);
}

absl::Status WriteBenchFile(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  if (file << content << std::flush) return absl::OkStatus();
  return FileError(path, errno != 0 ? errno : EIO);
}

}  // namespace jerboa
