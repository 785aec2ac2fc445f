#include "loadtest/swarm/game_loop.h"

namespace jerboa::swarm {

std::vector<absl::StatusOr<v1::GetMapResponse>> GameLoop::FetchMaps(
    const std::vector<v1::GetMapRequest>& requests) {
  constexpr size_t kAtOnce = 64;  // Each is a call, and a server's queue is short.
  std::vector<absl::StatusOr<v1::GetMapResponse>> maps(requests.size());
  for (size_t i = 0; i < requests.size(); ++i) {
    v1::Query query;
    *query.mutable_get_map() = requests[i];
    client_->Ask(std::move(query), {.on_reply = [&map = maps[i]](Reply& reply) {
                   map = reply.answer.ok() ? absl::StatusOr<v1::GetMapResponse>(
                                                 std::move(*reply.answer->mutable_get_map()))
                                           : reply.answer.status();
                 }});
    while (client_->pending() >= (i + 1 < requests.size() ? kAtOnce : 1)) {
      client_->Wait(std::chrono::milliseconds(100));
      client_->Collect();
    }
  }
  setup_ = client_->stats();
  return maps;
}

void GameLoop::Collect() {
  older_tickets_ = client_->stats().queries;
  client_->Collect();
  counts_.client = client_->stats();
  counts_.client.queries -= setup_.queries;
  counts_.client.batches -= setup_.batches;
}

void GameLoop::CollectTheRest() {
  for (Collect(); client_->pending() > 0; Collect()) client_->Wait(std::chrono::milliseconds(100));
}

bool GameLoop::Count(const Reply& reply) {
  counts_.latencies.Add(reply.latency);
  if (reply.answer.ok()) {
    counts_.on_time += reply.ticket > older_tickets_;
  } else if (counts_.errors++ == 0) {
    counts_.first_error = reply.answer.status().ToString();
  }
  return reply.answer.ok();
}

}  // namespace jerboa::swarm
