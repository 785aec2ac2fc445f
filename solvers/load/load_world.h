#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/map_source.h"
#include "solvers/world.h"

// The way in for a program that embeds the solvers: from a map on disk to a World.

namespace jerboa {

struct LoadOptions {
  MapLimits limits;
  // If not empty, a reference that leads out of this folder is refused. The map's own file may
  // still be a symbolic link to anywhere. Nor is a _folder.settings.json above it looked for.
  std::string confine_to;
  // Stands in for the map's settings file, NAME.settings.json. Its folders' defaults still apply.
  std::optional<std::string> settings;
  // Stands in for the content of the map's own file, which then need not exist.
  std::optional<std::string_view> content;
  // Told of each file or folder that the result depends on, just before it is read. That includes
  // those that turn out to be missing, and holds for a load that fails.
  std::function<void(const std::string& path)> on_dependency = [](const std::string&) {};
  // Slow loads report their progress, from 0 to 1, and give up with CANCELLED if told false.
  std::function<bool(double done)> progress = [](double) { return true; };

  // Further folders into which references may lead, in spite of `confine_to`.
  std::vector<std::string> assets;
  // Stand in for the files that the map refers to, by their lexically normal paths.
  std::map<std::string, std::string_view> references;
  // Called just after each file is read.
  std::function<void()> on_read = [] {};
};

struct LoadedWorld {
  std::shared_ptr<const World> world;
  // A hash of the content and the settings. It does not depend on where the files are.
  std::string version;
};

// Reads a map of any kind, chosen by its extension, or a venue's folder. Gives NOT_FOUND if `path`
// does not exist, and otherwise an error that names the file and the cause. Any thread may call it.
absl::StatusOr<LoadedWorld> LoadWorld(const std::string& path, const LoadOptions& options = {});

// The same from a source of the caller's own, such as a game's archive. A `file` with none of the
// maps' extensions is taken for a venue's folder.
absl::StatusOr<std::shared_ptr<const World>> ReadWorld(const MapSource& source);

// These two take grids alone. They and GridFromRows are all that the target jerboa::grids has.
absl::StatusOr<LoadedWorld> LoadGrid(const std::string& path, const LoadOptions& options = {});
absl::StatusOr<std::shared_ptr<const World>> ReadGrid(const MapSource& source);

// A grid made in memory, such as a generated dungeon: rows of one length, with the symbols of a
// .map file, and the text of its settings.
absl::StatusOr<std::shared_ptr<const World>> GridFromRows(const std::vector<std::string>& rows,
                                                          std::string settings = "");

}  // namespace jerboa
