#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"
#include "maps/grid/grid_layer.h"
#include "maps/grid/grid_units.h"
#include "maps/grid/link_table.h"
#include "maps/grid/symbol_grid.h"
#include "maps/patch_set.h"

namespace jerboa {

// A grid, or an instance of one, with a layer for each profile. Immutable.
class GridMap {
 public:
  explicit GridMap(GridData data);

  // The instance that has `patches`, which differ from those of `previous` by `touched`. It takes
  // time and memory in proportion to the change. The map without patches must outlive it.
  GridMap(const GridMap& previous, const PatchSet& patches,
          std::span<const PatchSet::Entry> touched);

  GridMap(const GridMap&) = delete;
  GridMap& operator=(const GridMap&) = delete;

  const Box& bounds() const { return rules_->bounds; }
  std::span<const Profile> profiles() const { return rules_->profiles; }

  // The index of a profile, and so of its layer; 0 for the empty name. NOT_FOUND if there is none.
  absl::StatusOr<size_t> FindProfile(std::string_view name) const {
    return name.empty() ? 0 : FindNamed(name);
  }
  const GridLayer& layer(size_t profile) const { return *layers_[profile]; }
  const LinkTable& all_links() const { return rules_->links; }
  const GridUnits& units() const { return rules_->units; }

  // For an instance, without what it shares with its base.
  size_t Bytes() const;

 private:
  // What no patch can change.
  struct Rules {
    explicit Rules(GridData& data);

    std::map<int, GridWalls> walls;  // By the mover's size; empty if there are none.
    Box bounds;
    GridLayout layout;
    GridUnits units;
    std::vector<Profile> profiles;
    LinkTable links;
  };

  using SymbolCounts = std::array<int32_t, 256>;

  absl::StatusOr<size_t> FindNamed(std::string_view name) const;

  // Fills `present_` and `counts_`.
  void KeepCounts(const SymbolCounts& counts);

  // These bring their members up to date. The first two take patches of the plane, and give the
  // boxes that changed.
  std::vector<Box> Repaint(const GridMap& previous, const PatchSet& patches,
                           std::span<const PatchSet::Entry> touched);
  std::vector<Box> Reprice(const PatchSet& patches, std::span<const PatchSet::Entry> touched);
  void ShutLinks(const PatchSet& patches);

  std::unique_ptr<const Rules> own_rules_;  // Null in an instance.
  const Rules* rules_;
  SymbolGrid symbols_;
  std::shared_ptr<const PatchTolls> tolls_;      // Null if there are none.
  std::shared_ptr<const LinkTable> open_links_;  // Null if all are.
  // The symbols that occur and how often, so that removing the last swamp brings JPS back.
  std::vector<uint8_t> present_;
  std::vector<int32_t> counts_;
  std::vector<std::unique_ptr<const GridLayer>> layers_;
};

}  // namespace jerboa
