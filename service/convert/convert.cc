#include "service/convert/convert.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "solvers/search/number_checks.h"

namespace jerboa {
namespace {

// Enums are converted by number.
static_assert(static_cast<int>(Solver::kAnyAngle) == v1::Solver_MAX);
static_assert(static_cast<int>(Heuristic::kOctile) == v1::Heuristic_MAX);
static_assert(static_cast<int>(Shape::kCostOnly) == v1::Shape_MAX);
static_assert(static_cast<int>(Outcome::kOutOfBounds) == v1::Outcome_MAX);
static_assert(static_cast<int>(RangeMetric::kManhattan) == v1::Metric_MAX);
static_assert(static_cast<int>(RayMode::kSight) == v1::RayMode_MAX);
static_assert(static_cast<int>(MapKind::kVenue) == v1::MapKind_MAX);
static_assert(static_cast<int>(Lattice::kStaggered) == v1::Lattice_MAX);

// Leaves `value` at its default for the number 0.
template <class Enum>
absl::Status ReadEnum(int number, int max, const char* name, Enum& value) {
  if (number < 0 || number > max) {
    return absl::InvalidArgumentError(absl::StrCat("this server knows no ", name, " ", number));
  }
  if (number != 0) value = static_cast<Enum>(number);
  return absl::OkStatus();
}

absl::Status Require(bool present, const char* name) {
  if (present) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(name, " is missing"));
}

Point Read(const v1::Point& point) { return {point.x(), point.y(), point.z()}; }

RouteEnd Read(const v1::RouteEnd& end) {
  return {end.place(), end.floor(), end.x(), end.y(), end.z(), end.map()};
}

std::vector<Point> Read(const google::protobuf::RepeatedPtrField<v1::Point>& messages) {
  std::vector<Point> points;
  points.reserve(messages.size());
  for (const v1::Point& point : messages) {
    if (points.size() % 4096 == 4095) Checkpoint();
    points.push_back(Read(point));
  }
  return points;
}

using Column = google::protobuf::RepeatedField<float>;

// `prefix` stands before x, y and z in the fields' names.
absl::Status ReadColumns(const Column& x, const Column& y, const Column& z, const char* prefix,
                         std::vector<Point>& points) {
  const int count = x.size();
  if (y.size() != count || (z.size() != count && !z.empty())) {
    return absl::InvalidArgumentError(absl::StrCat(prefix, "x, ", prefix, "y and ", prefix,
                                                   "z must be of one length, but have ", count,
                                                   ", ", y.size(), " and ", z.size(), " values"));
  }
  points.resize(count);
  std::ranges::transform(x, y, points.begin(), [](float a, float b) { return Point{a, b}; });
  for (int i = 0; i < z.size(); ++i) points[i].z = z[i];
  return absl::OkStatus();
}

template <class Request, class Query>
void ReadMover(const Request& request, Query& query) {
  query.profile = request.profile();
  query.avoid.reserve(request.avoid_size());
  for (const v1::Area& message : request.avoid()) {
    AvoidedArea& area = query.avoid.emplace_back();
    if (message.has_center()) area.center = Read(message.center());
    if (message.has_min()) area.min = Read(message.min());
    if (message.has_max()) area.max = Read(message.max());
    area.radius = message.radius();
    area.cost = message.cost();
  }
}

absl::Status ReadRange(const v1::Range& message, GoalRange& range) {
  range = {message.min(), message.max(), message.needs_sight()};
  return ReadEnum(message.metric(), v1::Metric_MAX, "metric", range.metric);
}

// All but the start and the goal.
absl::Status ReadOptions(const v1::FindPathRequest& request, PathQuery& query) {
  JERBOA_RETURN_IF_ERROR(ReadEnum(request.solver(), v1::Solver_MAX, "solver", query.solver));
  JERBOA_RETURN_IF_ERROR(
      ReadEnum(request.heuristic(), v1::Heuristic_MAX, "heuristic", query.heuristic));
  JERBOA_RETURN_IF_ERROR(ReadEnum(request.shape(), v1::Shape_MAX, "shape", query.shape));
  ReadMover(request, query);
  query.snap_radius = request.snap_radius();
  query.allow_partial = request.allow_partial();
  query.max_expansions = request.max_expansions();
  query.max_cost = request.max_cost();
  query.clip_cost = request.clip_cost();
  query.has.assign(request.has().begin(), request.has().end());
  query.other_goals = Read(request.other_goals());
  return request.has_range() ? ReadRange(request.range(), query.range.emplace()) : absl::OkStatus();
}

template <class Request, class Query>
absl::Status ReadEnds(const Request& request, Query& query) {
  JERBOA_RETURN_IF_ERROR(Require(request.has_start(), "start"));
  JERBOA_RETURN_IF_ERROR(Require(request.has_goal(), "goal"));
  query.start = Read(request.start());
  query.goal = Read(request.goal());
  return absl::OkStatus();
}

template <class Request, class Query>
absl::Status ReadWindow(const Request& request, Query& query) {
  if (!request.has_window()) return absl::OkStatus();
  const v1::Window& window = request.window();
  JERBOA_RETURN_IF_ERROR(Require(window.has_max(), "window.max"));
  query.window = {{window.min().x(), window.min().y()}, {window.max().x(), window.max().y()}};
  query.floors = {window.min().z(), window.max().z()};
  if (query.window->empty())
    return absl::InvalidArgumentError("window.max is left of or above window.min");
  return absl::OkStatus();
}

void Write(const Point& point, v1::Point* message) {
  message->set_x(static_cast<float>(point.x));
  message->set_y(static_cast<float>(point.y));
  message->set_z(static_cast<float>(point.z));
}

void Write(Cell cell, int32_t floor, v1::Cell* message) {
  message->set_x(cell.x);
  message->set_y(cell.y);
  message->set_z(floor);
}

void Write(const Box& box, const Floors& floors, v1::Window* message) {
  Write(box.min, floors.min, message->mutable_min());
  Write(box.max, floors.max, message->mutable_max());
}

void Write(const Passage& passage, v1::Passage* message) {
  message->set_id(passage.id);
  message->set_kind(passage.kind);
  message->set_name(passage.name);
  message->set_x(passage.x);
  message->set_y(passage.y);
  message->set_z(passage.z);
}

template <class Number>
void WriteAxis(const std::vector<Point>& points, double Point::* axis,
               google::protobuf::RepeatedField<Number>* values) {
  values->Reserve(values->size() + static_cast<int>(points.size()));
  for (const Point& point : points) values->AddAlreadyReserved(static_cast<Number>(point.*axis));
}

// These two append.
template <class Response>
void WritePoints(const std::vector<Point>& points, const WorldInfo& map, Response& response) {
  WriteAxis(points, &Point::x, response.mutable_x());
  WriteAxis(points, &Point::y, response.mutable_y());
  if (map.has_z()) WriteAxis(points, &Point::z, response.mutable_z());
}

template <class Response>
void WriteWay(const Path& path, const WorldInfo& map, Response& response) {
  for (const LinkUse& link : path.links) {
    v1::LinkUse* message = response.add_links();
    message->set_segment(response.x_size() + link.segment);
    message->set_id(link.id);
  }
  WritePoints(path.points, map, response);
}

template <class Response>
void WritePath(const Path& path, const WorldInfo& map, Response& response) {
  response.set_outcome(static_cast<v1::Outcome>(path.outcome));
  response.set_cost(path.cost);
  WriteWay(path, map, response);
}

template <class Response>
void WritePointResult(const PointResult& result, Response& response) {
  response.set_outcome(static_cast<v1::Outcome>(result.outcome));
  if (result.outcome == Outcome::kFound) Write(result.point, response.mutable_point());
}

uint32_t Saturated(uint64_t count) {
  return static_cast<uint32_t>(std::min<uint64_t>(count, std::numeric_limits<uint32_t>::max()));
}

}  // namespace

