#include "loadtest/bench/workload.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "loadtest/bench/scratch.h"
#include "maps/formats/formats.h"
#include "maps/formats/table.h"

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

std::vector<ScenarioQuery> SelectQueries(std::vector<ScenarioQuery> queries,
                                         const QuerySelection& selection) {
  std::erase_if(queries, [&](const ScenarioQuery& query) {
    return query.length < selection.min_length || query.length > selection.max_length;
  });
  if (selection.limit == 0 || selection.limit >= std::ssize(queries)) return queries;
  std::vector<ScenarioQuery> spread;
  spread.reserve(selection.limit);
  for (int64_t i = 0; i < selection.limit; ++i) {
    spread.push_back(queries[(2 * i + 1) * std::ssize(queries) / (2 * selection.limit)]);
  }
  return spread;
}

}  // namespace

absl::StatusOr<std::vector<WorkloadFiles>> FindWorkloads(const std::string& maps,
                                                         const std::string& scenarios) {
  std::error_code error;
  const bool many = fs::is_directory(maps, error);
  if (error) return FileError(maps, error.value());
  const fs::path home = many ? fs::path(maps) : fs::path(maps).parent_path();
  const fs::path folder = scenarios.empty() ? home : fs::path(scenarios);
  std::vector<WorkloadFiles> found;
  const auto add = [&](fs::path relative, const std::string& scenario) {
    const std::string map = home / relative;
    if (!scenario.empty()) found.push_back({relative.replace_extension(), map, scenario});
  };
  const bool named = !scenarios.empty() && !fs::is_directory(folder, error);
  if (!many) {
    const fs::path file = fs::path(maps).filename();
    add(file, named ? scenarios : ScenarioFor(file, folder));
  } else if (named) {
    return absl::InvalidArgumentError(
        absl::StrCat(maps, " is a folder of maps, so ", scenarios, " must be one of scenarios"));
  } else {
    for (fs::recursive_directory_iterator entry(home, error), end; !error && entry != end;
         entry.increment(error)) {
      const fs::path relative = entry->path().lexically_relative(home);
      if (relative.filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (FormatOf(relative.native()).kind == MapKind::kGrid) {
        add(relative, ScenarioFor(relative, folder));
      }
    }
    if (error) return FileError(maps, error.value());
  }
  if (found.empty()) {
    return absl::NotFoundError(
        absl::StrCat(maps, ": no scenario found; that of NAME.map is NAME.map.scen or NAME.scen"));
  }
  std::ranges::sort(found, {}, &WorkloadFiles::map);
  return found;
}

absl::StatusOr<Workload> ReadWorkload(const WorkloadFiles& files, const QuerySelection& selection) {
  Workload workload = {.source = {.file = files.map, .read = ReadBenchFile}};
  const auto settings = ReadBenchFile(MapStem(files.map).append(kSettingsSuffix));
  if (!settings.ok() && !absl::IsNotFound(settings.status())) return settings.status();
  workload.source.settings = settings.value_or("");
  JERBOA_ASSIGN_OR_RETURN(workload.grid, ReadMap<GridData>(workload.source));
  JERBOA_ASSIGN_OR_RETURN(const std::string text, ReadBenchFile(files.scenario));
  JERBOA_ASSIGN_OR_RETURN(Scenario scenario, ParseScenario(text, files.scenario));
  if (scenario.width != workload.grid.width || scenario.height != workload.grid.height) {
    return absl::InvalidArgumentError(absl::StrCat(
        files.scenario, " is for a ", scenario.width, "x", scenario.height, " map, and ", files.map,
        " is ", workload.grid.width, "x", workload.grid.height));
  }
  workload.queries = SelectQueries(std::move(scenario.queries), selection);
  return workload;
}

}  // namespace jerboa
