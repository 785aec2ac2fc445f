#include "service/viewer/calls.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <nlohmann/json.hpp>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "jerboa/v1/admin_service.pb.h"
#include "service/convert/convert.h"
#include "service/convert/json.h"

namespace jerboa {
namespace {

using Reply = nlohmann::json;

constexpr std::chrono::seconds kViewerTimeout(20);
constexpr size_t kListedPatches = 500;
constexpr size_t kListedInstances = 200;

// What a call has on its worker.
struct Scene {
  const World& world;  // With the page's own patches.
  Workspace& workspace;
  Pins& pins;
  const ServiceOptions& options;
};

Reply ReplyOf(const google::protobuf::Message& message) {
  return Reply::parse(ToJson(message, /*with_defaults=*/true));
}

// x, y and z of each point in turn.
Reply ReplyOf(const std::vector<Point>& points) {
  std::vector<double> numbers;
  for (const Point& point : points) numbers.insert(numbers.end(), {point.x, point.y, point.z});
  return numbers;
}

// A value for each cell, as pairs of a value and how many cells in a row have it.
template <class Value>
Reply RunsOf(const std::vector<Value>& cells) {
  Reply runs = Reply::array();
  for (size_t first = 0, end = 0; first < cells.size(); first = end) {
    while (end < cells.size() && cells[end] == cells[first]) ++end;
    runs.push_back(cells[first]);
    runs.push_back(end - first);
  }
  return runs;
}

Reply ReplyOf(const FloorView& floor) {
  Reply figures = Reply::array();
  for (const Figure& figure : floor.figures) {
    Reply& drawn = figures.emplace_back();
    drawn["kind"] = figure.kind;
    drawn["id"] = figure.id;
    drawn["name"] = figure.name;
    drawn["filled"] = figure.filled;
    drawn["shut"] = figure.shut;
    drawn["region"] = figure.region;
    drawn["rings"].push_back(ReplyOf(figure.points));
    for (const std::vector<Point>& hole : figure.holes) drawn["rings"].push_back(ReplyOf(hole));
  }
  Reply reply;
  reply["id"] = floor.id;
  reply["name"] = floor.name;
  reply["ordinal"] = floor.ordinal;
  reply["figures"] = std::move(figures);
  return reply;
}

absl::Status CheckReplyBytes(size_t bytes, const ServiceOptions& options) {
  if (bytes <= options.max_reply_bytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the reply would have ", bytes, " bytes, above the limit of ",
                   options.max_reply_bytes, " (--max-reply-bytes)"));
}

// Refuses, before the work is done, a window that the API would refuse. The page draws one floor,
// which is the lowest unless it asks for another.
template <class Query>
absl::Status FitWindow(Query& query, double bytes_per_cell, const Scene& scene) {
  const WorldInfo& map = scene.world.info();
  if (!query.floors) query.floors = {map.shape.floors.min, map.shape.floors.min};
  return CheckReplyBytes(
      static_cast<size_t>(bytes_per_cell * CellsListed(map, query.window, query.floors)),
      scene.options);
}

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

absl::Status AnswerView(const v1::GetMapRequest& request, const Scene& scene, Reply& reply) {
  ViewQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  JERBOA_RETURN_IF_ERROR(FitWindow(query, query.costs ? 5 : 1, scene));
  JERBOA_ASSIGN_OR_RETURN(const MapView view, scene.world.View(query));
  if (view.grid) {
    reply["cell_size"] = view.grid->cell_size;
    reply["origin"] = ReplyOf(std::vector<Point>{view.grid->origin});
    reply["world_units"] = view.grid->world_units;
    reply["costs"] = RunsOf(view.grid->costs);
    reply["regions"] = RunsOf(view.grid->regions);
    return absl::OkStatus();
  }
  reply["y_up"] = view.y_up;
  reply["geographic"] = view.geographic;
  reply["floors"] = Reply::array();
  for (const FloorView& floor : view.floors) reply["floors"].push_back(ReplyOf(floor));
  return absl::OkStatus();
}

absl::Status AnswerInstances(const v1::GetMapRequest& request, const Scene& scene, Reply& reply) {
  reply["names"] = scene.pins.InstancesOf(request.map(), kListedInstances);
  return absl::OkStatus();
}

// Lists only the patches on top, which are the latest.
absl::Status AnswerInstance(const v1::GetMapRequest& /*request*/, const Scene& scene,
                            Reply& reply) {
  const PatchSet& patches = scene.world.patches();
  reply["serial"] = scene.world.serial();
  reply["count"] = patches.size();
  reply["patches"] = Reply::array();
  size_t left = patches.size();
  patches.ForEach([&](const PatchSet::Entry& patch) {
    if (left-- > kListedPatches) return;
    v1::Patch message;
    ToProto(*patch, message);
    reply["patches"].push_back(ReplyOf(message));
  });
  return absl::OkStatus();
}

// A search may expand millions of cells, so they go as runs over the whole grid.
absl::StatusOr<Reply> GridTrace(const Scene& scene, const std::vector<Point>& trace) {
  ViewQuery whole;
  JERBOA_RETURN_IF_ERROR(FitWindow(whole, 0.125, scene));
  const GridShape& shape = scene.world.info().shape;
  JERBOA_ASSIGN_OR_RETURN(const MapView view,
                          scene.world.View({.window = Box{shape.extent.min, shape.extent.min}}));
  const GridView& grid = view.grid.value();
  std::vector<uint8_t> expanded(static_cast<size_t>(grid.width) * grid.height);
  for (const Point& point : trace) {
    const auto x =
        static_cast<size_t>((point.x - grid.origin.x) / grid.cell_size - shape.extent.min.x);
    const auto y =
        static_cast<size_t>((point.y - grid.origin.y) / grid.cell_size - shape.extent.min.y);
    if (point.z == shape.floors.min) expanded.at(y * grid.width + x) = 1;
  }
  return RunsOf(expanded);
}

// Tracing slows a search and can change the choice of solver. So the answer and its time come from
// the query as a game would send it, and the nodes from another run of the solver that answered.
absl::Status AnswerPath(const v1::FindPathRequest& request, const Scene& scene, Reply& reply) {
  PathQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  Path path;
  const auto search = [&] { return scene.world.FindPath(query, scene.workspace, path); };
  JERBOA_RETURN_IF_ERROR(TimeSearch(search, reply));
  v1::FindPathResponse response;
  ToProto(path, scene.world.info(), response);
  reply["path"] = ReplyOf(response);

  if (path.solver != Solver::kIndex && path.expanded > 0) {
    query.solver = path.solver;
    query.trace = true;
    const absl::Status traced = search();
    if (absl::IsCancelled(traced)) return traced;
    if (!traced.ok()) path.Clear();
  }
  if (scene.world.info().kind == MapKind::kGrid) {
    JERBOA_ASSIGN_OR_RETURN(reply["trace"], GridTrace(scene, path.trace));
  } else {
    reply["trace"] = ReplyOf(path.trace);
  }
  return absl::OkStatus();
}

absl::Status AnswerRoute(const v1::FindRouteRequest& request, const Scene& scene, Reply& reply) {
  RouteQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  Route route;
  const auto search = [&]() -> absl::Status {
    JERBOA_ASSIGN_OR_RETURN(route, scene.world.FindRoute(query, scene.workspace));
    return absl::OkStatus();
  };
  JERBOA_RETURN_IF_ERROR(TimeSearch(search, reply));
  query.trace = true;
  JERBOA_RETURN_IF_ERROR(search());
  v1::FindRouteResponse response;
  ToProto(route, response);
  reply["route"] = ReplyOf(response);
  reply["trace"] = ReplyOf(route.trace);
  return absl::OkStatus();
}

absl::Status AnswerFlow(const v1::GetFlowFieldRequest& request, const Scene& scene, Reply& reply) {
  FlowQuery query;
  JERBOA_RETURN_IF_ERROR(FromProto(request, query));
  JERBOA_RETURN_IF_ERROR(FitWindow(query, 1, scene));
  JERBOA_ASSIGN_OR_RETURN(FlowField field, scene.world.GetFlowField(query, scene.workspace));
  field.costs = {};
  v1::GetFlowFieldResponse response;
  ToProto(field, response);
  reply = ReplyOf(response);
  return absl::OkStatus();
}

// `world` without `ignored` and under the page's patches. It is held to an instance's limits, but
// never stored.
absl::StatusOr<std::shared_ptr<const World>> WithScratch(const World& world,
                                                         const std::vector<std::string>& ignored,
                                                         const std::vector<Patch>& patches,
                                                         const InstanceLimits& limits) {
  if (ignored.empty() && patches.empty()) return world.shared_from_this();
  if (world.patches().size() + patches.size() > limits.max_patches) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "an instance may hold at most ", limits.max_patches, " patches (--max-patches)"));
  }
  JERBOA_ASSIGN_OR_RETURN(std::shared_ptr<const World> scratch, world.Change(ignored, patches));
  if (scratch->Bytes() <= limits.max_instance_bytes) return scratch;
  return absl::ResourceExhaustedError(absl::StrCat("the patches would take more than ",
                                                   limits.max_instance_bytes,
                                                   " bytes (--max-instance-bytes)"));
}

