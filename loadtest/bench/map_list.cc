#include "loadtest/bench/map_list.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/bench/generated.h"
#include "loadtest/bench/scratch.h"
#include "maps/formats/folder_settings.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_scan.h"

namespace jerboa {
namespace {

namespace fs = std::filesystem;

// The scenario in `folder` for the map at `relative` below it, or "".
std::string ScenarioFor(const fs::path& relative, const fs::path& folder) {
  for (const fs::path& name : {fs::path(relative) += ".scen",  //
                               fs::path(relative).replace_extension(".scen")}) {
    if (std::error_code error; fs::exists(folder / name, error)) return folder / name;
  }
  return "";
}

absl::StatusOr<std::vector<ListedMap>> FindMaps(const BenchOptions& options) {
  const std::string& maps = options.maps;
  const bool drawn = options.selection.random > 0;
  std::error_code error;
  const bool many = fs::is_directory(maps, error) && !IsVenueFolder(maps);
  std::vector<ListedMap> found;
  if (error) {
    const std::optional<MapSource> generated = GenerateBenchMap(maps);
    if (!generated) return FileError(maps, error.value());
    if (drawn) found.push_back({maps, *generated});
    return found;
  }
  const fs::path home = many ? fs::path(maps) : fs::path(MapStem(maps)).parent_path();
  const fs::path folder = options.scenarios.empty() ? home : fs::path(options.scenarios);
  const bool named = !options.scenarios.empty() && !fs::is_directory(folder, error);
  const auto add = [&](const std::string& name, const std::string& file) {
    const fs::path relative = name + file.substr(file.size() - MapExtension(file).size());
    const std::string scenario = drawn   ? ""
                                 : named ? folder.string()
                                         : ScenarioFor(relative, folder);
    if (!drawn && (scenario.empty() || FormatOf(file).kind != MapKind::kGrid)) return;
    found.push_back({name, {.file = file, .read = ReadBenchFile, .list = ListFiles}, scenario});
  };
  if (!many) {
    if (MapExtension(maps).empty() && !IsVenueFolder(maps)) {
      return absl::InvalidArgumentError(
          absl::StrCat(maps, ": not a map: its name must end in ", MapExtensionList()));
    }
    add(fs::path(MapStem(maps)).filename(), MapExtension(maps).empty() ? MapStem(maps) : maps);
  } else if (named) {
    return absl::InvalidArgumentError(absl::StrCat(maps, " is a folder of maps, so ",
                                                   options.scenarios, " must be one of scenarios"));
  } else {
    const FolderContent content = FolderScanner(maps, MapLimits().max_file_bytes).Scan();
    JERBOA_RETURN_IF_ERROR(content.status);
    if (content.maps.empty()) return absl::NotFoundError(maps + ": no maps in this folder");
    for (const auto& [name, files] : content.maps) {
      const absl::StatusOr<std::string> served = ChooseFile(files);
      for (const std::string& file : served.ok() ? std::vector{*served} : files) add(name, file);
    }
  }
  return found;
}

}  // namespace

absl::StatusOr<std::vector<ListedMap>> ListMaps(const BenchOptions& options) {
  for (const std::string& name : options.variants) JERBOA_RETURN_IF_ERROR(CheckVariantName(name));
  JERBOA_ASSIGN_OR_RETURN(std::vector<ListedMap> found, FindMaps(options));
  if (found.empty()) {
    return absl::NotFoundError(options.maps +
                               ": no scenario found; that of the grid NAME.map is NAME.map.scen or "
                               "NAME.scen. Use --random N to draw queries on any map");
  }
  std::vector<ListedMap> listed;
  for (ListedMap& map : found) {
    const auto own = ReadBenchFile(MapStem(map.source.file).append(kSettingsSuffix));
    if (!own.ok() && !absl::IsNotFound(own.status())) return own.status();
    map.source.settings = options.settings.value_or(own.value_or(""));
    JERBOA_ASSIGN_OR_RETURN(FolderSettings inherited, FolderSettings::Of(map.source.file, "", {}));
    inherited.Apply(map.source);
    if (options.variants.empty()) listed.push_back(map);
    for (const std::string& variant : options.variants) {
      listed.push_back({absl::StrCat(map.name, "+", variant), map.source, map.scenario, variant});
    }
  }
  return listed;
}

}  // namespace jerboa
