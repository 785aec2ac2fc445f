#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace jerboa {

enum class MapKind { kGrid = 1, kNavMesh = 2, kGraph = 3, kVenue = 4 };

// What a reader refuses, before it allocates for it.
struct MapLimits {
  // Cells of a grid, or of the ground plan that a mesh is baked on.
  int64_t max_cells = int64_t{64} << 20;
  // One file, and all that one archive expands to.
  int64_t max_file_bytes = int64_t{256} << 20;
};

// Where one map comes from. Readers touch files only through `read` and `list`, so that the caller
// can confine them to a folder, learn what the map depends on, and hash its content.
struct MapSource {
  // The map's file, or a venue's folder, as `read` and `list` know it and as messages name it. A
  // reference inside a file is resolved by joining it to that file's parent path.
  std::string file;
  // The text of the map's settings; empty if it has none.
  std::string settings;
  MapLimits limits;
  // A whole file, or NOT_FOUND.
  std::function<absl::StatusOr<std::string>(const std::string& path)> read;
  // The sorted paths of all files below a folder, relative to it.
  std::function<absl::StatusOr<std::vector<std::string>>(const std::string& folder)> list;
  // Slow loads report their progress, from 0 to 1, and give up with CANCELLED if told false.
  std::function<bool(double done)> progress = [](double) { return true; };
  // Whether `settings` are only the defaults of its folders, and yield to any inside the file.
  bool settings_are_defaults = false;
};

// What a reader has to say of a map that it accepted.
struct MapReport {
  std::vector<std::string> notes;     // What was read: sizes, counts, the conventions found.
  std::vector<std::string> warnings;  // What was repaired, or could not be honoured.
  bool may_be_cut = false;  // It may be the first part of a longer file; a warning says why.
};

}  // namespace jerboa
