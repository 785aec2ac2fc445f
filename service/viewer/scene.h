#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "service/api/options.h"
#include "service/api/pins.h"
#include "service/convert/convert.h"
#include "service/convert/json.h"

// The answers to the page's calls. page/server.js has the types of their replies.

namespace jerboa::viewer {

using Reply = nlohmann::json;

// What a call has on its worker.
struct Scene {
  const World& world() const { return *target.world; }

  Target target;  // With the page's own patches.
  Workspace& workspace;
  Pins& pins;
  const ServiceOptions& options;
};

inline Reply ReplyOf(const google::protobuf::Message& message) {
  return Reply::parse(ToJson(message, /*with_defaults=*/true));
}

// x, y and z of each point in turn.
Reply ReplyOf(const std::vector<Point>& points);

absl::Status CheckReplyBytes(size_t bytes, const ServiceOptions& options);

// A grid's units, in a view of one cell.
absl::StatusOr<MapView> ViewFrame(const World& grid, ViewQuery query = {});

// The figures and warps of a map. Of a grid, only its frame and its links.
absl::Status AnswerView(const v1::GetMapRequest& request, const Scene& scene, Reply& reply);
// A square window of one floor of a grid, as 512 by 512 samples. Its side is a multiple of that.
absl::Status AnswerTile(const v1::GetMapRequest& request, const Scene& scene, Reply& reply);
// Where the node of a graph is that has the id or name of the request's `start.place`.
absl::Status AnswerNode(const v1::FindRouteRequest& request, const Scene& scene, Reply& reply);

// Each gives the API's `response`, and the `seconds` that it took.
absl::Status AnswerPath(const v1::FindPathRequest& request, const Scene& scene, Reply& reply);
absl::Status AnswerTrip(const v1::FindRouteRequest& request, const Scene& scene, Reply& reply);
absl::Status AnswerReach(const v1::ReachRequest& request, const Scene& scene, Reply& reply);
absl::Status AnswerFlee(const v1::FleeRequest& request, const Scene& scene, Reply& reply);
absl::Status AnswerSurround(const v1::SurroundRequest& request, const Scene& scene, Reply& reply);
absl::Status AnswerRay(const v1::RaycastRequest& request, const Scene& scene, Reply& reply);
absl::Status AnswerFlow(const v1::GetFlowFieldRequest& request, const Scene& scene, Reply& reply);

}  // namespace jerboa::viewer