absl::Status FromProto(const v1::FindPathRequest& request, PathQuery& query) {
  JERBOA_RETURN_IF_ERROR(ReadEnds(request, query));
  return ReadOptions(request, query);
}

absl::Status FromProto(const v1::FindPathsRequest& request, PathsQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckCount(request.start_x_size(), 0, kMaxPaths, "starts"));
  JERBOA_RETURN_IF_ERROR(CheckCount(request.goal_x_size(), 0, kMaxPaths, "goals"));
  JERBOA_RETURN_IF_ERROR(
      ReadColumns(request.start_x(), request.start_y(), request.start_z(), "start_", query.starts));
  JERBOA_RETURN_IF_ERROR(
      ReadColumns(request.goal_x(), request.goal_y(), request.goal_z(), "goal_", query.goals));
  if (query.starts.size() != query.goals.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("start_x and goal_x must be of one length, but have ", query.starts.size(),
                     " and ", query.goals.size(), " values"));
  }
  JERBOA_RETURN_IF_ERROR(CheckPoints(query.starts, "start_x, start_y or start_z"));
  JERBOA_RETURN_IF_ERROR(CheckPoints(query.goals, "goal_x, goal_y or goal_z"));
  return ReadOptions(request.query(), query);
}

absl::Status FromProto(const v1::ReachRequest& request, ReachQuery& query) {
  query = {Read(request.start()), request.max_cost()};
  ReadMover(request, query);
  return Require(request.has_start(), "start");
}

