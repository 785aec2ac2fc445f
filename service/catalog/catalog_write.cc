#include <algorithm>
#include <ranges>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "maps/formats/folder_settings.h"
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

// Removes, unless told to keep them, the files and folders that a change has made.
class Leavings {
 public:
  ~Leavings() {
    std::error_code in_use;
    for (const auto& path : std::views::reverse(paths_)) std::filesystem::remove(path, in_use);
  }

  // Call before making `path`, and the folders above it.
  void Expect(const std::filesystem::path& path) {
    std::error_code ignored;
    if (path.empty() || exists(symlink_status(path, ignored))) return;
    Expect(path.parent_path());
    paths_.push_back(path);
  }
  void Keep() { paths_.clear(); }

 private:
  std::vector<std::filesystem::path> paths_;
};

std::string PathOfReference(const std::filesystem::path& map_file, const std::string& reference) {
  return (map_file.parent_path() / reference).lexically_normal();
}

// Whether an upload may write `path` as a tileset or a template.
absl::Status CheckReference(const std::filesystem::path& root, const std::filesystem::path& path,
                            std::string_view content, int64_t most_bytes) {
  const Format& format = FormatOf(path.native());
  const bool is_map = !format.extension.empty() &&
                      (format.is_map == nullptr || format.is_map(content) ||
                       format.is_map(ReadFile(path, most_bytes).value_or(std::string(content))));
  const std::string name = path.lexically_relative(root.lexically_normal());
  if (is_map || absl::EndsWithIgnoreCase(name, std::string(kSettingsSuffix)) ||
      !PlaceOfMap(root, name).ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.native(),
                     " cannot be written: it is a map, settings, or outside the maps folder. "
                     "Copy it to the server, into a folder that --assets names"));
  }
  return absl::OkStatus();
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

absl::StatusOr<std::vector<std::string>> FolderCatalog::FilesReplacedBy(
    const std::filesystem::path& file, const std::string& name) {
  std::vector<std::string> files = FilesOf(name);
  std::error_code ignored;
  if (exists(file, ignored) && std::ranges::count(files, file.filename().native()) == 0) {
    return absl::FailedPreconditionError(file.native() + " is in the way, and is not a map");
  }
  return files;
}

absl::StatusOr<PutResult> FolderCatalog::Put(const MapUpload& upload) {
  JERBOA_ASSIGN_OR_RETURN(const std::filesystem::path place, PlaceOfMap(root_, upload.name));
  JERBOA_ASSIGN_OR_RETURN(
      const std::filesystem::path file,
      FileForMap(place, place.parent_path() == root_, upload.extension, upload.content));
  if (place.filename() == kFolderStem && HasFolderSettings(place.parent_path())) {
    return absl::InvalidArgumentError(
        "a map named _folder would take the folder's settings for its own; name it otherwise");
  }
  const int64_t most_bytes = options_.limits.max_file_bytes;
  const std::string settings_file = std::string(place).append(kSettingsSuffix);
  // If settings that are kept change from here on, the map is loaded again.
  Candidate candidate{.map = {.name = std::string(upload.name)},
                      .dependencies = {{settings_file, Fingerprint(settings_file)}}};
  absl::StatusOr<std::string> settings =
      upload.settings ? std::string(*upload.settings) : ReadFile(settings_file, most_bytes);
  if (absl::IsNotFound(settings.status())) settings = "";
  JERBOA_RETURN_IF_ERROR(settings.status());

  PutResult result{.removed_settings =
                       upload.settings && settings->empty() && Stamp(settings_file) != kNoFile};
  LoadOptions options{.settings = *settings, .content = upload.content};
  std::map<std::string, std::string_view> kept;
  for (const auto& [reference, content] : upload.references) {
    Checkpoint();
    const std::string path = PathOfReference(file, reference);
    (Stamp(path) == kNoFile || upload.replace_references ? options.references : kept)[path] =
        content;
  }

  const absl::Cleanup free_old = [this] { FreeOldVersions(); };
  const absl::Status loaded = Load(file, options, candidate);
  // What is missing is a file that the content refers to, not the map.
  if (absl::IsNotFound(loaded)) return absl::InvalidArgumentError(loaded.message());
  JERBOA_RETURN_IF_ERROR(loaded);
  // Only what the load admitted is read.
  const auto is_unused = [&](const auto& each) {
    if (each.first == file || !candidate.dependencies.contains(each.first)) return true;
    const absl::StatusOr<std::string> there = ReadFile(each.first, most_bytes);
    return there.ok() && *there == each.second;
  };
  std::erase_if(options.references, is_unused);
  std::erase_if(kept, is_unused);
  for (const auto& [path, content] : kept) {
    result.kept_references.push_back(
        std::filesystem::path(path).lexically_relative(file.parent_path().lexically_normal()));
  }
  for (const auto& [path, content] : options.references) {
    JERBOA_RETURN_IF_ERROR(CheckReference(root_, path, content, most_bytes));
  }
  JERBOA_RETURN_IF_ERROR(AskSupervisors());
  // From here on it holds locks, and is not to be stopped.
  JERBOA_RETURN_IF_ERROR(
      Unsupervised([&] { return WriteUpload(file, options, !upload.settings, candidate); }));
  result.version = candidate.map.version;
  result.warnings = Pin()->WarningsOf(candidate.map);
  return result;
}

