#pragma once

#include <cstddef>
#include <string>

#include "service/catalog/catalog.h"
#include "service/state/instance_store.h"
#include "solvers/workspace.h"

namespace jerboa {

// Each of these is a flag of `jerboa serve`, which describes it.
struct ServiceOptions {
  CatalogOptions catalog;
  InstanceLimits instances;
  double instance_idle_seconds = 0;

  size_t workers = 0;  // 0 for one on each core that the process may use.
  size_t max_queue = 1024;
  size_t max_workspace_bytes = Workspace::kDefaultMaxBytes;

  size_t max_batch = 16'384;
  size_t max_request_bytes = size_t{4} << 20;
  size_t max_reply_bytes = size_t{32} << 20;
  size_t max_buffer_bytes = size_t{1} << 30;  // All requests and replies on their way.
  size_t max_streams = 4096;
  size_t max_memory_bytes = 0;  // 0 for four fifths of what it may use.

  size_t path_cache_bytes = size_t{32} << 20;
  size_t flow_cache_bytes = size_t{64} << 20;

  std::string token_file;
  std::string admin_token_file;

  double slow_query_ms = 100;  // 0 logs none.
};

}  // namespace jerboa
