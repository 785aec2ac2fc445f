#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "maps/formats/import/import.h"
#include "maps/formats/jgrid/grid_file.h"
#include "maps/grid/direction.h"
#include "maps/navmesh/tile_set.h"

// What importers share in making maps.

namespace jerboa {

// A cell by the game's own numbers.
struct GameCell {
  bool operator==(const GameCell&) const = default;
  auto operator<=>(const GameCell& other) const {
    return std::tie(floor, at.y, at.x) <=> std::tie(other.floor, other.at.y, other.at.x);
  }
  GameCell Beside(uint32_t direction) const { return {Step(at, direction), floor}; }
  std::string Text() const;  // "X,Y,Z".

  Cell at;
  int32_t floor = 0;
};

// As the settings have it. Its texts may be any bytes, and its id need not be unique.
struct GameLink {
  std::string id;
  GameCell from;
  std::optional<Cell> from_max;
  std::optional<GameCell> to;
  std::string to_map;
  double cost = 0;
  bool forced = false;
  std::vector<std::string> needs;
};

// The cells of a world with floors that is mostly nothing. Those that were never set are filler.
class SparseCells {
 public:
  struct Entry {
    uint8_t symbol;
    uint8_t walls;
  };

  SparseCells(uint8_t filler, const MapLimits& limits) : filler_(filler), limits_(limits) {}

  Entry At(const GameCell& cell) const;
  // Past the limit on cells it does nothing, and Pack says so.
  void Set(const GameCell& cell, Entry entry);

  // Calls visit(GameCell, Entry&) for each cell that is not filler, in no fixed order.
  template <class Visit>
  void ForEach(Visit visit) {
    for (auto& [key, block] : blocks_) {
      const auto [x, y, floor] = key;
      for (int32_t i = 0; i < kSide * kSide; ++i) {
        if (block[i].symbol != filler_)
          visit(GameCell{{x * kSide + i % kSide, y * kSide + i / kSide}, floor}, block[i]);
      }
    }
  }

  // A sheet for each stretch of ground, with a margin, so that snapping and ranges reach past it.
  absl::StatusOr<GridFile> Pack();

 private:
  static constexpr int32_t kSide = 16;
  using Key = std::array<int32_t, 3>;
  static Key KeyOf(const GameCell& cell) { return {cell.at.x >> 4, cell.at.y >> 4, cell.floor}; }
  static size_t IndexOf(const GameCell& cell) {
    return (cell.at.y & 15) * kSide + (cell.at.x & 15);
  }
  std::vector<Sheet> FindSheets();

  const uint8_t filler_;
  const MapLimits limits_;
  absl::node_hash_map<Key, std::array<Entry, kSide * kSide>> blocks_;
  bool overflowed_ = false;
};

// `rules` are the members of the settings' object but for its links. Refuses a name that is unsafe
// for a file, and a map that would not load.
absl::StatusOr<ImportedMap> FinishMap(const std::string& name, const GridFile& cells,
                                      std::string_view rules, const std::vector<GameLink>& links,
                                      const MapLimits& limits);

// The same for Detour's tiles.
absl::StatusOr<ImportedMap> FinishMesh(const std::string& name, const navmesh::TileSet& tiles,
                                       std::string settings, const MapLimits& limits);

}  // namespace jerboa
