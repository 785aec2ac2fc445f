#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "maps/formats/tiled/warnings.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// How much a name suggests walls. "Walls" may as well be their picture, over a collision layer.
enum class Suspicion : uint8_t { kNone, kMaybe, kSurely };

// `name` must be a TiledName.
Suspicion SuspicionOf(const std::string& name);

// A layer, class or property that looks meant to block, but that no rule takes up.
struct Suspect {
  Suspicion suspicion = Suspicion::kNone;
  const char* problem = "";
  bool seen = false;   // It is on the map, on something that gives no wall and no terrain.
  uint8_t number = 0;  // From 1, once it has marked a cell.
};

// Finds the suspects that deserve a warning: the sure ones that are seen, and the others if most of
// the cells that they mark end up free.
class Suspects {
 public:
  explicit Suspects(const GridData& grid) : grid_(grid) {}

  // The one suspect of this name, which lives as long as this object; null for kNone.
  Suspect* Named(const std::string& name, Suspicion suspicion, const char* problem);

  // `cell` is an index of the grid's symbols. A later mark replaces an earlier one.
  void Mark(Suspect& suspect, size_t cell);

  // Once the grid is painted.
  void Report(TiledWarnings& warnings) const;

 private:
  const GridData& grid_;
  std::map<std::string, Suspect> by_name_;
  std::vector<uint8_t> marks_;  // A suspect's number for each cell; empty until the first mark.
  uint8_t numbered_ = 0;
};

}  // namespace jerboa
