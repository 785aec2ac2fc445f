#include "loadtest/bench/scratch.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "maps/map_source.h"
#include "solvers/load/map_files.h"

namespace jerboa {

absl::StatusOr<std::unique_ptr<ScratchFolder>> ScratchFolder::Make() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "jerboa-bench-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    return absl::ErrnoToStatus(error ? error.value() : errno, "cannot make a folder in TMPDIR");
  }
  return std::make_unique<ScratchFolder>(std::filesystem::absolute(name));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

absl::StatusOr<std::string> ReadBenchFile(const std::string& path) {
  return ReadFile(path, MapLimits().max_file_bytes);
}

absl::Status WriteBenchFile(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  if (file << content << std::flush) return absl::OkStatus();
  return FileError(path, errno != 0 ? errno : EIO);
}

}  // namespace jerboa