// Writes the files that stood in for those on disk, and serves the map.
absl::Status FolderCatalog::WriteUpload(const std::filesystem::path& file,
                                        const LoadOptions& upload, bool keep_settings,
                                        Candidate& candidate) {
  std::unique_lock lock(change_mutex_);
  JERBOA_RETURN_IF_ERROR(CheckRoom(candidate.map));
  lock.unlock();
  if (!upload.references.empty()) {
    JERBOA_RETURN_IF_ERROR(FilesReplacedBy(file, candidate.map.name).status());
  }
  Leavings leavings;
  for (const auto& [path, content] : upload.references) {
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    leavings.Expect(path);
    JERBOA_RETURN_IF_ERROR(MakeFolders(folder));
    JERBOA_ASSIGN_OR_RETURN(const auto change, FolderChange::Begin(folder, /*wait=*/true));
    JERBOA_RETURN_IF_ERROR(change->Write(std::filesystem::path(path).filename(), content));
    candidate.dependencies[path] = Fingerprint(path);
  }

  leavings.Expect(file.parent_path());
  JERBOA_RETURN_IF_ERROR(MakeFolders(file.parent_path()));
  JERBOA_ASSIGN_OR_RETURN(const auto change,
                          FolderChange::Begin(file.parent_path(), /*wait=*/true));
  JERBOA_ASSIGN_OR_RETURN(const auto old_files, FilesReplacedBy(file, candidate.map.name));
  const std::string settings = upload.settings.value_or("");
  JERBOA_RETURN_IF_ERROR(change->Stage(
      file.filename(), upload.content.value_or(""),
      keep_settings ? std::nullopt : std::optional<std::string_view>(settings), old_files));

  lock.lock();
  JERBOA_RETURN_IF_ERROR(CheckRoom(candidate.map));
  leavings.Keep();
  JERBOA_RETURN_IF_ERROR(change->Commit());
  candidate.dependencies[file] = Fingerprint(file);
  const std::string settings_file = MapStem(file.native()).append(kSettingsSuffix);
  if (!keep_settings) candidate.dependencies[settings_file] = Fingerprint(settings_file);
  candidate.settings_bytes[settings_file] = settings.size();
  Entry& entry = EntryOf(candidate.map.name);
  EndLoad(entry);
  entry.tried = {{file}, candidate.dependencies};
  Serve(candidate);
  return absl::OkStatus();
}

absl::Status FolderCatalog::Delete(std::string_view name_view) {
  const std::string name(name_view);
  JERBOA_ASSIGN_OR_RETURN(const std::filesystem::path place, PlaceOfMap(root_, name));
  auto no_such_map = absl::NotFoundError(absl::StrCat("no map named \"", name, "\""));
  const auto change = FolderChange::Begin(place.parent_path(), /*wait=*/true);
  if (!change.ok()) return absl::IsNotFound(change.status()) ? no_such_map : change.status();
  std::vector<std::string> files = Unsupervised([&] { return FilesOf(name); });
  if (files.empty()) return no_such_map;
  files.push_back(std::string(place.filename()).append(kSettingsSuffix));

  const std::lock_guard lock(change_mutex_);
  JERBOA_RETURN_IF_ERROR((*change)->Remove(files));
  Drop(name);
  return absl::OkStatus();
}

}  // namespace jerboa