template <class Request, absl::Status (*kAnswer)(const Request&, const Scene&, Reply&)>
absl::StatusOr<std::string> OnWorker(Service& service, const Caller& caller,
                                     std::string_view body) {
  const size_t line_end = std::min(body.find('\n'), body.size());
  Request request;
  JERBOA_RETURN_IF_ERROR(FromJson(body.substr(0, line_end), request));
  std::vector<Patch> patches;
  if (line_end + 1 < body.size()) {
    JERBOA_ASSIGN_OR_RETURN(patches, PatchesFromJson(body.substr(line_end + 1)));
  }
  const std::vector<std::string> ignored(request.ignore_patches().begin(),
                                         request.ignore_patches().end());
  const ServiceOptions& options = service.options();
  Reply reply;
  const auto work = [&](Pins& pins, Workspace& workspace) -> absl::Status {
    JERBOA_ASSIGN_OR_RETURN(const Target target,
                            pins.Peek(request.map(), request.instance(), request.min_revision()));
    JERBOA_ASSIGN_OR_RETURN(const std::shared_ptr<const World> world,
                            WithScratch(*target.world, ignored, patches, options.instances));
    JERBOA_RETURN_IF_ERROR(kAnswer(request, {*world, workspace, pins, options}, reply));
    reply["revision"] = absl::StrCat(target.revision);
    return absl::OkStatus();
  };
  JERBOA_RETURN_IF_ERROR(service.Run(caller, work, kViewerTimeout));
  std::string text = reply.dump(-1, ' ', false, Reply::error_handler_t::replace);
  JERBOA_RETURN_IF_ERROR(CheckReplyBytes(text.size(), options));
  return text;
}

absl::StatusOr<std::string> AnswerMaps(Service& service, const Caller& caller,
                                       std::string_view /*body*/) {
  JERBOA_ASSIGN_OR_RETURN(const std::string bytes,
                          service.Ask(caller, Method::kListMaps, "", kViewerTimeout));
  v1::ListMapsResponse maps;
  if (!maps.ParseFromString(bytes)) return absl::InternalError("the list of maps is unreadable");
  return ToJson(maps, /*with_defaults=*/true);
}

}  // namespace

std::span<const ViewerCall> ViewerCalls() {
  static constexpr std::array<ViewerCall, 7> kCalls = {{
      {"maps", AnswerMaps},
      {"view", OnWorker<v1::GetMapRequest, AnswerView>},
      {"instances", OnWorker<v1::GetMapRequest, AnswerInstances>},
      {"instance", OnWorker<v1::GetMapRequest, AnswerInstance>},
      {"path", OnWorker<v1::FindPathRequest, AnswerPath>},
      {"route", OnWorker<v1::FindRouteRequest, AnswerRoute>},
      {"flow", OnWorker<v1::GetFlowFieldRequest, AnswerFlow>},
  }};
  return kCalls;
}

}  // namespace jerboa
