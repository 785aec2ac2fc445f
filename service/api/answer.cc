#include <google/protobuf/arena.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "service/api/handlers.h"
#include "service/api/list_limits.h"
#include "service/api/routes.h"
#include "service/api/wire.h"
#include "service/convert/convert.h"
#include "solvers/world/planner.h"

namespace jerboa {
namespace {

// The lists of a window with more cells than this are serialized in steps.
constexpr size_t kBulkCells = 64 << 10;

// One query on its way through a worker.
struct Asking {
  Method method;
  std::string_view request;
  Backend& backend;
  const QueryContext& context;
  Turn& turn;
  Target target;
  int outcome = Metrics::kNoOutcome;
  SearchFacts search;
  std::string bulk;  // Fields of the reply that are too long to be serialized in one go.
};

// What a worker's results are written to, so that they stop allocating.
struct Results : Workspace::Part {
  size_t Bytes() const override {
    size_t points = path.points.capacity() + reach.points.capacity();
    for (const Path& each : paths) points += each.points.capacity();
    return points * sizeof(Point) + (reach.costs.capacity() + costs.capacity()) * sizeof(double);
  }

  template <class Result>
  Result& Of() {
    return std::get<Result&>(std::tie(path, reach, paths, costs));
  }

  Path path;
  ReachResult reach;
  std::vector<Path> paths;
  std::vector<double> costs;
};

absl::Status Solve(const v1::FindPathRequest& /*request*/, const PathQuery& query,
                   const World& world, Asking& asking, v1::FindPathResponse& response) {
  Path& path = asking.turn.workspace().Get<Results>().path;
  JERBOA_RETURN_IF_ERROR(world.FindPath(query, asking.turn.workspace(), path));
  asking.search.solver = path.solver;
  asking.search.note = path.note;
  ToProto(path, world.info(), response);
  return absl::OkStatus();
}

// Refuses, before the work is done, a window whose cells alone would overfill the reply.
template <class Query>
absl::Status ReserveWindow(const Query& query, double bytes_per_cell, const World& world,
                           Asking& asking) {
  constexpr size_t kOtherFieldBytes = 256;
  const auto bytes = static_cast<size_t>(
      std::min(1e18, bytes_per_cell * CellsListed(world.info(), query.window, query.floors)));
  JERBOA_RETURN_IF_ERROR(asking.backend.CheckReplySize(bytes));
  if (bytes > kBulkCells) asking.bulk.reserve(bytes + kOtherFieldBytes);
  return absl::OkStatus();
}

absl::Status Solve(const v1::GetFlowFieldRequest& request, const FlowQuery& query,
                   const World& world, Asking& asking, v1::GetFlowFieldResponse& response) {
  JERBOA_RETURN_IF_ERROR(ReserveWindow(query, request.directions_only() ? 1 : 5, world, asking));
  JERBOA_ASSIGN_OR_RETURN(FlowField field, world.GetFlowField(query, asking.turn.workspace()));
  if (request.directions_only()) field.costs.clear();
  if (field.directions.size() > kBulkCells) {
    using Response = v1::GetFlowFieldResponse;
    const std::vector<uint8_t> directions = std::exchange(field.directions, {});
    AppendField(Response::kDirectionsFieldNumber,
                {reinterpret_cast<const char*>(directions.data()), directions.size()}, asking.bulk);
    AppendField(Response::kCostsFieldNumber, std::exchange(field.costs, {}), asking.bulk);
  }
  ToProto(field, response);
  return absl::OkStatus();
}

absl::Status Solve(const v1::GetMapRequest& /*request*/, const ViewQuery& query, const World& world,
                   Asking& asking, v1::GetMapResponse& response) {
  if (world.info().kind != MapKind::kGrid) {
    if (query.window || query.regions || query.costs || query.exits) {
      return absl::InvalidArgumentError("window, regions, costs and exits are for grid maps only");
    }
    response.set_kind(static_cast<v1::MapKind>(world.info().kind));
    return absl::OkStatus();
  }
  const double bytes_per_cell =
      0.125 + (query.regions ? 1 : 0) + (query.costs ? 4 : 0) + (query.exits ? 1 : 0);
  JERBOA_RETURN_IF_ERROR(ReserveWindow(query, bytes_per_cell, world, asking));
  JERBOA_ASSIGN_OR_RETURN(MapView view, world.View(query));
  GridView& grid = view.grid.value();
  if (grid.walkable.size() * 8 > kBulkCells) {
    using Response = v1::GetMapResponse;
    AppendField(Response::kWalkableFieldNumber, std::exchange(grid.walkable, {}), asking.bulk);
    AppendField(Response::kCostsFieldNumber, std::exchange(grid.costs, {}), asking.bulk);
    AppendField(Response::kRegionsFieldNumber, std::exchange(grid.regions, {}), asking.bulk);
    if (query.exits)
      AppendField(Response::kExitsFieldNumber, std::exchange(grid.exits, {}), asking.bulk);
  }
  ToProto(grid, response);
  return absl::OkStatus();
}

absl::Status Solve(const v1::FindRouteRequest& request, const RouteQuery& query, const World& world,
                   Asking& asking, v1::FindRouteResponse& response) {
  return AnswerRoute(request, query, {asking.target.map, &world, asking.target.revision},
                     asking.context.pins, asking.turn.workspace(), response);
}

// For the queries that need nothing but one call of the world.
template <class Query, class Result, class Response>
absl::Status SolveBy(absl::StatusOr<Result> (World::*ask)(const Query&, Workspace&) const,
                     const Query& query, const World& world, Asking& asking, Response& response) {
  JERBOA_ASSIGN_OR_RETURN(const Result result, (world.*ask)(query, asking.turn.workspace()));
  ToProto(result, response);
  return absl::OkStatus();
}

template <class Query, class Result, class Response>
absl::Status SolveBy(absl::Status (World::*ask)(const Query&, Workspace&, Result&) const,
                     const Query& query, const World& world, Asking& asking, Response& response) {
  Result& result = asking.turn.workspace().Get<Results>().Of<Result>();
  JERBOA_RETURN_IF_ERROR((world.*ask)(query, asking.turn.workspace(), result));
  ToProto(result, world.info(), response);
  return absl::OkStatus();
}

// Where an answer may be cached, and under what key. The world fixes the map, its settings and its
// patches; the request holds all the rest.
template <class Request, class Query>
AnswerCache* CacheFor(const Request& request, const Query& query, const Asking& asking,
                      std::string& key) {
  AnswerCache& cache =
      std::is_same_v<Query, FlowQuery> ? asking.backend.flow_fields : asking.backend.paths;
  if (!cache.enabled() || asking.search.crowd != nullptr) return nullptr;
  PathPlan plan{.cacheable = std::is_same_v<Query, FlowQuery>};
  if constexpr (std::is_same_v<Query, RouteQuery>)
    plan.cacheable = StaysOnItsMap(request, *asking.target.world);
  if constexpr (std::is_same_v<Query, PathQuery>) {
    if (!asking.target.world->PlanPath(query, plan).ok()) return nullptr;
  }
  if (!plan.cacheable) return nullptr;
  const std::array<uint64_t, 4> head = {asking.target.world->serial(), asking.target.revision,
                                        static_cast<uint64_t>(asking.method), plan.edition};
  key.reserve(sizeof(head) + asking.request.size());
  key.append(reinterpret_cast<const char*>(head.data()), sizeof(head)).append(asking.request);
  return &cache;
}

template <class Request>
bool LikelyLong(const Request& request) {
  if constexpr (std::is_same_v<Request, v1::FindPathRequest>) {
    return request.solver() == v1::SOLVER_DIJKSTRA || request.solver() == v1::SOLVER_BFS;
  } else {
    return std::is_same_v<Request, v1::GetFlowFieldRequest>;
  }
}

// Parses the request, and finds what it names.
template <class Request, class Query>
absl::Status ReadQuery(Asking& asking, Request& request, Query& query) {
  if (asking.request.size() > kUncountedBytes) {
    const size_t most_ignored =
        std::max(asking.backend.options.instances.max_patches, InstanceLimits().max_patches);
    JERBOA_RETURN_IF_ERROR(CheckLists(asking.request, *Request::descriptor(), most_ignored));
  }
  JERBOA_RETURN_IF_ERROR(ParseRequest(asking.request, request));
  const auto& shared = *SharedPart(request);
  JERBOA_ASSIGN_OR_RETURN(asking.target, asking.context.pins.Find(shared.map(), shared.instance(),
                                                                  shared.min_revision()));
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  if constexpr (requires { query.crowd; }) {
    JERBOA_ASSIGN_OR_RETURN(query.crowd, asking.context.crowds.Find(shared.crowd()));
    asking.search.crowd = query.crowd;
  }
  return absl::OkStatus();
}

// Null if the request ignores no patch.
template <class Request>
absl::StatusOr<std::shared_ptr<const World>> WithoutIgnored(const Request& request,
                                                            const Target& target) {
  if (request.ignore_patches().empty()) return nullptr;
  if (request.instance().empty())
    return absl::InvalidArgumentError("ignore_patches needs an instance");
  const std::vector<std::string> ids(request.ignore_patches().begin(),
                                     request.ignore_patches().end());
  return target.world->Change(ids, {});
}

template <class Response>
absl::Status WriteReply(Asking& asking, Response& response, std::string& reply) {
  response.set_map_version(asking.target.map->version);
  response.set_revision(asking.target.revision);
  const size_t bytes = response.ByteSizeLong();
  const size_t bulk_bytes = asking.bulk.size();
  JERBOA_RETURN_IF_ERROR(asking.backend.CheckReplySize(bulk_bytes + bytes));
  reply = std::move(asking.bulk);
  reply.resize(bulk_bytes + bytes);
  response.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(&reply[bulk_bytes]));
  return absl::OkStatus();
}

absl::Status AnswerPaths(Asking& asking, std::string& reply) {
  std::unique_ptr<PathsInProgress>& paths = asking.context.unfinished;
  asking.turn.BeginSearch(/*likely_long=*/false);
  if (paths == nullptr) {
    auto fresh = std::make_unique<PathsInProgress>();
    v1::FindPathsRequest request;
    JERBOA_RETURN_IF_ERROR(ReadQuery(asking, request, fresh->query));
    fresh->target = asking.target;
    JERBOA_ASSIGN_OR_RETURN(fresh->world, WithoutIgnored(request.query(), asking.target));
    if (fresh->world == nullptr) fresh->world = asking.target.world->shared_from_this();
    paths = std::move(fresh);
  }
  asking.target = paths->target;
  JERBOA_RETURN_IF_ERROR(paths->Continue(asking.turn, asking.backend));
  asking.search.expanded = paths->expanded;
  return WriteReply(asking, paths->response, reply);
}

template <class Request, class Query, class Response, auto kAsk = nullptr>
absl::Status AnswerAs(Asking& asking, std::string& reply) {
  alignas(std::max_align_t) std::array<char, 4096> block;
  google::protobuf::Arena arena(block.data(), block.size());
  Request& request = *google::protobuf::Arena::CreateMessage<Request>(&arena);
  Query query;
  JERBOA_RETURN_IF_ERROR(ReadQuery(asking, request, query));
  std::string key;
  AnswerCache* const cache = CacheFor(request, query, asking, key);
  if (cache != nullptr) {
    if (const auto cached = cache->Find(key)) {
      reply.clear();
      AppendInSteps(cached->reply, reply);
      asking.outcome = cached->outcome;
      return absl::OkStatus();
    }
  }

  Response& response = *google::protobuf::Arena::CreateMessage<Response>(&arena);
  if (!asking.turn.BeginSearch(LikelyLong(request))) return absl::CancelledError();
  JERBOA_ASSIGN_OR_RETURN(const auto without_ignored, WithoutIgnored(request, asking.target));
  const World& world = without_ignored != nullptr ? *without_ignored : *asking.target.world;
  if constexpr (std::is_null_pointer_v<decltype(kAsk)>) {
    JERBOA_RETURN_IF_ERROR(Solve(request, query, world, asking, response));
  } else {
    JERBOA_RETURN_IF_ERROR(SolveBy(kAsk, query, world, asking, response));
  }
  if constexpr (requires { response.outcome(); }) asking.outcome = response.outcome();
  if constexpr (requires { response.expanded(); }) asking.search.expanded = response.expanded();
  JERBOA_RETURN_IF_ERROR(WriteReply(asking, response, reply));
  if (cache != nullptr) {
    CachedAnswer answer{.outcome = asking.outcome};
    AppendInSteps(reply, answer.reply);
    cache->Insert(std::move(key), std::move(answer), asking.target.world->weak_from_this());
  }
  return absl::OkStatus();
}

// In the order of Method.
constexpr std::array<absl::Status (*)(Asking&, std::string&), kQueryMethods> kAnswerers = {
    AnswerAs<v1::FindPathRequest, PathQuery, v1::FindPathResponse>,
    AnswerAs<v1::RaycastRequest, RayQuery, v1::RaycastResponse, &World::Raycast>,
    AnswerAs<v1::NearestWalkableRequest, NearestQuery, v1::NearestWalkableResponse,
             &World::NearestWalkable>,
    AnswerAs<v1::RandomPointRequest, RandomPointQuery, v1::RandomPointResponse,
             &World::RandomPoint>,
    AnswerAs<v1::CheckPathRequest, CheckPathQuery, v1::CheckPathResponse, &World::CheckPath>,
    AnswerAs<v1::SlideRequest, SlideQuery, v1::SlideResponse, &World::Slide>,
    AnswerAs<v1::GetFlowFieldRequest, FlowQuery, v1::GetFlowFieldResponse>,
    AnswerAs<v1::GetMapRequest, ViewQuery, v1::GetMapResponse>,
    AnswerAs<v1::FindRouteRequest, RouteQuery, v1::FindRouteResponse>,
    AnswerAs<v1::ReachRequest, ReachQuery, v1::ReachResponse, &World::Reach>,
    AnswerAs<v1::FleeRequest, FleeQuery, v1::FleeResponse, &World::Flee>,
    AnswerAs<v1::SurroundRequest, SurroundQuery, v1::SurroundResponse, &World::Surround>,
    AnswerAs<v1::GetCostsRequest, CostsQuery, v1::GetCostsResponse, &World::GetCosts>,
    AnswerPaths};

}  // namespace

