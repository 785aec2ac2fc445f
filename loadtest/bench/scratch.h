#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace jerboa {

// A fresh folder below the system's temporary one, removed with its content on destruction.
class ScratchFolder {
 public:
  static absl::StatusOr<std::unique_ptr<ScratchFolder>> Make();

  explicit ScratchFolder(std::filesystem::path path) : path_(std::move(path)) {}
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// A whole file, or an error that names it: NOT_FOUND if it does not exist.
absl::StatusOr<std::string> ReadBenchFile(const std::string& path);

absl::Status WriteBenchFile(const std::string& path, const std::string& content);

}  // namespace jerboa
