#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "maps/grid/symbol_grid.h"
#include "maps/patch_set.h"

namespace jerboa {

// Factors on the costs of a grid's cells, nearly all of which are 1.
class Tolls {
 public:
  virtual double At(Cell cell) const = 0;

  // False only if all of a box, which lies in the map, has 1.
  virtual bool MayMeet(const Box& cells) const = 0;

  // Bounds on the factors, with 1 between them.
  double least() const { return least_; }
  double most() const { return most_; }

 protected:
  ~Tolls() = default;

  double least_ = 1;
  double most_ = 1;
};

// What an instance's patches with a `cost` come to. Each multiplies what lies beneath it, and is
// hidden by any other kind of patch above. Copies share their tiles.
class PatchTolls final : public Tolls {
 public:
  // Brings it up to date with `patches`, which have changed by `touched`. Gives the tiles that are
  // not as they were, row by row.
  std::vector<Box> Repaint(const Box& bounds, const PatchSet& patches,
                           std::span<const PatchSet::Entry> touched);

  double At(Cell cell) const override;
  bool MayMeet(const Box& cells) const override;

  // Whether any factor in the tile of `cell` is under 1.
  bool EasesTileOf(Cell cell) const;

  bool empty() const { return least_ == most_; }
  size_t Bytes() const { return bytes_; }

 private:
  using Factors = std::array<double, std::tuple_size_v<SymbolGrid::Tile>>;
  using Stack = std::vector<std::pair<Box, double>>;  // Extents and costs, the top patch first.

  struct Tile {
    int32_t x;
    double least;
    double most;
    std::shared_ptr<const Factors> factors;  // Null if all are equal.
  };
  using Band = std::vector<Tile>;  // One row of tiles, sorted by x.

  static Tile Paint(const Box& cells, const Stack& stack);
  std::span<const Tile> From(Cell tile) const;  // To the end of its row.
  void Survey();

  std::vector<std::shared_ptr<const Band>> bands_;
  size_t bytes_ = 0;
};

}  // namespace jerboa
