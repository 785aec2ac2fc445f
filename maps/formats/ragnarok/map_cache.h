#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "maps/formats/import/checkout.h"
#include "maps/geometry.h"

namespace jerboa::ragnarok {

inline constexpr uint8_t kWater = '~';
inline constexpr uint8_t kCliff = '_';  // It stops walking, but not shots.

struct CachedMap {
  bool IsFree(Cell cell) const;

  Box bounds;
  std::vector<uint8_t> symbols;  // Row by row.
};

// By name: those of maps/re/, or else of each map_cache.dat. Reports progress up to `share`.
absl::StatusOr<std::map<std::string, CachedMap>> ReadMapCaches(const Checkout& checkout,
                                                               double share);

}  // namespace jerboa::ragnarok
