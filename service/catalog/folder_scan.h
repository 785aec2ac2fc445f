#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

// Finding the maps in a folder, and noticing that they changed.

namespace jerboa {

// Differs whenever what `path` leads to has been written, replaced, made or removed. For a folder,
// that covers the files below it.
uint64_t Fingerprint(const std::string& path);
inline constexpr uint64_t kNoFile = 0;

// The same, but of a folder it covers only which names are in it.
uint64_t Stamp(const std::string& path);

// Files and folders, each with the fingerprint that it had when it was read.
using Dependencies = std::map<std::string, uint64_t>;

// The same paths as they are now.
Dependencies Refreshed(Dependencies dependencies);

// The file to load among all those of one name, or an error that lists them.
absl::StatusOr<std::string> ChooseFile(std::vector<std::string> files);

struct FolderContent {
  // By name, the sorted paths of the files and the venue's folder that claim it.
  std::map<std::string, std::vector<std::string>> maps;
  // The folders that hold files of a change, whether under way or left behind.
  std::vector<std::filesystem::path> changing;
  // Every folder that was listed, and the symbolic links in them.
  std::set<std::string> folders_and_links;
  // Not OK if some folder could not be listed, so that a map's absence means nothing.
  absl::Status status;
};

// Not thread-safe.
class FolderScanner {
 public:
  FolderScanner(std::filesystem::path root, int64_t max_file_bytes)
      : root_(std::move(root)), max_file_bytes_(max_file_bytes) {}

  FolderContent Scan();

 private:
  struct JsonVerdict {
    uint64_t fingerprint = 0;
    bool is_map = false;
  };

  void Visit(const std::filesystem::path& folder, const std::string& prefix,
             FolderContent& content);
  bool IsJsonMap(const std::string& path);

  const std::filesystem::path root_;
  const int64_t max_file_bytes_;
  std::vector<std::filesystem::path> ancestors_;  // Resolved, to end a loop of links.
  // From this scan and from the last, so that a .json is read only when it changes.
  std::map<std::string, JsonVerdict> verdicts_;
  std::map<std::string, JsonVerdict> last_verdicts_;
};

}  // namespace jerboa
