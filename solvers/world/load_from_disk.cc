#include "solvers/world/load_from_disk.h"

#include <xxhash.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/checkpoint.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "maps/formats/folder_settings.h"
#include "maps/formats/formats.h"
#include "maps/warp.h"

namespace jerboa {
namespace {

// Serves a reader's requests from disk, and hashes all that it hands over.
class DiskReader {
 public:
  DiskReader(std::string file, const LoadOptions& options)
      : file_(std::move(file)), options_(options) {}

  absl::StatusOr<std::string> Settings() {
    if (options_.settings) return *options_.settings;
    const std::string path = MapStem(file_).append(kSettingsSuffix);
    options_.on_dependency(path);
    absl::StatusOr<std::string> text = ReadFile(path, options_.limits.max_file_bytes);
    std::error_code ignored;
    if (absl::IsNotFound(text.status()) && !std::filesystem::is_symlink(path, ignored)) text = "";
    return text;
  }

  absl::StatusOr<std::string> Read(const std::string& wanted) {
    JERBOA_ASSIGN_OR_RETURN(const std::string path, Admit(wanted));
    std::optional<std::string_view> content = path == file_ ? options_.content : std::nullopt;
    if (const auto given = options_.references.find(path);
        path != file_ && given != options_.references.end()) {
      content = given->second;
    }
    if (!content) return Hashed(ReadFile(path, options_.limits.max_file_bytes));
    if (std::ssize(*content) > options_.limits.max_file_bytes) {
      return absl::ResourceExhaustedError(absl::StrCat(path, ": the content is past the limit of ",
                                                       options_.limits.max_file_bytes, " bytes"));
    }
    Checkpoint(content->size());
    return Hashed(std::string(*content));
  }

  absl::StatusOr<std::vector<std::string>> List(const std::string& wanted) {
    JERBOA_ASSIGN_OR_RETURN(const std::string path, Admit(wanted));
    return ListFiles(path);
  }

  absl::StatusOr<std::string> Hashed(absl::StatusOr<std::string> text) {
    if (text.ok()) hash_ = XXH3_64bits_withSeed(text->data(), text->size(), hash_);
    options_.on_read();
    return text;
  }

  std::string Version() const { return absl::StrFormat("%016x", hash_); }

 private:
  // The path to open for a reference. As in Tiled, ".." is taken by its spelling.
  absl::StatusOr<std::string> Admit(const std::string& wanted) const {
    if (wanted.find('\0') != std::string::npos) {
      return absl::InvalidArgumentError(file_ + ": a reference holds a zero byte");
    }
    std::string path = wanted;
    if (path != file_) {
      path = std::filesystem::path(wanted).lexically_normal();
      if (!options_.confine_to.empty() && !IsInside(path)) {
        return absl::InvalidArgumentError(
            absl::StrCat(wanted,
                         ": this reference leads out of the maps folder; to allow it, name its "
                         "folder with --assets"));
      }
    }
    options_.on_dependency(path);
    return path;
  }

  // A map that is a link to elsewhere may have its references linked to the same place.
  bool IsInside(const std::string& path) const {
    namespace fs = std::filesystem;
    const auto holds = [&](const std::string& folder) { return ResolvesWithin(path, folder); };
    if (holds(options_.confine_to) || std::ranges::any_of(options_.assets, holds)) return true;
    std::error_code error;
    const fs::path spelt = fs::absolute(path, error).lexically_normal();
    const fs::path folder = fs::absolute(options_.confine_to, error).lexically_normal() / "";
    if (options_.content || !spelt.native().starts_with(folder.native())) return false;
    const fs::path real = fs::canonical(file_, error);
    return !error &&
           ResolvesWithin(path, fs::is_directory(real, error) ? real : real.parent_path());
  }

  const std::string file_;
  const LoadOptions& options_;
  uint64_t hash_ = 0;
};

}  // namespace

absl::StatusOr<LoadedWorld> LoadFromDisk(const std::string& path, const LoadOptions& options,
                                         WorldReader read) {
  std::string file = path;
  if (MapExtension(path).empty()) {
    file = MapStem(path);
    std::error_code error;
    const auto facts = std::filesystem::status(file, error);
    if (error) return FileError(file, error.value());
    if (!std::filesystem::is_directory(facts)) {
      return absl::InvalidArgumentError(
          absl::StrCat(file, ": not a map: its name must end in ", MapExtensionList()));
    }
  }
  DiskReader reader(file, options);
  MapSource source{.file = file, .limits = options.limits, .progress = options.progress};
  source.read = [&reader](const std::string& wanted) { return reader.Read(wanted); };
  source.list = [&reader](const std::string& wanted) { return reader.List(wanted); };
  JERBOA_ASSIGN_OR_RETURN(
      FolderSettings inherited,
      FolderSettings::Of(file, options.confine_to, options.limits, options.on_dependency));
  JERBOA_ASSIGN_OR_RETURN(source.settings, reader.Settings());
  inherited.Apply(source);
  JERBOA_ASSIGN_OR_RETURN(source.settings, reader.Hashed(std::move(source.settings)));
  absl::StatusOr<std::shared_ptr<const World>> world = read(source);
  if (world.ok() && (*world)->info().exits->names_itself)
    reader.Hashed(std::filesystem::path(MapStem(file)).filename()).IgnoreError();
  if (world.ok()) return LoadedWorld{*std::move(world), reader.Version()};
  // Readers are given the settings as text, and cannot name their file.
  return inherited.Attribute(world.status(),
                             options.settings ? "settings" : MapStem(file).append(kSettingsSuffix));
}

}  // namespace jerboa