absl::Status FromProto(const v1::FleeRequest& request, FleeQuery& query) {
  query = {Read(request.start()), Read(request.threats()), request.distance(), request.clearance(),
           request.max_cost()};
  ReadMover(request, query);
  JERBOA_RETURN_IF_ERROR(ReadEnum(request.shape(), v1::Shape_MAX, "shape", query.shape));
  return Require(request.has_start(), "start");
}

absl::Status FromProto(const v1::SurroundRequest& request, SurroundQuery& query) {
  query = {Read(request.target()), Read(request.movers())};
  ReadMover(request, query);
  JERBOA_RETURN_IF_ERROR(ReadEnum(request.shape(), v1::Shape_MAX, "shape", query.shape));
  JERBOA_RETURN_IF_ERROR(Require(request.has_target(), "target"));
  JERBOA_RETURN_IF_ERROR(Require(request.has_range(), "range"));
  return ReadRange(request.range(), query.range);
}

absl::Status FromProto(const v1::GetCostsRequest& request, CostsQuery& query) {
  query = {Read(request.sources()), Read(request.targets()), request.max_cost()};
  ReadMover(request, query);
  return absl::OkStatus();
}

absl::StatusOr<Crowd> FromProto(const v1::Crowd& crowd) {
  JERBOA_RETURN_IF_ERROR(CheckCount(crowd.x_size(), 0, kMaxBodies, "bodies"));
  std::vector<Point> bodies;
  JERBOA_RETURN_IF_ERROR(ReadColumns(crowd.x(), crowd.y(), crowd.z(), "", bodies));
  return Crowd::Of(std::move(bodies), crowd.radius(), crowd.cost());
}

absl::Status FromProto(const v1::RaycastRequest& request, RayQuery& query) {
  query.profile = request.profile();
  JERBOA_RETURN_IF_ERROR(ReadEnum(request.mode(), v1::RayMode_MAX, "mode", query.mode));
  return ReadEnds(request, query);
}

absl::Status FromProto(const v1::NearestWalkableRequest& request, NearestQuery& query) {
  query = {Read(request.point()), request.radius(), request.profile()};
  return Require(request.has_point(), "point");
}

absl::Status FromProto(const v1::RandomPointRequest& request, RandomPointQuery& query) {
  query = {Read(request.center()), request.radius(), request.seed()};
  query.max_cost = request.max_cost();
  ReadMover(request, query);
  return Require(request.has_center(), "center");
}

absl::Status FromProto(const v1::CheckPathRequest& request, CheckPathQuery& query) {
  JERBOA_RETURN_IF_ERROR(ReadColumns(request.x(), request.y(), request.z(), "", query.points));
  query.links.reserve(request.links_size());
  for (const v1::LinkUse& link : request.links()) {
    if (query.links.size() % 4096 == 4095) Checkpoint();
    query.links.push_back({link.segment(), link.id()});
  }
  query.has.assign(request.has().begin(), request.has().end());
  query.profile = request.profile();
  return absl::OkStatus();
}

