#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// The steps of a change, in the map's own folder: take an flock on .jerboa-lock; write and sync
// .jerboa-new-map, .jerboa-new-settings and .jerboa-new-journal, which lists the new file and those
// to remove; rename the last to .jerboa-journal, which commits; move the new files into place,
// remove the old, and remove the journal and the lock. Tilesets are written before, one by one.

namespace jerboa {

// The sole right, among all threads, processes and machines, to change the maps in one folder (not
// those in its subfolders).
//
// A map and its settings are two files, and two renames are not atomic. So both are staged under
// dot names, and the change is committed by renaming a journal into place. From then on whoever
// holds the lock finishes it; before then, whoever holds the lock throws it away.
class FolderChange {
 public:
  // Begins the name of each file that a change makes for itself. None outlasts it.
  static constexpr std::string_view kFilePrefix = ".jerboa-";

  // Takes the lock, and finishes a change that was left behind. Without `wait`, gives null if
  // another holds the lock.
  static absl::StatusOr<std::unique_ptr<FolderChange>> Begin(const std::filesystem::path& folder,
                                                             bool wait);

  // The map whose journal lies in `folder`, by the last part of its name; empty if there is none.
  static std::string JournaledMap(const std::filesystem::path& folder);

  FolderChange(const FolderChange&) = delete;
  FolderChange& operator=(const FolderChange&) = delete;
  ~FolderChange();

  // Writes a map to be called `file`, durably, and changes nothing that is served. Committing it
  // will remove `old_files`, and the settings if `settings` is empty; without, they are left alone.
  // All are names in the folder.
  absl::Status Stage(const std::string& file, std::string_view content,
                     std::optional<std::string_view> settings,
                     const std::vector<std::string>& old_files);
  absl::Status Commit();

  // Makes or replaces one file that is no map, durably and by a rename.
  absl::Status Write(const std::string& file, std::string_view content);

  // Removes files and venues' folders in the order given, durably. It needs no space on the disk.
  absl::Status Remove(const std::vector<std::string>& files);

 private:
  FolderChange(std::filesystem::path folder, int lock) : folder_(std::move(folder)), lock_(lock) {}

  std::filesystem::path Own(std::string_view role) const;
  absl::Status FinishJournal();
  void DropStaged();

  const std::filesystem::path folder_;
  const int lock_;
};

// Where a map's name leads below `root`, less any extension. Refuses a name that the catalog would
// not give to a map, such as one that leaves the folder.
absl::StatusOr<std::filesystem::path> PlaceOfMap(const std::filesystem::path& root,
                                                 std::string_view name);

// Makes `folder` and its parents, durably.
absl::Status MakeFolders(const std::filesystem::path& folder);

}  // namespace jerboa