absl::Status AnswerQuery(Method method, std::string_view request, Backend& backend,
                         const QueryContext& context, Turn& turn, std::string& reply) {
  Asking asking = {method, request, backend, context, turn};
  bool threw = true;
  absl::Status status = Guarded([&] {
    absl::Status answered =
        OnWorker(turn, [&] { return kAnswerers[static_cast<size_t>(method)](asking, reply); });
    threw = false;
    return answered;
  });
  if (threw) turn.workspace().Shrink(0);  // It may have been left half changed.
  Clock::duration took = turn.EndSearch();
  if (context.unfinished != nullptr) took = context.unfinished->earlier_turns += took;
  if (absl::IsCancelled(status) && turn.interrupted()) return status;
  context.unfinished.reset();

  const std::chrono::duration<double, std::milli> slow(backend.options.slow_query_ms);
  if (slow.count() > 0 && took >= slow && asking.target.map != nullptr) {
    LogSlowQuery(method, request, asking.target, took, asking.search, backend);
  }
  if (!absl::IsCancelled(status)) {
    backend.metrics.CountQuery(turn.worker(), method,
                               status.ok() ? asking.outcome : Metrics::kErrorOutcome, took,
                               asking.search.expanded);
  }
  if (status.ok() && method == Method::kFindPath) {
    const std::optional<Solver> solver = asking.search.solver;
    backend.metrics.CountPath(turn.worker(),
                              solver ? static_cast<int>(*solver) : Metrics::kFromCache, took);
  }
  return status;
}

}  // namespace jerboa
