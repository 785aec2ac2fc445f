#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/checkpoint.h"
#include "service/api/backend.h"
#include "service/api/crowds.h"
#include "service/api/paths_in_progress.h"
#include "service/api/pins.h"

// What the Service hands each kind of call to. Requests and replies are serialized messages.

namespace jerboa {

// Runs `work` so that at its checkpoints, as in a search, it makes way for others or is stopped.
template <class Work>
auto OnWorker(Turn& turn, Work work) {
  return Supervised(
      [&](size_t) {
        return turn.workspace().ShouldStop() ? absl::CancelledError() : absl::OkStatus();
      },
      work);
}

// What a query refers to. It must be the same on each of that query's turns.
struct QueryContext {
  Pins& pins;
  const Crowds& crowds;
  std::unique_ptr<PathsInProgress>& unfinished;  // Null at first, and once the query has ended.
};

// Answers one query, from a cache if it can, and counts it. CANCELLED means that its search was
// stopped, either by its task's Poll or because `turn` was interrupted.
absl::Status AnswerQuery(Method method, std::string_view request, Backend& backend,
                         const QueryContext& context, Turn& turn, std::string& reply);

// What a query's search did.
struct SearchFacts {
  uint64_t expanded = 0;
  std::optional<Solver> solver;  // These two are FindPath's.
  const char* note = "";
  const Crowd* crowd = nullptr;
};

// Writes a line from which the query can be run again, unless many were written just now.
void LogSlowQuery(Method method, std::string_view request, const Target& target,
                  Clock::duration took, const SearchFacts& search, Backend& backend);

// The task that answers a call of Method::kBatch or Method::kStream, and finishes it.
std::unique_ptr<Task> MakeBatchTask(std::shared_ptr<Call> call, Backend& backend);

// The StreamResponse that refuses the batch in `request` as a whole.
std::string FailedStreamReply(std::string_view request, const absl::Status& status);

absl::StatusOr<std::string> HandleInstanceCall(Method method, std::string_view request,
                                               Backend& backend);
absl::StatusOr<std::string> HandleAdminCall(Method method, std::string_view request,
                                            Backend& backend);

// Whether a PutMapRequest names a format that may take minutes to load.
bool UploadsSlowFormat(std::string_view request);

// All the metrics, in Prometheus's text format.
std::string Exposition(const Backend& backend);

}  // namespace jerboa
