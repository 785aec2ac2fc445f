// The queries, as a game would send them, with their times and what they expanded.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "base/status_macros.h"
#include "base/vector.h"
#include "service/api/call.h"
#include "service/api/routes.h"
#include "service/viewer/scene.h"

namespace jerboa::viewer {
namespace {

// Notes the fastest of a few runs, as a lone search of microseconds would time cold caches.
template <class Search>
absl::Status TimeSearch(Search search, Reply& reply) {
  Clock::duration total{};
  Clock::duration fastest = Clock::duration::max();
  for (int run = 0; run < 5 && total < std::chrono::milliseconds(5); ++run) {
    const Clock::time_point began = Clock::now();
    JERBOA_RETURN_IF_ERROR(search());
    const Clock::duration took = Clock::now() - began;
    total += took;
    fastest = std::min(fastest, took);
  }
  reply["seconds"] = std::chrono::duration<double>(fastest).count();
  return absl::OkStatus();
}

// For the queries that fill a result. Leaves both for the caller.
template <class Response, class Request, class Query, class Result>
absl::Status Fill(absl::Status (World::*ask)(const Query&, Workspace&, Result&) const,
                  const Request& request, const Scene& scene, Reply& reply, Query& query,
                  Result& result) {
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  JERBOA_RETURN_IF_ERROR(
      TimeSearch([&] { return (scene.world().*ask)(query, scene.workspace, result); }, reply));
  Response response;
  ToProto(result, scene.world().info(), response);
  reply["response"] = ReplyOf(response);
  return absl::OkStatus();
}

template <class Response, class Request, class Query, class Result>
absl::Status Fill(absl::Status (World::*ask)(const Query&, Workspace&, Result&) const,
                  const Request& request, const Scene& scene, Reply& reply) {
  Query query;
  Result result;
  return Fill<Response>(ask, request, scene, reply, query, result);
}

// A search may expand millions of cells, so they go in rows: x, y, z and a count for each.
absl::StatusOr<Reply> RowsOf(const World& world, const std::vector<Point>& trace) {
  JERBOA_ASSIGN_OR_RETURN(const MapView view, ViewFrame(world));
  const GridView& grid = view.grid.value();
  std::vector<std::array<int32_t, 3>> cells;
  cells.reserve(trace.size());
  for (const Point& point : trace) {
    const Point cell = (point - grid.origin) * (1 / grid.cell_size);
    cells.push_back({static_cast<int32_t>(point.z), static_cast<int32_t>(std::floor(cell.y)),
                     static_cast<int32_t>(std::floor(cell.x))});
  }
  std::ranges::sort(cells);
  std::vector<int32_t> rows;
  std::array<int32_t, 3> next{};
  for (const auto& [z, y, x] : cells) {
    if (rows.empty() || next != std::array{z, y, x}) rows.insert(rows.end(), {x, y, z, 0});
    ++rows.back();
    next = {z, y, x + 1};
  }
  return Reply(rows);
}

}  // namespace

// Noting the nodes slows a search, so the time is that of runs without.
absl::Status AnswerPath(const v1::FindPathRequest& request, const Scene& scene, Reply& reply) {
  const World& world = scene.world();
  PathQuery query;
  Path path;
  JERBOA_RETURN_IF_ERROR(
      Fill<v1::FindPathResponse>(&World::FindPath, request, scene, reply, query, path));
  query.observe = true;
  JERBOA_RETURN_IF_ERROR(world.FindPath(query, scene.workspace, path));
  v1::FindPathResponse response;  // Again, since an index may have arrived meanwhile.
  ToProto(path, world.info(), response);
  reply["response"] = ReplyOf(response);
  JERBOA_ASSIGN_OR_RETURN(reply["trace"], world.info().kind == MapKind::kGrid
                                              ? RowsOf(world, path.trace)
                                              : absl::StatusOr<Reply>(ReplyOf(path.trace)));
  return absl::OkStatus();
}

absl::Status AnswerTrip(const v1::FindRouteRequest& request, const Scene& scene, Reply& reply) {
  RouteQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  v1::FindRouteResponse response;
  const auto search = [&] {
    response.Clear();
    return AnswerRoute(request, query, scene.target, scene.pins, scene.workspace, response);
  };
  JERBOA_RETURN_IF_ERROR(TimeSearch(search, reply));
  reply["response"] = ReplyOf(response);
  // Elsewhere a route's search is among warps, which are no places to draw.
  if (scene.world().info().kind != MapKind::kVenue || !StaysOnItsMap(request, scene.world()))
    return absl::OkStatus();
  reply["trace"] = Reply::array();
  if (response.expanded() == 0) return absl::OkStatus();
  query.trace = true;
  query.start.map = query.goal.map = "";
  JERBOA_ASSIGN_OR_RETURN(const Route route, scene.world().FindRoute(query, scene.workspace));
  reply["trace"] = ReplyOf(route.trace);
  return absl::OkStatus();
}

absl::Status AnswerReach(const v1::ReachRequest& request, const Scene& scene, Reply& reply) {
  return Fill<v1::ReachResponse>(&World::Reach, request, scene, reply);
}

absl::Status AnswerFlee(const v1::FleeRequest& request, const Scene& scene, Reply& reply) {
  return Fill<v1::FleeResponse>(&World::Flee, request, scene, reply);
}

absl::Status AnswerSurround(const v1::SurroundRequest& request, const Scene& scene, Reply& reply) {
  return Fill<v1::SurroundResponse>(&World::Surround, request, scene, reply);
}

absl::Status AnswerRay(const v1::RaycastRequest& request, const Scene& scene, Reply& reply) {
  RayQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  RayResult result;
  const auto cast = [&]() -> absl::Status {
    JERBOA_ASSIGN_OR_RETURN(result, scene.world().Raycast(query, scene.workspace));
    return absl::OkStatus();
  };
  JERBOA_RETURN_IF_ERROR(TimeSearch(cast, reply));
  v1::RaycastResponse response;
  ToProto(result, response);
  reply["response"] = ReplyOf(response);
  return absl::OkStatus();
}

absl::Status AnswerFlow(const v1::GetFlowFieldRequest& request, const Scene& scene, Reply& reply) {
  FlowQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  JERBOA_RETURN_IF_ERROR(CheckReplyBytes(
      static_cast<size_t>(CellsListed(scene.world().info(), query.window, query.floors)),
      scene.options));
  JERBOA_ASSIGN_OR_RETURN(FlowField field, scene.world().GetFlowField(query, scene.workspace));
  field.costs = {};
  v1::GetFlowFieldResponse response;
  ToProto(field, response);
  reply["response"] = ReplyOf(response);
  return absl::OkStatus();
}

}  // namespace jerboa::viewer
