#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "maps/formats/import/checkout.h"
#include "maps/geometry.h"

namespace jerboa::ragnarok {

struct PlainWarp {
  std::string name;
  std::string map;
  Box from;
  std::string to_map;
  Cell to;
};

// What a server's scripts say that needs none of them to be run.
struct Scripts {
  size_t files = 0;
  std::vector<PlainWarp> warps;
  Tally scripted_warps;
  Tally scripted_copies;
  Tally missing_files;
  int64_t monsters = 0;
  std::set<std::string> monsters_maps;
};

// Of all that scripts_main.conf names.
absl::StatusOr<Scripts> ReadScripts(const Checkout& checkout);

}  // namespace jerboa::ragnarok
