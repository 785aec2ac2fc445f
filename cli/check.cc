// `maps check`: reads maps as a server would, and says what it found.

#include <filesystem>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "jerboa/v1/admin_service.pb.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_scan.h"
#include "service/convert/json.h"
#include "service/picture/map_picture.h"
#include "solvers/world/route/atlas.h"

namespace jerboa {
namespace {

struct CheckFlags {
  std::vector<std::string> paths;
  LocalMap how;
  bool strict = false;
  bool json = false;
  std::string png;
};

struct MapToCheck {
  std::string name;
  std::vector<std::string> files;
  std::string folder;  // That a server would be given; empty for a map that is named alone.
};

absl::StatusOr<std::vector<MapToCheck>> MapsToCheck(const CheckFlags& flags) {
  std::vector<MapToCheck> maps;
  for (const std::string& path : flags.paths) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path, ignored) || IsVenueFolder(path)) {
      maps.push_back({std::filesystem::path(MapStem(path)).filename(), {path}});
      continue;
    }
    const FolderContent content = FolderScanner(path, flags.how.limits.max_file_bytes).Scan();
    JERBOA_RETURN_IF_ERROR(content.status);
    if (content.maps.empty()) return absl::NotFoundError(path + ": no maps in this folder");
    for (const auto& [name, files] : content.maps) maps.push_back({name, files, path});
  }
  return maps;
}

absl::StatusOr<LoadedWorld> LoadToCheck(const MapToCheck& map, LocalMap how) {
  JERBOA_ASSIGN_OR_RETURN(how.file, ChooseFile(map.files));
  how.confine_to = map.folder;
  return how.LoadQuietly();
}

// The reader's, and those of warps to maps that are not beside it.
std::vector<std::string> WarningsOf(const MapToCheck& map, const World& world) {
  std::vector<std::string> warnings = world.info().report.warnings;
  const std::filesystem::path folder =
      map.folder.empty() ? std::filesystem::path(MapStem(map.files[0])).parent_path()
                         : std::filesystem::path(map.folder);
  const auto is_there = [&](const std::string& name) {
    return std::ranges::any_of(Formats(), [&](const Format& format) {
      std::error_code ignored;
      return format.extension.empty()
                 ? IsVenueFolder(folder / name)
                 : std::filesystem::exists((folder / name).concat(format.extension), ignored);
    });
  };
  for (std::string& warning : WarnOfLostWarps(map.name, world, is_there))
    warnings.push_back(std::move(warning));
  return warnings;
}

void DescribeChecked(const LoadedWorld& map, v1::MapInfo& row) {
  const WorldInfo& info = map.world->info();
  row.set_map_version(map.version);
  row.set_bytes(map.world->Bytes());
  row.set_kind(static_cast<v1::MapKind>(info.kind));
  row.set_width(info.width);
  row.set_height(info.height);
  row.mutable_profiles()->Assign(info.profiles.begin(), info.profiles.end());
}

void PrintChecked(const v1::MapInfo& row, const LoadedWorld& map) {
  const WorldInfo& info = map.world->info();
  std::cout << row.name() << ": ok, " << NameOf(info.kind) << ", version " << map.version << ", "
            << FormatBytes(map.world->Bytes()) << "\n";
  for (const std::string& note : info.report.notes) std::cout << "  " << note << "\n";
  if (!info.profiles.empty()) {
    std::cout << "  profiles: " << absl::StrJoin(info.profiles, ", ") << "\n";
  }
  for (const auto& warning : row.warnings()) std::cout << "  warning: " << warning << "\n";
}

absl::Status RunCheck(const CheckFlags& flags) {
  JERBOA_ASSIGN_OR_RETURN(const std::vector<MapToCheck> maps, MapsToCheck(flags));
  if (!flags.png.empty() && maps.size() != 1) {
    return absl::InvalidArgumentError("--png draws one map, and there are several");
  }
  v1::ListMapsResponse rows;
  size_t failed = 0;
  for (const MapToCheck& map : maps) {
    v1::MapInfo& row = *rows.add_maps();
    row.set_name(map.name);
    const absl::StatusOr<LoadedWorld> loaded = LoadToCheck(map, flags.how);
    if (!loaded.ok()) {
      ++failed;
      row.set_last_error(std::string(loaded.status().message()));
      std::cerr << map.name << ": error: " << row.last_error() << "\n";
      continue;
    }
    const WorldInfo& info = loaded->world->info();
    DescribeChecked(*loaded, row);
    for (std::string& warning : WarningsOf(map, *loaded->world))
      row.add_warnings(std::move(warning));
    if (flags.strict && !row.warnings().empty()) ++failed;
    if (!flags.json) PrintChecked(row, *loaded);
    if (!flags.png.empty()) {
      JERBOA_ASSIGN_OR_RETURN(
          const MapView view,
          loaded->world->View({.regions = true, .exits = info.kind == MapKind::kGrid}));
      JERBOA_RETURN_IF_ERROR(MapPicture(view).canvas().WritePng(flags.png));
    }
  }
  if (flags.json) std::cout << ToJson(rows, /*with_defaults=*/true) << "\n";
  if (failed == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(failed, " of ", maps.size(), " failed"));
}

void DefineCheck(Command& command) {
  auto& flags = command.Make<CheckFlags>();
  command.Add("paths", flags.paths, "Maps, or folders of them").Label("PATH").Required();
  flags.how.AddLoadFlags(command);
  command
      .Add("--assets", flags.how.assets,
           "As for `serve`: maps in a folder may refer to this one too. Repeatable")
      .Label("DIR");
  command.Add("--strict", flags.strict, "Fail on warnings too");
  command.Add("--json", flags.json, "Print the results in the form of ListMaps' reply");
  command.Add("--png", flags.png, "Draw the map, each connected piece in its own colour")
      .Label("FILE");
  command.OnRun([&flags] { return RunCheck(flags); });
}

const Subcommand kCheck("maps check", "Load maps with no server, and report what was read",
                        DefineCheck);

}  // namespace
}  // namespace jerboa
