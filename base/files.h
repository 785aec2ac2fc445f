#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace jerboa {

// The error for a system call on `path` that set errno to `number`.
absl::Status FileError(const std::string& path, int number);

// A whole regular file. One larger than `max_bytes` is refused unread.
absl::StatusOr<std::string> ReadFile(const std::string& path, int64_t max_bytes);

// The sorted paths of the files below `folder`, relative to it, less the names that begin with a
// dot. Symbolic links are followed.
absl::StatusOr<std::vector<std::string>> ListFiles(const std::string& folder);

// Whether `path` is `folder` or lies below it, once all symbolic links in both are followed.
bool ResolvesWithin(const std::string& path, const std::string& folder);

// A fresh folder below the system's temporary one, removed with its content on destruction.
class ScratchFolder {
 public:
  static absl::StatusOr<ScratchFolder> Make();

  ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }  // Absolute.

 private:
  explicit ScratchFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

}  // namespace jerboa
