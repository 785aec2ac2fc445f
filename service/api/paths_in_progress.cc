#include "service/api/paths_in_progress.h"

#include "base/status_macros.h"

namespace jerboa {

absl::Status PathsInProgress::Continue(Turn& turn, const Backend& backend) {
  // Looking at the clock takes a good part of the time of a short path.
  constexpr uint64_t kEffortBetweenLooks = 16;
  Workspace& workspace = turn.workspace();
  const WorldInfo& map = world->info();
  Path path;
  uint64_t effort = 0;
  for (size_t i = response.outcomes_size(); i < query.starts.size(); ++i) {
    if (effort >= kEffortBetweenLooks) {
      effort = 0;
      JERBOA_RETURN_IF_ERROR(backend.CheckReplySize(2 * sizeof(float) * response.x_size()));
      if (turn.GiveWay() || workspace.ShouldStop()) return absl::CancelledError();
    }
    query.start = query.starts[i];
    query.goal = query.goals[i];
    JERBOA_RETURN_IF_ERROR(world->FindPath(query, workspace, path));
    AppendPath(path, query, map, response);
    expanded += path.expanded;
    effort += 1 + (path.expanded + path.points.size()) / 32;
  }
  return absl::OkStatus();
}

}  // namespace jerboa
