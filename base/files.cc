#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"

namespace jerboa {

absl::Status FileError(const std::string& path, int number) {
  const std::string message = absl::StrCat(path, ": ", std::generic_category().message(number));
  switch (number) {
    case ENOENT:
    case ENOTDIR:
      return absl::NotFoundError(message);
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return absl::ResourceExhaustedError(message);
    case EACCES:
    case EPERM:
    case EROFS:
    case EEXIST:
    case EISDIR:
      return absl::FailedPreconditionError(message);
    case ENAMETOOLONG:
    case ELOOP:
      return absl::InvalidArgumentError(message);
    default:
      return absl::UnavailableError(message);
  }
}

absl::StatusOr<std::string> ReadFile(const std::string& path, int64_t max_bytes) {
  // Opening a named pipe would otherwise wait for a writer.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return FileError(path, errno);
  const absl::Cleanup closer = [file] { close(file); };
  struct stat facts{};
  if (fstat(file, &facts) != 0) return FileError(path, errno);
  if (!S_ISREG(facts.st_mode)) return absl::InvalidArgumentError(path + ": not a regular file");
  if (facts.st_size > max_bytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat(path, ": its ", facts.st_size, " bytes are past the limit of ", max_bytes));
  }
  Checkpoint(facts.st_size);
  std::string content(facts.st_size, '\0');
  size_t filled = 0;
  while (filled < content.size()) {
    const ssize_t got = read(file, content.data() + filled, content.size() - filled);
    if (got < 0 && errno != EINTR) return FileError(path, errno);
    if (got == 0) break;
    if (got > 0) filled += got;
  }
  content.resize(filled);
  return content;
}

absl::StatusOr<std::vector<std::string>> ListFiles(const std::string& folder) {
  namespace fs = std::filesystem;
  constexpr int kMaxDepth = 4;  // Also ends a loop of links.
  std::vector<std::string> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink,
                                         error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (hidden || entry.depth() == kMaxDepth) entry.disable_recursion_pending();
    std::error_code dangling;
    if (!hidden && entry->is_regular_file(dangling)) {
      files.push_back(entry->path().lexically_relative(folder));
    }
  }
  if (error) return FileError(folder, error.value());
  std::ranges::sort(files);
  return files;
}

bool ResolvesWithin(const std::string& path, const std::string& folder) {
  const auto resolve = [](const std::string& name) {
    std::error_code error;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name, error), error) / "";
  };
  const std::string prefix = resolve(folder);
  return !prefix.empty() && resolve(path).native().starts_with(prefix);
}

absl::StatusOr<ScratchFolder> ScratchFolder::Make() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "jerboa-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    return FileError("a new folder in TMPDIR", error ? error.value() : errno);
  }
  return ScratchFolder(std::filesystem::absolute(name));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace jerboa
