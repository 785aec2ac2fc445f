#pragma once

#include <vector>

#include "absl/status/status.h"
#include "jerboa/v1/fields.pb.h"
#include "jerboa/v1/instance_service.pb.h"
#include "jerboa/v1/path.pb.h"
#include "jerboa/v1/route.pb.h"
#include "jerboa/v1/small_queries.pb.h"
#include "jerboa/v1/tactics.pb.h"
#include "solvers/world.h"

// Between the API's messages and the solvers' structs.

namespace jerboa {

inline constexpr size_t kMaxPaths = 65'536;
inline constexpr size_t kMaxRouteInstances = 4096;

// FindPaths: the options, and the ends to put in them in turn.
struct PathsQuery : PathQuery {
  std::vector<Point> starts;
  std::vector<Point> goals;
};

// The part of a request that holds the five fields which all share.
template <class Request>
const Request* SharedPart(const Request& request) {
  return &request;
}
inline const v1::FindPathRequest* SharedPart(const v1::FindPathsRequest& request) {
  return &request.query();
}

// Each fills a fresh `query`, or gives INVALID_ARGUMENT for what only a message can get wrong: a
// missing point, an unknown enum number, arrays of unequal length. The World checks the rest. The
// request's map, instance, min_revision, ignore_patches and crowd are the caller's to honour.
absl::Status FromProto(const v1::FindPathRequest& request, PathQuery& query);
absl::Status FromProto(const v1::RaycastRequest& request, RayQuery& query);
absl::Status FromProto(const v1::NearestWalkableRequest& request, NearestQuery& query);
absl::Status FromProto(const v1::RandomPointRequest& request, RandomPointQuery& query);
absl::Status FromProto(const v1::CheckPathRequest& request, CheckPathQuery& query);
absl::Status FromProto(const v1::SlideRequest& request, SlideQuery& query);
absl::Status FromProto(const v1::GetFlowFieldRequest& request, FlowQuery& query);
absl::Status FromProto(const v1::GetMapRequest& request, ViewQuery& query);
absl::Status FromProto(const v1::FindRouteRequest& request, RouteQuery& query);
absl::Status FromProto(const v1::ReachRequest& request, ReachQuery& query);
absl::Status FromProto(const v1::FleeRequest& request, FleeQuery& query);
absl::Status FromProto(const v1::SurroundRequest& request, SurroundQuery& query);
absl::Status FromProto(const v1::GetCostsRequest& request, CostsQuery& query);
absl::Status FromProto(const v1::FindPathsRequest& request, PathsQuery& query);
absl::StatusOr<Crowd> FromProto(const v1::Crowd& crowd);

// Each fills all of a fresh `response` but its map_version and revision.
void ToProto(const Path& path, const WorldInfo& map, v1::FindPathResponse& response);
void ToProto(const RayResult& result, v1::RaycastResponse& response);
void ToProto(const PointResult& result, v1::NearestWalkableResponse& response);
void ToProto(const PointResult& result, v1::RandomPointResponse& response);
void ToProto(const CheckPathResult& result, v1::CheckPathResponse& response);
void ToProto(const SlideResult& result, v1::SlideResponse& response);
void ToProto(const FlowField& field, v1::GetFlowFieldResponse& response);
void ToProto(const GridView& view, v1::GetMapResponse& response);
void ToProto(const Route& route, v1::FindRouteResponse& response);
void ToProto(const ReachResult& result, const WorldInfo& map, v1::ReachResponse& response);
void ToProto(const Path& path, const WorldInfo& map, v1::FleeResponse& response);
void ToProto(const std::vector<Path>& paths, const WorldInfo& map, v1::SurroundResponse& response);
void ToProto(const std::vector<double>& costs, const WorldInfo& map,
             v1::GetCostsResponse& response);

// How many cells of a grid an answer with this window would list.
double CellsListed(const WorldInfo& map, const std::optional<Box>& window,
                   const std::optional<Floors>& floors);

// Adds the next path that was found for `query`.
void AppendPath(const Path& path, const PathQuery& query, const WorldInfo& map,
                v1::FindPathsResponse& response);

std::vector<Patch> FromProto(const google::protobuf::RepeatedPtrField<v1::Patch>& patches);
void ToProto(const Patch& patch, v1::Patch& message);

}  // namespace jerboa
