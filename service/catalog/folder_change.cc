#include "service/catalog/folder_change.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "maps/formats/formats.h"

namespace jerboa {
namespace {

namespace fs = std::filesystem;

// A journal is this line, the new map's file, and then each file to remove, one to a line.
constexpr char kJournalHeading[] = "jerboa journal 1";
constexpr int64_t kMaxJournalBytes = 1 << 16;
constexpr size_t kMaxNameBytes = 1024;
constexpr size_t kMaxNamePartBytes = 200;  // Leaves room for an extension in a file's name.

bool IsPlainName(const std::string& name) {
  return !name.empty() && !name.starts_with('.') && std::ranges::none_of(name, [](char c) {
    return c == '/' || c == '\\' || absl::ascii_iscntrl(c);
  });
}

// The new map's file and then those to remove; NOT_FOUND if there is no journal.
absl::StatusOr<std::vector<std::string>> ReadJournal(const fs::path& path) {
  JERBOA_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kMaxJournalBytes));
  std::vector<std::string> lines = absl::StrSplit(text, '\n', absl::SkipEmpty());
  if (lines.size() < 2 || lines[0] != kJournalHeading || !std::ranges::all_of(lines, IsPlainName)) {
    return absl::FailedPreconditionError(path.native() + ": not a journal that this version reads");
  }
  lines.erase(lines.begin());
  return lines;
}

// Opens `path`, appends `content`, and waits until all of it is on the disk.
absl::Status WriteThrough(const fs::path& path, int flags, std::string_view content) {
  const int file = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (file < 0) return FileError(path, errno);
  const absl::Cleanup closer = [file] { close(file); };
  while (!content.empty()) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return FileError(path, errno);
    if (written > 0) content.remove_prefix(written);
  }
  return fsync(file) == 0 ? absl::OkStatus() : FileError(path, errno);
}

absl::Status WriteNew(const fs::path& path, std::string_view content) {
  return WriteThrough(path, O_WRONLY | O_CREAT | O_EXCL, content);
}

absl::Status SyncFolder(const fs::path& folder) {
  return WriteThrough(folder, O_RDONLY | O_DIRECTORY, "");
}

// What is not there has been moved already, or was never staged.
absl::Status MoveIfThere(const fs::path& from, const fs::path& to) {
  if (rename(from.c_str(), to.c_str()) == 0 || errno == ENOENT) return absl::OkStatus();
  return FileError(to, errno);
}

}  // namespace

