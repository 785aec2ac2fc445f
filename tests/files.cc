#include "tests/files.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace jerboa {

namespace fs = std::filesystem;

fs::path TestData() {
  const char* folder = std::getenv("JERBOA_TEST_DATA");
  return fs::absolute(folder != nullptr ? folder : "../shared/data");
}

std::string ReadWhole(const fs::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return content.str();
}

void WriteWhole(const fs::path& file, const std::string& content) {
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
}

MapSource DiskSource(const fs::path& file, std::string settings) {
  MapSource source{.file = file, .settings = std::move(settings)};
  source.read = [](const std::string& path) -> absl::StatusOr<std::string> {
    if (!fs::is_regular_file(path)) return absl::NotFoundError(path + ": no such file");
    return ReadWhole(path);
  };
  source.list = [](const std::string& folder) -> absl::StatusOr<std::vector<std::string>> {
    if (!fs::is_directory(folder)) return absl::NotFoundError(folder + ": no such folder");
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) names.push_back(entry.path().lexically_relative(folder));
    }
    std::ranges::sort(names);
    return names;
  };
  return source;
}

MapSource MemorySource(const std::string& file, std::map<std::string, std::string> files,
                       std::string settings) {
  MapSource source{.file = file, .settings = std::move(settings)};
  source.list = [files](const std::string& folder) -> absl::StatusOr<std::vector<std::string>> {
    std::vector<std::string> names;
    for (const auto& [path, content] : files) {
      if (path.starts_with(folder + "/")) names.push_back(path.substr(folder.size() + 1));
    }
    if (names.empty()) return absl::NotFoundError(folder + ": no such folder");
    return names;
  };
  source.read = [files = std::move(files)](const std::string& path) -> absl::StatusOr<std::string> {
    const auto found = files.find(fs::path(path).lexically_normal());
    if (found == files.end()) return absl::NotFoundError(path + ": no such file");
    return found->second;
  };
  return source;
}

}  // namespace jerboa