absl::Status FromProto(const v1::SlideRequest& request, SlideQuery& query) {
  query.profile = request.profile();
  return ReadEnds(request, query);
}

absl::Status FromProto(const v1::GetFlowFieldRequest& request, FlowQuery& query) {
  query.goals = Read(request.goals());
  query.profile = request.profile();
  return ReadWindow(request, query);
}

absl::Status FromProto(const v1::GetMapRequest& request, ViewQuery& query) {
  query.profile = request.profile();
  query.regions = request.regions();
  query.costs = request.costs();
  query.exits = request.exits();
  return ReadWindow(request, query);
}

absl::Status FromProto(const v1::FindRouteRequest& request, RouteQuery& query) {
  query.accessible = request.accessible();
  query.allow_restricted = request.allow_restricted();
  query.profile = request.profile();
  query.has.assign(request.has().begin(), request.has().end());
  return ReadEnds(request, query);
}

void ToProto(const Path& path, const WorldInfo& map, v1::FindPathResponse& response) {
  WritePath(path, map, response);
  response.set_solver(static_cast<v1::Solver>(path.solver));
  response.set_expanded(Saturated(path.expanded));
  response.set_goal_index(path.goal_index);
  if (*path.note != '\0') response.set_note(path.note);
  response.set_clipped(path.clipped);
  response.set_total_cost(path.total_cost);
}

void AppendPath(const Path& path, const PathQuery& query, const WorldInfo& map,
                v1::FindPathsResponse& response) {
  response.add_outcomes(static_cast<v1::Outcome>(path.outcome));
  response.add_costs(path.cost);
  WriteWay(path, map, response);
  response.add_ends(response.x_size());
  if (!query.other_goals.empty()) response.add_goal_indexes(path.goal_index);
  if (query.clip_cost > 0) {
    response.add_clipped(path.clipped);
    response.add_total_costs(path.total_cost);
  }
  if (*path.note != '\0' && response.note().empty()) response.set_note(path.note);
}

void ToProto(const ReachResult& result, const WorldInfo& map, v1::ReachResponse& response) {
  response.set_outcome(static_cast<v1::Outcome>(result.outcome));
  WritePoints(result.points, map, response);
  response.mutable_costs()->Add(result.costs.begin(), result.costs.end());
}

void ToProto(const Path& path, const WorldInfo& map, v1::FleeResponse& response) {
  WritePath(path, map, response);
}

void ToProto(const std::vector<Path>& paths, const WorldInfo& map, v1::SurroundResponse& response) {
  for (const Path& path : paths) WritePath(path, map, *response.add_paths());
}

void ToProto(const std::vector<double>& costs, const WorldInfo& /*map*/,
             v1::GetCostsResponse& response) {
  response.mutable_costs()->Add(costs.begin(), costs.end());
}

void ToProto(const RayResult& result, v1::RaycastResponse& response) {
  response.set_clear(result.clear);
  Write(result.last, response.mutable_last());
}

void ToProto(const PointResult& result, v1::NearestWalkableResponse& response) {
  WritePointResult(result, response);
}

void ToProto(const PointResult& result, v1::RandomPointResponse& response) {
  WritePointResult(result, response);
}

void ToProto(const CheckPathResult& result, v1::CheckPathResponse& response) {
  response.set_valid(result.valid);
  response.set_failed_segment(result.failed_segment);
  Write(result.last, response.mutable_last());
}

void ToProto(const SlideResult& result, v1::SlideResponse& response) {
  response.set_outcome(static_cast<v1::Outcome>(result.outcome));
  Write(result.end, response.mutable_end());
}

void ToProto(const FlowField& field, v1::GetFlowFieldResponse& response) {
  response.set_outcome(static_cast<v1::Outcome>(field.outcome));
  if (field.outcome == Outcome::kFound)
    Write(field.window, field.floors, response.mutable_window());
  response.set_directions(field.directions.data(), field.directions.size());
  response.mutable_costs()->Add(field.costs.begin(), field.costs.end());
  for (const FlowLink& link : field.links) {
    v1::FlowLink* message = response.add_links();
    Write(link.from, link.from_floor, message->mutable_from());
    Write(link.to, link.to_floor, message->mutable_to());
    message->set_id(link.id);
  }
}