absl::StatusOr<std::unique_ptr<FolderChange>> FolderChange::Begin(const fs::path& folder,
                                                                  bool wait) {
  const fs::path path = folder / std::string(kFilePrefix).append("lock");
  while (true) {
    const int lock = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (lock < 0) return FileError(folder, errno);
    absl::Cleanup closer = [lock] { close(lock); };
    if (flock(lock, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
      if (errno == EINTR) continue;
      if (errno == EWOULDBLOCK) return nullptr;
      return FileError(path, errno);
    }
    // Its last holder removed the file, so the lock counts only if this is still the one in place.
    struct stat held{};
    struct stat current{};
    if (fstat(lock, &held) != 0 || stat(path.c_str(), &current) != 0) continue;
    if (held.st_ino != current.st_ino) continue;
    std::move(closer).Cancel();
    std::unique_ptr<FolderChange> change(new FolderChange(folder, lock));
    JERBOA_RETURN_IF_ERROR(change->FinishJournal());
    change->DropStaged();
    return change;
  }
}

std::string FolderChange::JournaledMap(const fs::path& folder) {
  const auto files = ReadJournal(folder / std::string(kFilePrefix).append("journal"));
  return files.ok() ? MapStem(files->front()) : "";
}

FolderChange::~FolderChange() {
  if (access(Own("journal").c_str(), F_OK) != 0 && errno == ENOENT) DropStaged();
  unlink(Own("lock").c_str());
  close(lock_);
}

fs::path FolderChange::Own(std::string_view role) const {
  return folder_ / std::string(kFilePrefix).append(role);
}

void FolderChange::DropStaged() {
  std::error_code ignored;
  for (const char* role : {"new-map", "new-settings", "new-journal", "old"}) {
    fs::remove_all(Own(role), ignored);
  }
}

absl::Status FolderChange::Stage(const std::string& file, std::string_view content,
                                 std::optional<std::string_view> settings,
                                 const std::vector<std::string>& old_files) {
  const std::string settings_file = MapStem(file).append(kSettingsSuffix);
  for (const std::string& name : {file, settings_file}) {
    std::error_code ignored;
    if (fs::is_directory(folder_ / name, ignored)) return FileError(folder_ / name, EISDIR);
  }
  std::vector<std::string> lines = {kJournalHeading, file};
  std::ranges::remove_copy(old_files, std::back_inserter(lines), file);
  JERBOA_RETURN_IF_ERROR(WriteNew(Own("new-map"), content));
  if (settings && settings->empty()) {
    lines.push_back(settings_file);
  } else if (settings) {
    JERBOA_RETURN_IF_ERROR(WriteNew(Own("new-settings"), *settings));
  }
  JERBOA_RETURN_IF_ERROR(WriteNew(Own("new-journal"), absl::StrJoin(lines, "\n") + "\n"));
  return SyncFolder(folder_);
}

absl::Status FolderChange::Commit() {
  if (rename(Own("new-journal").c_str(), Own("journal").c_str()) != 0) {
    return FileError(Own("journal"), errno);
  }
  return FinishJournal();
}

absl::Status FolderChange::Write(const std::string& file, std::string_view content) {
  JERBOA_RETURN_IF_ERROR(WriteNew(Own("new-map"), content));
  JERBOA_RETURN_IF_ERROR(MoveIfThere(Own("new-map"), folder_ / file));
  return SyncFolder(folder_);
}

// Each step may have been taken before, by a process that was killed.
absl::Status FolderChange::FinishJournal() {
  const auto files = ReadJournal(Own("journal"));
  if (!files.ok()) return absl::IsNotFound(files.status()) ? absl::OkStatus() : files.status();
  JERBOA_RETURN_IF_ERROR(SyncFolder(folder_));
  const std::string& file = files->front();
  JERBOA_RETURN_IF_ERROR(MoveIfThere(Own("new-map"), folder_ / file));
  JERBOA_RETURN_IF_ERROR(
      MoveIfThere(Own("new-settings"), folder_ / MapStem(file).append(kSettingsSuffix)));
  JERBOA_RETURN_IF_ERROR(Remove({files->begin() + 1, files->end()}));
  if (unlink(Own("journal").c_str()) != 0) return FileError(Own("journal"), errno);
  // A journal that came back after a power cut would commit the next change's staged files.
  return SyncFolder(folder_);
}

absl::Status FolderChange::Remove(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    const fs::path path = folder_ / file;
    std::error_code error;
    if (fs::is_directory(fs::symlink_status(path, error))) {
      // A venue goes all at once, and its files when the change ends.
      fs::remove_all(Own("old"), error);
      JERBOA_RETURN_IF_ERROR(MoveIfThere(path, Own("old")));
    } else if (unlink(path.c_str()) != 0 && errno != ENOENT) {
      return FileError(path, errno);
    }
  }
  return SyncFolder(folder_);
}

absl::StatusOr<fs::path> PlaceOfMap(const fs::path& root, std::string_view name) {
  const auto refuse = [shown = std::string(name.substr(0, kMaxNameBytes))](const std::string& why) {
    return absl::InvalidArgumentError(
        absl::StrCat("map name \"", absl::Utf8SafeCEscape(shown), "\" ", why));
  };
  if (name.size() > kMaxNameBytes) return refuse(absl::StrCat("is over ", kMaxNameBytes, " bytes"));
  fs::path place = root;
  const std::vector<std::string> parts = absl::StrSplit(std::string(name), '/');
  for (const std::string& part : parts) {
    if (!IsPlainName(part)) {
      return refuse(
          "must be a path below the maps folder: no part of it may be empty, begin with a dot, or "
          "hold a backslash or a control character");
    }
    if (part.size() > kMaxNamePartBytes) {
      return refuse(absl::StrCat("has a part of over ", kMaxNamePartBytes, " bytes"));
    }
    if (place != root && IsVenueFolder(place, part)) return refuse("lies inside a venue's folder");
    place /= part;
  }
  if (!ResolvesWithin(place.parent_path(), root)) {
    return refuse("leads out of the maps folder, through a symbolic link");
  }
  return place;
}

absl::Status MakeFolders(const fs::path& folder) {
  std::error_code ignored;
  if (fs::is_directory(folder, ignored)) return absl::OkStatus();
  if (folder.empty()) return FileError(folder, ENOENT);
  JERBOA_RETURN_IF_ERROR(MakeFolders(folder.parent_path()));
  if (mkdir(folder.c_str(), 0777) != 0) {
    const int number = errno;
    if (!fs::is_directory(folder, ignored)) return FileError(folder, number);
  }
  return SyncFolder(folder.parent_path());
}

}  // namespace jerboa
