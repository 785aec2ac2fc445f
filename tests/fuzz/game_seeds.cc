// game_seeds TARGET FOLDER writes a seed for map_fuzz: of a game, or for "jgrid" of what each
// gives.

#include "maps/formats/import/import.h"
#include "tests/files.h"
#include "tests/maps/import/game_files.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string target = argv[1];
  for (const jerboa::Game& game : jerboa::Games()) {
    const std::string name(game.name);
    jerboa::GameFiles files;
    std::string seed;
    for (const auto& [path, bytes] : jerboa::FilesOfGame(name)) {
      const std::string whole = std::filesystem::path(name) / path;
      seed.append("\n%% ").append(whole).append("\n").append(files[whole] = bytes);
    }
    if (target == "jgrid") {
      const jerboa::ImportedMap map =
          game.import(jerboa::MemorySource(name, files)).value().maps[0];
      if (map.extension != ".jgrid") continue;
      seed = map.cells + "\n%% a.settings.json\n" + map.settings;
    }
    if (target == "jgrid" || target == name)
      jerboa::WriteWhole(std::filesystem::path(argv[2]) / name, seed);
  }
}
