// `maps list`, `maps put` and `maps delete`: the admin calls of a running server.

#include <filesystem>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/files.h"
#include "base/json_reader.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/connection.h"
#include "cli/local_map.h"
#include "maps/formats/formats.h"
#include "maps/formats/table.h"
#include "service/convert/json.h"

namespace jerboa {
namespace {

struct AdminFlags {
  ServerConnection connection;
  bool json = false;
  std::string map;
  std::string file;
  std::string settings_file;
  bool keep_settings = false;
  bool replace_tilesets = false;
};

void AddAdminFlags(Command& command, AdminFlags& flags) {
  command.Add("--json", flags.json, "Print the server's reply");
  flags.connection.AddAllFlags(command);
}

// Prints a reply: as JSON if that was asked for, and otherwise by `print`.
template <class Response, class Print>
absl::Status Report(const AdminFlags& flags, const absl::StatusOr<Response>& response,
                    Print print) {
  if (response.ok() && flags.json) std::cout << ToJson(*response, /*with_defaults=*/true) << "\n";
  if (response.ok() && !flags.json) print(*response);
  return response.status();
}

void PrintListing(const v1::ListMapsResponse& response) {
  int width = 4;
  for (const v1::MapInfo& map : response.maps()) width = std::max<int>(width, map.name().size());
  constexpr char kRow[] = "%-*s  %-7s  %-16s  %9s  %s\n";
  std::cout << absl::StrFormat(kRow, width, "NAME", "KIND", "VERSION", "MEMORY", "INDEX");
  for (const v1::MapInfo& map : response.maps()) {
    const bool served = !map.map_version().empty();
    const std::string index = map.index_note().empty() ? "-" : map.index_note();
    std::cout << absl::StrFormat(kRow, width, map.name(),
                                 served ? NameOf(static_cast<MapKind>(map.kind())) : "-",
                                 served ? map.map_version() : "-", FormatBytes(map.bytes()),
                                 map.indexed() ? "ready" : index);
    if (!map.last_error().empty()) std::cout << "  error: " << map.last_error() << "\n";
    for (const std::string& warning : map.warnings()) std::cout << "  warning: " << warning << "\n";
  }
}

// Adds the tilesets and templates that a Tiled map refers to. If it cannot be read here, the server
// may still have them, or else will say what is wrong.
void AddReferences(const std::string& file, v1::PutMapRequest& request) {
  namespace fs = std::filesystem;
  if (FormatOf(file).kind != MapKind::kGrid) return;
  MapSource source{.file = fs::absolute(file).lexically_normal(), .settings = request.settings()};
  source.read = [&](const std::string& path) -> absl::StatusOr<std::string> {
    if (path == source.file) return request.content();
    JERBOA_ASSIGN_OR_RETURN(std::string text, ReadFile(path, source.limits.max_file_bytes));
    (*request.mutable_references())
        [fs::path(path).lexically_relative(fs::path(source.file).parent_path()).native()] = text;
    return text;
  };
  if (!ReadMap<GridData>(source).ok()) request.clear_references();
}

void WarnOfPut(const std::string& map, const v1::PutMapResponse& response) {
  for (const auto& warning : response.warnings()) std::cerr << "warning: " << warning << "\n";
  if (response.removed_settings()) {
    std::cerr << "warning: no settings were sent, so those that " << map
              << " had on the server are deleted; --keep-settings keeps them\n";
  }
  for (const auto& kept : response.kept_references()) {
    std::cerr << "warning: the server has another " << kept
              << ", and uses that; --replace-tilesets replaces it\n";
  }
}

absl::Status PutMap(const AdminFlags& flags) {
  const std::string extension(MapExtension(flags.file));
  if (extension.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(flags.file, ": the name must end in ",
                                                   MapExtensionList(),
                                                   "; send a venue's folder as a .zip"));
  }
  const std::filesystem::path stem = MapStem(flags.file);
  std::string settings_file = flags.settings_file;
  std::error_code ignored;
  if (const auto beside = std::string(stem).append(kSettingsSuffix);
      settings_file.empty() && !flags.keep_settings && std::filesystem::exists(beside, ignored)) {
    settings_file = beside;
  }
  v1::PutMapRequest request;
  request.set_map(flags.map.empty() ? stem.filename().native() : flags.map);
  request.set_extension(extension.substr(1));
  JERBOA_ASSIGN_OR_RETURN(*request.mutable_content(), ReadArgumentFile(flags.file));
  JERBOA_ASSIGN_OR_RETURN(*request.mutable_settings(), ReadIfNamed(settings_file));
  // Protobuf could say no more of settings that are not UTF-8 than that the request is broken.
  JERBOA_RETURN_IF_ERROR(Json::ParseSettings(request.settings()).status());
  request.set_keep_settings(flags.keep_settings);
  request.set_replace_references(flags.replace_tilesets);
  AddReferences(flags.file, request);
  return Report(flags, flags.connection.PutMap(request), [&](const auto& response) {
    WarnOfPut(request.map(), response);
    std::cout << request.map() << " is served as version " << response.map_version() << "\n";
  });
}

void DefineMapsList(Command& command) {
  auto& flags = command.Make<AdminFlags>();
  AddAdminFlags(command, flags);
  command.OnRun([&flags] { return Report(flags, flags.connection.ListMaps(), PrintListing); });
}

void DefineMapsPut(Command& command) {
  auto& flags = command.Make<AdminFlags>();
  command.Add("map_file", flags.file, "The map to send").Label("FILE").Required();
  command
      .Add("--name", flags.map, "What to call it; by default, the file's name less its extension")
      .Label("NAME");
  const Option settings =
      command.Add("--settings", flags.settings_file, "Send these instead of NAME.settings.json")
          .Label("FILE");
  command.Add("--keep-settings", flags.keep_settings, "Send none, and keep those on the server")
      .Excludes(settings);
  command.Add("--replace-tilesets", flags.replace_tilesets,
              "Replace the server's tilesets and templates where they differ");
  AddAdminFlags(command, flags);
  command.Footer("The tilesets and templates that the map refers to are sent with it.");
  command.OnRun([&flags] { return PutMap(flags); });
}

void DefineMapsDelete(Command& command) {
  auto& flags = command.Make<AdminFlags>();
  command.Add("name", flags.map, "The map, as `maps list` shows it").Label("NAME").Required();
  AddAdminFlags(command, flags);
  command.OnRun([&flags] {
    return Report(flags, flags.connection.DeleteMap(flags.map),
                  [&](const auto&) { std::cout << flags.map << " is deleted\n"; });
  });
}

const Subcommand kMaps("maps", "Check map files, and manage the maps of a server");
const Subcommand kMapsList("maps list", "List a server's maps, with their errors", DefineMapsList);
const Subcommand kMapsPut("maps put", "Add or replace a map on a server", DefineMapsPut);
const Subcommand kMapsDelete("maps delete", "Remove a map from a server and from its folder",
                             DefineMapsDelete);

}  // namespace
}  // namespace jerboa
