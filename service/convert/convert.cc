#include "service/convert/convert.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"

namespace jerboa {
namespace {

// Enums are converted by number.
static_assert(static_cast<int>(Solver::kHpa) == v1::Solver_MAX);
static_assert(static_cast<int>(Heuristic::kOctile) == v1::Heuristic_MAX);
static_assert(static_cast<int>(Shape::kCostOnly) == v1::Shape_MAX);
static_assert(static_cast<int>(Outcome::kOutOfBounds) == v1::Outcome_MAX);
static_assert(static_cast<int>(RayMode::kSight) == v1::RayMode_MAX);
static_assert(static_cast<int>(MapKind::kVenue) == v1::MapKind_MAX);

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

RouteEnd Read(const v1::RouteEnd& end) { return {end.place(), end.floor(), end.x(), end.y()}; }

std::vector<Point> Read(const google::protobuf::RepeatedPtrField<v1::Point>& messages) {
  std::vector<Point> points;
  points.reserve(messages.size());
  for (const v1::Point& point : messages) {
    if (points.size() % 4096 == 4095) Checkpoint();
    points.push_back(Read(point));
  }
  return points;
}

template <class Request, class Query>
absl::Status ReadEnds(const Request& request, Query& query) {
  JERBOA_RETURN_IF_ERROR(Require(request.has_start(), "start"));
  JERBOA_RETURN_IF_ERROR(Require(request.has_goal(), "goal"));
  query.start = Read(request.start());
  query.goal = Read(request.goal());
  return absl::OkStatus();
}

template <class Request>
absl::Status ReadWindow(const Request& request, std::optional<Box>& box) {
  if (!request.has_window()) return absl::OkStatus();
  const v1::Window& window = request.window();
  JERBOA_RETURN_IF_ERROR(Require(window.has_max(), "window.max"));
  box = {{window.min().x(), window.min().y()}, {window.max().x(), window.max().y()}};
  if (box->empty()) return absl::InvalidArgumentError("window.max is left of or above window.min");
  return absl::OkStatus();
}

void Write(const Point& point, v1::Point* message) {
  message->set_x(static_cast<float>(point.x));
  message->set_y(static_cast<float>(point.y));
  message->set_z(static_cast<float>(point.z));
}

void Write(Cell cell, v1::Cell* message) {
  message->set_x(cell.x);
  message->set_y(cell.y);
}

void Write(const Box& box, v1::Window* message) {
  Write(box.min, message->mutable_min());
  Write(box.max, message->mutable_max());
}

void Write(const Passage& passage, v1::Passage* message) {
  message->set_id(passage.id);
  message->set_kind(passage.kind);
  message->set_name(passage.name);
  message->set_x(passage.x);
  message->set_y(passage.y);
}

template <class Number>
void WriteAxis(const std::vector<Point>& points, double Point::* axis,
               google::protobuf::RepeatedField<Number>* values) {
  values->Reserve(static_cast<int>(points.size()));
  for (const Point& point : points) values->AddAlreadyReserved(static_cast<Number>(point.*axis));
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
  JERBOA_RETURN_IF_ERROR(ReadEnum(request.solver(), v1::Solver_MAX, "solver", query.solver));
  JERBOA_RETURN_IF_ERROR(
      ReadEnum(request.heuristic(), v1::Heuristic_MAX, "heuristic", query.heuristic));
  JERBOA_RETURN_IF_ERROR(ReadEnum(request.shape(), v1::Shape_MAX, "shape", query.shape));
  query.profile = request.profile();
  query.snap_radius = request.snap_radius();
  query.allow_partial = request.allow_partial();
  query.max_expansions = request.max_expansions();
  query.max_cost = request.max_cost();
  query.other_goals = Read(request.other_goals());
  if (request.has_range()) {
    query.range = {request.range().min(), request.range().max(), request.range().needs_sight()};
  }
  return absl::OkStatus();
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
  query = {Read(request.center()), request.radius(), request.seed(), request.profile()};
  return Require(request.has_center(), "center");
}

absl::Status FromProto(const v1::CheckPathRequest& request, CheckPathQuery& query) {
  const int count = request.x_size();
  if (request.y_size() != count || (request.z_size() != count && request.z_size() != 0)) {
    return absl::InvalidArgumentError(absl::StrCat("x, y and z must be of one length, but have ",
                                                   count, ", ", request.y_size(), " and ",
                                                   request.z_size(), " values"));
  }
  query.points.reserve(count);
  for (int i = 0; i < count; ++i) {
    query.points.push_back({request.x(i), request.y(i), request.z().empty() ? 0 : request.z(i)});
  }
  query.links.reserve(request.links_size());
  for (const v1::LinkUse& link : request.links()) {
    if (query.links.size() % 4096 == 4095) Checkpoint();
    query.links.push_back({link.segment(), link.id()});
  }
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
  return ReadWindow(request, query.window);
}

absl::Status FromProto(const v1::GetMapRequest& request, ViewQuery& query) {
  query.profile = request.profile();
  query.regions = request.regions();
  query.costs = request.costs();
  return ReadWindow(request, query.window);
}

absl::Status FromProto(const v1::FindRouteRequest& request, RouteQuery& query) {
  query.accessible = request.accessible();
  query.allow_restricted = request.allow_restricted();
  return ReadEnds(request, query);
}

void ToProto(const Path& path, MapKind kind, v1::FindPathResponse& response) {
  response.set_outcome(static_cast<v1::Outcome>(path.outcome));
  response.set_cost(path.cost);
  WriteAxis(path.points, &Point::x, response.mutable_x());
  WriteAxis(path.points, &Point::y, response.mutable_y());
  if (kind != MapKind::kGrid) WriteAxis(path.points, &Point::z, response.mutable_z());
  for (const LinkUse& link : path.links) {
    v1::LinkUse* message = response.add_links();
    message->set_segment(link.segment);
    message->set_id(link.id);
  }
  response.set_solver(static_cast<v1::Solver>(path.solver));
  response.set_expanded(Saturated(path.expanded));
  response.set_goal_index(path.goal_index);
  if (*path.note != '\0') response.set_note(path.note);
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
  if (field.outcome == Outcome::kFound) Write(field.window, response.mutable_window());
  response.set_directions(field.directions.data(), field.directions.size());
  response.mutable_costs()->Add(field.costs.begin(), field.costs.end());
  for (const FlowLink& link : field.links) {
    v1::FlowLink* message = response.add_links();
    Write(link.from, message->mutable_from());
    Write(link.to, message->mutable_to());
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
  if (!view.window.empty()) Write(view.window, response.mutable_window());
  response.set_walkable(view.walkable);
  response.mutable_regions()->Add(view.regions.begin(), view.regions.end());
  response.mutable_costs()->Add(view.costs.begin(), view.costs.end());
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
    message->set_length(leg.length);
    if (leg.entry) Write(*leg.entry, message->mutable_entry());
    if (leg.exit) Write(*leg.exit, message->mutable_exit());
    for (const Passage& door : leg.doors) Write(door, message->add_doors());
  }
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
}

}  // namespace jerboa