void ToProto(const GridView& view, v1::GetMapResponse& response) {
  response.set_kind(v1::MAP_KIND_GRID);
  response.set_width(view.width);
  response.set_height(view.height);
  response.set_cell_size(view.cell_size);
  Write(view.origin, response.mutable_origin());
  response.set_world_units(view.world_units);
  if (!view.window.empty()) Write(view.window, view.floors, response.mutable_window());
  response.set_walkable(view.walkable);
  response.mutable_regions()->Add(view.regions.begin(), view.regions.end());
  response.mutable_costs()->Add(view.costs.begin(), view.costs.end());
  Write(view.shape.extent, view.shape.floors, response.mutable_extent());
  response.set_has_floors(view.shape.has_floors);
  response.set_lattice(static_cast<v1::Lattice>(view.shape.tiling.lattice));
  response.set_shifts_columns(view.shape.tiling.by_columns);
  response.set_shifts_even(view.shape.tiling.shifts_even);
  response.set_exits(view.exits);
  for (const Point& entrance : view.entrances) {
    Write({static_cast<int32_t>(entrance.x), static_cast<int32_t>(entrance.y)},
          static_cast<int32_t>(entrance.z), response.add_entrances());
  }
}

void ToProto(const Route& route, v1::FindRouteResponse& response) {
  response.set_outcome(static_cast<v1::Outcome>(route.outcome));
  response.set_length(route.length);
  response.set_cost(route.cost);
  response.set_expanded(Saturated(route.expanded));
  for (const RouteLeg& leg : route.legs) {
    v1::RouteLeg* message = response.add_legs();
    message->set_floor(leg.floor);
    message->set_floor_name(leg.floor_name);
    WriteAxis(leg.points, &Point::x, message->mutable_x());
    WriteAxis(leg.points, &Point::y, message->mutable_y());
    if (leg.has_z) WriteAxis(leg.points, &Point::z, message->mutable_z());
    message->set_map(leg.map);
    message->set_length(leg.length);
    if (leg.entry) Write(*leg.entry, message->mutable_entry());
    if (leg.exit) Write(*leg.exit, message->mutable_exit());
    for (const Passage& door : leg.doors) Write(door, message->add_doors());
  }
}

double CellsListed(const WorldInfo& map, const std::optional<Box>& window,
                   const std::optional<Floors>& floors) {
  const GridShape& shape = map.shape;
  const Box cells = shape.extent.Intersect(window.value_or(shape.extent));
  const Floors asked = shape.has_floors ? floors.value_or(shape.floors) : shape.floors;
  const Floors met{std::max(asked.min, shape.floors.min), std::min(asked.max, shape.floors.max)};
  return cells.empty() || met.max < met.min ? 0
                                            : 1.0 * cells.width() * cells.height() * met.count();
}

std::vector<Patch> FromProto(const google::protobuf::RepeatedPtrField<v1::Patch>& patches) {
  std::vector<Patch> converted;
  converted.reserve(patches.size());
  for (const v1::Patch& message : patches) {
    Checkpoint();
    Patch& patch = converted.emplace_back();
    patch.id = message.id();
    if (message.has_min()) patch.min = Read(message.min());
    if (message.has_max()) patch.max = Read(message.max());
    patch.terrain = message.terrain();
    patch.rows.assign(message.rows().begin(), message.rows().end());
    patch.feature = message.feature();
    patch.cost = message.cost();
  }
  return converted;
}

void ToProto(const Patch& patch, v1::Patch& message) {
  message.set_id(patch.id);
  if (patch.min) Write(*patch.min, message.mutable_min());
  if (patch.max) Write(*patch.max, message.mutable_max());
  message.set_terrain(patch.terrain);
  for (const std::string& row : patch.rows) message.add_rows(row);
  message.set_feature(patch.feature);
  message.set_cost(patch.cost);
}

}  // namespace jerboa
