// `maps bake`: turns an OBJ level into a .navmesh file, which a server loads without baking.

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "cli/progress_bar.h"
#include "maps/formats/folder_settings.h"
#include "maps/formats/formats.h"
#include "solvers/world/make_world.h"

namespace jerboa {
namespace {

struct BakeFlags {
  LocalMap level;
  std::string output;
};

absl::StatusOr<std::string> SettingsToBake(const LocalMap& level) {
  if (!level.settings_file.empty()) return ReadArgumentFile(level.settings_file);
  absl::StatusOr<std::string> text =
      ReadFile(MapStem(level.file).append(kSettingsSuffix), level.limits.max_file_bytes);
  return absl::IsNotFound(text.status()) ? "" : text;
}

// Goes by a dot name, so that a server that watches the folder never sees half a file.
absl::Status WriteBakedFile(const std::filesystem::path& file, const std::string& bytes) {
  const auto staged =
      file.parent_path() / absl::StrCat(".", file.filename().string(), ".", getpid());
  std::ofstream out(staged, std::ios::binary);
  out << bytes;
  out.close();
  if (out && std::rename(staged.c_str(), file.c_str()) == 0) return absl::OkStatus();
  const int cause = errno;
  std::remove(staged.c_str());
  return FileError(file, cause);
}

absl::Status RunBake(const BakeFlags& flags) {
  const LocalMap& level = flags.level;
  const auto baked = std::ranges::find(Formats(), MapExtension(level.file), &Format::baked_from);
  if (baked == Formats().end() || baked->baked_from.empty()) {
    return absl::InvalidArgumentError(level.file + ": only an .obj level can be baked");
  }
  const std::string extension(baked->extension);
  const std::string output = flags.output.empty() ? MapStem(level.file) + extension : flags.output;
  if (MapExtension(output) != extension) {
    return absl::InvalidArgumentError(output + ": the output's name must end in " + extension);
  }

  // Better said before a long bake than after it.
  const auto folder = std::filesystem::path(output).parent_path() / ".";
  if (access(folder.c_str(), W_OK) != 0) return FileError(output, errno);

  ProgressBar bar("baking");
  MapSource source{.file = level.file, .limits = level.limits};
  JERBOA_ASSIGN_OR_RETURN(source.settings, SettingsToBake(level));
  JERBOA_ASSIGN_OR_RETURN(FolderSettings inherited,
                          FolderSettings::Of(level.file, "", level.limits));
  inherited.Apply(source);
  source.read = [&](const std::string& path) {
    return ReadFile(path, level.limits.max_file_bytes);
  };
  source.progress = [&](double done) {
    bar.Show(done);
    return true;
  };
  MapReport report;
  const auto start = std::chrono::steady_clock::now();
  const absl::StatusOr<std::string> bytes = navmesh::BakeMeshFile(
      source, report, ReadFile(output, level.limits.max_file_bytes).value_or(""));
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  bar.End();
  if (!bytes.ok()) return inherited.Attribute(bytes.status(), "settings");
  JERBOA_RETURN_IF_ERROR(WriteBakedFile(output, *bytes));

  std::cout << absl::StrFormat("wrote %s: %s in %.2f s\n", output, FormatBytes(bytes->size()),
                               took.count());
  for (const std::string& note : report.notes) std::cout << "  " << note << "\n";
  for (const std::string& warning : report.warnings) std::cerr << "warning: " << warning << "\n";
  return absl::OkStatus();
}

void DefineBake(Command& command) {
  auto& flags = command.Make<BakeFlags>();
  command.Add("level", flags.level.file, "A Wavefront .obj file").Label("FILE").Required();
  command
      .Add("-o,--output", flags.output, "Where to write; NAME.navmesh beside the level by default")
      .Label("FILE");
  flags.level.AddLoadFlags(command);
  command.OnRun([&flags] { return RunBake(flags); });
}

const Subcommand kBake("maps bake", "Bake an .obj level into a .navmesh file", DefineBake);

}  // namespace
}  // namespace jerboa
