#include "cli/local_map.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/status_macros.h"

namespace jerboa {

void LocalMap::AddFlags(Command& command) {
  command.Add("map_file", file, "A map of any kind, or a venue's folder").Label("PATH").Required();
  AddLoadFlags(command);
}

void LocalMap::AddLoadFlags(Command& command) {
  command.Add("--settings", settings_file, "Use these instead of NAME.settings.json").Label("FILE");
  command.Add("--max-cells", limits.max_cells, "Refuse a larger map").Range(1, 4e9);
  command.Add("--max-file-bytes", limits.max_file_bytes, "Refuse a larger file").Range(1, 1e12);
}

absl::StatusOr<LoadedWorld> LocalMap::LoadQuietly() const {
  LoadOptions options{.limits = limits, .confine_to = confine_to, .assets = assets};
  if (!settings_file.empty()) {
    JERBOA_ASSIGN_OR_RETURN(options.settings, ReadArgumentFile(settings_file));
  }
  return LoadWorld(file, options);
}

absl::StatusOr<LoadedWorld> LocalMap::Load() const {
  JERBOA_ASSIGN_OR_RETURN(LoadedWorld map, LoadQuietly());
  for (const std::string& warning : map.world->info().report.warnings) {
    std::cerr << "warning: " << warning << "\n";
  }
  return map;
}

absl::StatusOr<std::string> ReadArgumentFile(const std::string& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) return FileError(file, EISDIR);
  const std::ifstream in(file, std::ios::binary);
  if (!in) return FileError(file, errno);
  std::ostringstream content;
  content << in.rdbuf();
  return std::move(content).str();
}

absl::StatusOr<std::string> ReadIfNamed(const std::string& file) {
  return file.empty() ? std::string() : ReadArgumentFile(file);
}

std::string FormatBytes(uint64_t bytes) {
  if (bytes < (1 << 20)) return absl::StrFormat("%.1f KB", bytes / 1024.0);
  return absl::StrFormat("%.1f MB", bytes / 1024.0 / 1024.0);
}

}  // namespace jerboa
