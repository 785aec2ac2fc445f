#pragma once

#include <cstdint>
#include <memory>

#include "service/api/backend.h"
#include "service/api/pins.h"
#include "service/convert/convert.h"

namespace jerboa {

// One FindPaths, which may take many turns. Its task keeps it between them, with its pins and its
// crowds.
struct PathsInProgress {
  // Goes on from the first path that has no answer. CANCELLED if it was stopped, or gave way.
  absl::Status Continue(Turn& turn, const Backend& backend);

  Target target;
  std::shared_ptr<const World> world;  // The target's, less the ignored patches.
  PathsQuery query;
  v1::FindPathsResponse response;
  uint64_t expanded = 0;
  Clock::duration earlier_turns{};
};

}  // namespace jerboa
