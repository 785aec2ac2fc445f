#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "cli/command.h"
#include "service/server.h"

namespace jerboa {

struct ServeFlags {
  ServerOptions options;
  std::string index = "background";
  double index_seconds = std::chrono::duration<double>(CatalogOptions().max_index_time).count();
  uint64_t max_file_bytes = MapLimits().max_file_bytes;
  std::string log_level = "info";
};

// Adds the flags of `jerboa serve`, which may also come from the environment or a file.
void DefineServeFlags(Command& command, ServeFlags& flags);

}  // namespace jerboa
