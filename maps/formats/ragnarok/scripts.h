#pragma once

#include <cstdint>
#include <optional>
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

struct Spawn {
  std::string map;
  std::optional<Box> area;  // Anywhere, without.
  std::string kind;
  int32_t count = 0;
};

// What a server's scripts say that needs none of them to be run.
struct Scripts {
  size_t files = 0;
  std::vector<PlainWarp> warps;
  Tally scripted_warps;
  Tally scripted_copies;
  Tally missing_files;
  std::vector<Spawn> spawns;
};

// Of all that scripts_main.conf names.
absl::StatusOr<Scripts> ReadScripts(const Checkout& checkout);

}  // namespace jerboa::ragnarok
