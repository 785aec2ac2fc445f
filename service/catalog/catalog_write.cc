#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_catalog.h"
#include "service/catalog/folder_change.h"

namespace jerboa {
namespace {

// The file that a map is to be stored as, if a scan would then find it under the same name.
absl::StatusOr<std::filesystem::path> FileForMap(const std::filesystem::path& place, bool in_root,
                                                 std::string_view extension,
                                                 std::string_view content) {
  if (extension.starts_with('.')) extension.remove_prefix(1);
  const std::string suffix = "." + absl::AsciiStrToLower(std::string(extension.substr(0, 32)));
  if (MapExtension(suffix) != suffix) {
    return absl::InvalidArgumentError(absl::StrCat("extension \"", absl::CEscape(suffix.substr(1)),
                                                   "\" is not one of ", MapExtensionList()));
  }
  const std::string file = place.filename().native() + suffix;
  if (MapExtension(file) != suffix || (!in_root && IsVenueFolder(place.parent_path(), file))) {
    return absl::InvalidArgumentError(
        absl::StrCat("a file called ", file, " would be taken for something else; rename the map"));
  }
  if (const Format& format = FormatOf(file); format.is_map != nullptr && !format.is_map(content)) {
    return absl::InvalidArgumentError(
        absl::StrCat("a ", suffix, " must be ", std::string(format.must_be)));
  }
  return place.parent_path() / file;
}

}  // namespace

// By their names in their own folder. A .navmesh comes last, so that removing them in this order
// never uncovers the .obj beneath it.
std::vector<std::string> FolderCatalog::FilesOf(const std::string& name) {
  const std::lock_guard lock(change_mutex_);
  std::vector<std::string> files = scanner_.Scan().maps[name];
  for (std::string& file : files) file = std::filesystem::path(file).filename();
  std::ranges::stable_partition(
      files, [](const std::string& file) { return FormatOf(file).baked_from.empty(); });
  return files;
}

absl::StatusOr<std::string> FolderCatalog::Put(std::string_view name, std::string_view extension,
                                               std::string_view content,
                                               std::string_view settings) {
  JERBOA_ASSIGN_OR_RETURN(const std::filesystem::path place, PlaceOfMap(root_, name));
  const std::filesystem::path folder = place.parent_path();
  JERBOA_ASSIGN_OR_RETURN(const std::filesystem::path file,
                          FileForMap(place, folder == root_, extension, content));
  const absl::Cleanup free_old = [this] { FreeOldVersions(); };
  Candidate candidate =
      Load(std::string(name), file, {.settings = std::string(settings), .content = content}, Job());
  // What is missing is a file that the content refers to, not the map.
  if (absl::IsNotFound(candidate.status)) {
    return absl::InvalidArgumentError(candidate.status.message());
  }
  JERBOA_RETURN_IF_ERROR(candidate.status);

  JERBOA_RETURN_IF_ERROR(MakeFolders(folder));
  JERBOA_ASSIGN_OR_RETURN(const auto change, FolderChange::Begin(folder, /*wait=*/true));
  const std::vector<std::string> old_files = FilesOf(candidate.map.name);
  std::error_code ignored;
  if (exists(file, ignored) && std::ranges::count(old_files, file.filename().native()) == 0) {
    return absl::FailedPreconditionError(file.native() + " is in the way, and is not a map");
  }
  JERBOA_RETURN_IF_ERROR(change->Stage(file.filename(), content, settings, old_files));

  const std::lock_guard lock(change_mutex_);
  JERBOA_RETURN_IF_ERROR(CheckRoom(candidate.map));
  JERBOA_RETURN_IF_ERROR(change->Commit());
  for (const std::string& written : {file.native(), std::string(place).append(kSettingsSuffix)}) {
    candidate.dependencies[written] = Fingerprint(written);
  }
  candidate.settings_bytes = settings.size();
  Entry& entry = EntryOf(candidate.map.name);
  EndLoad(entry);
  entry.tried = {{file}, candidate.dependencies};
  Serve(candidate);
  return candidate.map.version;
}

absl::Status FolderCatalog::Delete(std::string_view name_view) {
  const std::string name(name_view);
  JERBOA_ASSIGN_OR_RETURN(const std::filesystem::path place, PlaceOfMap(root_, name));
  auto no_such_map = absl::NotFoundError(absl::StrCat("no map named \"", name, "\""));
  const auto change = FolderChange::Begin(place.parent_path(), /*wait=*/true);
  if (!change.ok()) return absl::IsNotFound(change.status()) ? no_such_map : change.status();
  std::vector<std::string> files = FilesOf(name);
  if (files.empty()) return no_such_map;
  files.push_back(std::string(place.filename()).append(kSettingsSuffix));

  const std::lock_guard lock(change_mutex_);
  JERBOA_RETURN_IF_ERROR((*change)->Remove(files));
  Drop(name);
  return absl::OkStatus();
}

}  // namespace jerboa
