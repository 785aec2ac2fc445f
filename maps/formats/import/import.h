#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/map_source.h"

// From a game server's own files to maps that Jerboa serves. docs/games/ has each game's rules.

namespace jerboa {

struct ImportedMap {
  std::string name;      // Safe as a file's.
  std::string cells;     // The content of its file.
  std::string settings;  // NAME.settings.json.
  std::string extension = ".jgrid";
};

struct Import {
  std::vector<ImportedMap> maps;
  std::vector<std::string> read;  // For people: what was read,
  std::vector<std::string> left;  // and what had to be left.
};

// `checkout.file` is the game's folder. Every map that is given has been read back within the
// source's limits. An error names the folder or the file that is wrong.
using Importer = absl::StatusOr<Import> (*)(const MapSource& checkout);

struct Game {
  std::string_view name;
  Importer import;
};
std::span<const Game> Games();

}  // namespace jerboa
