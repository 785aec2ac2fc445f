// `maps import`: turns a game server's own files into maps and settings.

#include "maps/formats/import/import.h"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "cli/progress_bar.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_scan.h"

namespace jerboa {
namespace {

struct ImportFlags {
  std::string game;
  std::string folder;
  std::string output;
  MapLimits limits;
};

// A server would go on serving such a file, and with the settings that are written here.
absl::Status RefuseNamesakes(const Import& import, const ImportFlags& flags) {
  FolderContent content = FolderScanner(flags.output, flags.limits.max_file_bytes).Scan();
  for (const ImportedMap& map : import.maps) {
    for (const std::string& file : content.maps[map.name]) {
      if (MapExtension(file) != map.extension)
        return absl::AlreadyExistsError(
            file + " has the name of a map that would be imported; move it away first");
    }
  }
  return absl::OkStatus();
}

// All are written under dot names before any is renamed, so a full disk changes nothing, and a
// server that watches the folder sees no half of a file. Gives how many maps changed.
absl::StatusOr<size_t> WriteImport(const Import& import, const ImportFlags& flags) {
  namespace fs = std::filesystem;
  const fs::path folder = flags.output;
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return FileError(folder, error.value());
  std::vector<std::pair<fs::path, fs::path>> staged;
  const absl::Cleanup drop_staged = [&] {
    for (const auto& [from, to] : staged) std::remove(from.c_str());
  };
  const auto stage = [&](const std::string& name, const std::string& bytes) {
    const absl::StatusOr<std::string> old = ReadFile(folder / name, std::ssize(bytes));
    if (old.ok() && *old == bytes) return absl::OkStatus();
    if (fs::is_directory(folder / name, error)) return FileError(folder / name, EISDIR);
    staged.emplace_back(folder / absl::StrCat(".", name, ".", getpid()), folder / name);
    std::ofstream out(staged.back().first, std::ios::binary);
    out << bytes;
    out.close();
    return out ? absl::OkStatus() : FileError(folder / name, errno);
  };
  size_t changed = 0;
  for (const ImportedMap& map : import.maps) {
    const size_t before = staged.size();
    JERBOA_RETURN_IF_ERROR(stage(map.name + std::string(kSettingsSuffix), map.settings));
    JERBOA_RETURN_IF_ERROR(stage(map.name + map.extension, map.cells));
    changed += staged.size() > before;
  }
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const absl::Cleanup close_folder = [descriptor] { close(descriptor); };
  if (syncfs(descriptor) != 0) return FileError(folder, errno);
  for (const auto& [from, to] : staged) {
    if (std::rename(from.c_str(), to.c_str()) != 0) return FileError(to, errno);
  }
  return changed;
}

absl::Status RunImport(const ImportFlags& flags) {
  const auto start = std::chrono::steady_clock::now();
  ProgressBar bar("importing");
  const MapSource checkout{
      .file = flags.folder,
      .limits = flags.limits,
      .read = [&](const std::string& path) { return ReadFile(path, flags.limits.max_file_bytes); },
      .list = ListFiles,
      .progress =
          [&](double done) {
            bar.Show(done);
            return true;
          }};
  const absl::StatusOr<Import> import =
      std::ranges::find(Games(), flags.game, &Game::name)->import(checkout);
  if (import.ok()) bar.Show(1);
  bar.End();
  JERBOA_RETURN_IF_ERROR(import.status());
  JERBOA_RETURN_IF_ERROR(RefuseNamesakes(*import, flags));
  JERBOA_ASSIGN_OR_RETURN(const size_t changed, WriteImport(*import, flags));

  size_t bytes = 0;
  for (const ImportedMap& map : import->maps) bytes += map.cells.size() + map.settings.size();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  std::cout << absl::StrFormat("%s has %d map(s) of %s, %d of them new or changed: %s in %.1f s\n",
                               flags.output, import->maps.size(), flags.game, changed,
                               FormatBytes(bytes), took.count());
  for (const std::string& line : import->read) std::cout << "  read: " << line << "\n";
  for (const std::string& line : import->left) std::cout << "  left: " << line << "\n";
  return absl::OkStatus();
}

void DefineImport(Command& command) {
  auto& flags = command.Make<ImportFlags>();
  std::vector<std::string> games;
  for (const Game& game : Games()) games.emplace_back(game.name);
  command.Add("game", flags.game, "Whose files they are").OneOf(games).Required();
  command.Add("folder", flags.folder, "A checkout of that game's server or data")
      .Label("DIR")
      .Required();
  command.Add("-o,--output", flags.output, "The maps folder; a server may be watching it")
      .Label("DIR")
      .Required();
  command.Add("--max-cells", flags.limits.max_cells, "Refuse a larger map").Range(1, 4e9);
  command
      .Add("--max-file-bytes", flags.limits.max_file_bytes, "Refuse a larger file, read or written")
      .Range(1, 1e12);
  command.Footer(
      "Maps of the same names are replaced, with their settings. Put rules of your own "
      "in\n_folder.settings.json, which is left alone.");
  command.OnRun([&flags] { return RunImport(flags); });
}

const Subcommand kImport("maps import", "Make maps of a game server's own files", DefineImport);

}  // namespace
}  // namespace jerboa
