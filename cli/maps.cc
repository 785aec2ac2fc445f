// `maps list`, `maps put` and `maps delete`: the admin calls of a running server.

#include <filesystem>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/json_reader.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/connection.h"
#include "cli/local_map.h"
#include "maps/formats/formats.h"
#include "service/convert/json.h"

namespace jerboa {
namespace {

struct AdminFlags {
  ServerConnection connection;
  bool json = false;
  std::string map;
  std::string file;
  std::string settings_file;
};

void AddAdminFlags(Command& command, AdminFlags& flags) {
  command.Add("--json", flags.json, "Print the server's reply");
  command.Add("--server", flags.connection.server, "The server to call")
      .Label("HOST:PORT")
      .Environment("JERBOA_SERVER");
  flags.connection.AddFlags(command);
  command.Add("--timeout", flags.connection.timeout, "Seconds to wait for the reply")
      .Range(0.001, 86'400);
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
      settings_file.empty() && std::filesystem::exists(beside, ignored)) {
    settings_file = beside;
  }
  v1::PutMapRequest request;
  request.set_map(flags.map.empty() ? stem.filename().native() : flags.map);
  request.set_extension(extension.substr(1));
  JERBOA_ASSIGN_OR_RETURN(*request.mutable_content(), ReadArgumentFile(flags.file));
  JERBOA_ASSIGN_OR_RETURN(*request.mutable_settings(), ReadIfNamed(settings_file));
  // Protobuf could say no more of settings that are not UTF-8 than that the request is broken.
  JERBOA_RETURN_IF_ERROR(Json::ParseSettings(request.settings()).status());
  return Report(flags, flags.connection.PutMap(request), [&](const auto& response) {
    for (const auto& warning : response.warnings()) std::cerr << "warning: " << warning << "\n";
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
  command.Add("--settings", flags.settings_file, "Send these instead of NAME.settings.json")
      .Label("FILE");
  AddAdminFlags(command, flags);
  command.Footer("Tilesets that the map refers to must be in the server's folder already.");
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
