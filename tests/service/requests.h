#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "base/json_reader.h"
#include "tests/service/real_server.h"
#include "tests/solvers/grid/reference.h"

// What the tests of the service ask again and again.

namespace jerboa {

using Code = absl::StatusCode;

MATCHER_P2(Fails, code, words, "") {
  return arg.code() == code && absl::StrContains(arg.message(), words);
}

// From (0,0) to (4,0) costs 4, or 8 with the gate at (2,0) shut.
inline constexpr const char* kKeep = "S...G/.###./.....";
inline constexpr const char* kShutKeep = "S.#.G/.###./.....";
inline constexpr const char* kGate = R"({"id": "gate", "min": {"x": 2, "y": 0}})";

// `more` is JSON for further fields, with no braces.
inline v1::FindPathRequest PathRequest(const std::string& map, Cell start, Cell goal,
                                       const std::string& more = "") {
  v1::FindPathRequest request;
  if (!more.empty()) ReadMessage("{" + more + "}", request);
  request.set_map(map);
  request.mutable_start()->set_x(start.x);
  request.mutable_start()->set_y(start.y);
  request.mutable_goal()->set_x(goal.x);
  request.mutable_goal()->set_y(goal.y);
  return request;
}

inline v1::FindPathRequest AcrossKeep(const std::string& instance = "") {
  v1::FindPathRequest request = PathRequest("keep", {0, 0}, {4, 0});
  request.set_instance(instance);
  return request;
}

inline double CostOf(const Connection& api, const v1::FindPathRequest& request) {
  return api.Get<v1::FindPathResponse>(request).cost();
}

inline absl::Status StatusOf(const Connection& api, const google::protobuf::Message& request) {
  return api.Start(request)->Finish().status();
}

// A BatchRequest or a StreamRequest.
template <class Batch = v1::BatchRequest>
Batch Repeated(const v1::FindPathRequest& request, int count) {
  Batch batch;
  for (int i = 0; i < count; ++i) *batch.add_queries()->mutable_find_path() = request;
  return batch;
}

inline std::string StreamBatch(uint64_t id, const v1::FindPathRequest& request, int count = 1) {
  auto batch = Repeated<v1::StreamRequest>(request, count);
  batch.set_id(id);
  return batch.SerializeAsString();
}

inline v1::StreamResponse NextAnswers(OpenCall& stream) {
  v1::StreamResponse response;
  const std::optional<std::string> reply = stream.Read();
  EXPECT_TRUE(reply && response.ParseFromString(*reply));
  return response;
}

inline absl::Status SetKeep(const Connection& api, const std::string& instance, int revision,
                            const std::string& patches) {
  return api.Try(
      "SetInstance",
      absl::Substitute(R"({"map":"keep", "instance":"$0", "revision":$1, "patches":[$2]})",
                       instance, revision, patches));
}

// `change` is JSON for the fields `add` and `remove`.
inline absl::Status UpdateKeep(const Connection& api, const std::string& instance, int revision,
                               const std::string& change) {
  return api.Try("UpdateInstance",
                 absl::Substitute(R"({"map":"keep", "instance":"$0", "revision":$1, $2})", instance,
                                  revision, change));
}

inline v1::PutMapRequest Upload(const std::string& name, const std::string& content) {
  v1::PutMapRequest request;
  request.set_map(name);
  request.set_extension("map");
  request.set_content(content);
  return request;
}

inline Path AsPath(const v1::FindPathResponse& response) {
  Path path = {.outcome = static_cast<Outcome>(response.outcome()), .cost = response.cost()};
  for (int i = 0; i < response.x_size(); ++i) path.points.push_back({response.x(i), response.y(i)});
  for (const v1::LinkUse& link : response.links())
    path.links.push_back({link.segment(), link.id()});
  return path;
}

// Whether the server's threads come back to what they were. gRPC starts a few of its own, for
// timers and deferred work, only when it first needs them.
inline bool ThreadsLevelAt(RealServer& server, long threads) {
  constexpr long kLateThreads = 4;
  return Eventually([&] { return server.process().Status("Threads") <= threads + kLateThreads; });
}

// Sanitizer builds have no jemalloc, and so no figure.
inline bool CountsMemory(const RealServer& server) { return server.Stats().allocated_bytes() > 0; }

}  // namespace jerboa
