#include "maps/formats/folder_settings.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "maps/formats/formats.h"

namespace jerboa {
namespace {

// What Json::ParseSettings begins a complaint with.
constexpr absl::string_view kSettingsComplaint = "settings: ";

// From the map's own upwards. They go by their spelling, as a map's name does.
std::vector<std::filesystem::path> FoldersAbove(const std::string& map_file,
                                                const std::string& top) {
  std::error_code ignored;
  const auto normal = [&](const std::string& path) {
    return (std::filesystem::absolute(path, ignored) / "").lexically_normal().parent_path();
  };
  const std::filesystem::path last = top.empty() ? "/" : normal(top);
  std::vector<std::filesystem::path> folders = {normal(map_file).parent_path()};
  while (folders.back() != last && folders.back().has_relative_path())
    folders.push_back(folders.back().parent_path());
  return folders;
}

}  // namespace

bool HasFolderSettings(const std::string& folder) {
  std::error_code error;
  const std::filesystem::path path(folder);
  if (!exists(symlink_status(path / kFolderSettingsFile, error))) return false;
  return std::ranges::none_of(Formats(), [&](const Format& format) {
    const std::filesystem::path map = path / std::string(kFolderStem).append(format.extension);
    return format.extension.empty() ? IsVenueFolder(map) : exists(map, error);
  });
}

absl::StatusOr<FolderSettings> FolderSettings::Of(
    const std::string& map_file, const std::string& top, const MapLimits& limits,
    const std::function<void(const std::string&)>& on_dependency) {
  static constexpr std::array kKinds = {"grid", "navmesh", "graph", "venue"};
  const Format& format = FormatOf(map_file);
  FolderSettings settings;
  settings.kind_ = kKinds[static_cast<size_t>(format.kind) - 1];
  for (const std::filesystem::path& folder : FoldersAbove(map_file, top)) {
    const std::string file = folder / kFolderSettingsFile;
    on_dependency(file);
    if (!HasFolderSettings(folder)) continue;
    JERBOA_ASSIGN_OR_RETURN(const std::string text, ReadFile(file, limits.max_file_bytes));
    const Json root = Json::ParseSettings(text);
    root.AllowOnly({kKinds[0], kKinds[1], kKinds[2], kKinds[3]});
    const Json layer = root[settings.kind_];
    const bool is_empty = layer.Members().empty();
    if (const absl::Status status = root.status(); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(file, ": ", absl::StripPrefix(status.message(), kSettingsComplaint)));
    }
    if (is_empty) continue;
    // A folder may hold grids of several formats.
    const std::string given =
        layer.Text(format.extension == ".map" || format.extension == ".jgrid" ? "tiled" : "");
    settings.defaults_ = Json::Overlay(given, settings.defaults_);
    settings.layers_.emplace_back(file, layer);
  }
  return settings;
}

void FolderSettings::Apply(MapSource& source) {
  if (layers_.empty()) return;
  own_ = source.settings;
  const Json own = Json::ParseSettings(own_);
  if (!own.status().ok() || !own.is_object()) return;
  source.settings_are_defaults = absl::StripAsciiWhitespace(own_).empty();
  source.settings = Json::Overlay(defaults_, own_);
}

absl::Status FolderSettings::Attribute(const absl::Status& error,
                                       const std::string& own_file) const {
  absl::string_view rest = error.message();
  if (!absl::ConsumePrefix(&rest, kSettingsComplaint)) return error;
  const std::string complaint(rest);
  std::string where = own_file + ": ";
  size_t most = Json::ParseSettings(own_).Blame(complaint);
  for (const auto& [file, layer] : layers_) {
    const size_t blame = layer.Blame(complaint);
    if (blame <= most) continue;
    most = blame;
    where = absl::StrCat(file, ": ", kind_, complaint.starts_with("unknown key") ? ": " : ".");
  }
  return {error.code(), where + complaint};
}

}  // namespace jerboa
