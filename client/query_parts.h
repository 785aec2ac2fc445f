#pragma once

#include <string>

#include "jerboa/v1/path_service.pb.h"

namespace jerboa {

// Shows the part of a query that has `map`, `instance` and `min_revision`.
template <typename Visitor>
void VisitRequest(v1::Query& query, Visitor visit) {
  switch (query.kind_case()) {
    case v1::Query::kFindPath:
      return visit(*query.mutable_find_path());
    case v1::Query::kRaycast:
      return visit(*query.mutable_raycast());
    case v1::Query::kNearestWalkable:
      return visit(*query.mutable_nearest_walkable());
    case v1::Query::kRandomPoint:
      return visit(*query.mutable_random_point());
    case v1::Query::kCheckPath:
      return visit(*query.mutable_check_path());
    case v1::Query::kSlide:
      return visit(*query.mutable_slide());
    case v1::Query::kGetFlowField:
      return visit(*query.mutable_get_flow_field());
    case v1::Query::kGetMap:
      return visit(*query.mutable_get_map());
    case v1::Query::kFindRoute:
      return visit(*query.mutable_find_route());
    case v1::Query::kReach:
      return visit(*query.mutable_reach());
    case v1::Query::kFlee:
      return visit(*query.mutable_flee());
    case v1::Query::kSurround:
      return visit(*query.mutable_surround());
    case v1::Query::kGetCosts:
      return visit(*query.mutable_get_costs());
    case v1::Query::kFindPaths:
      return visit(*query.mutable_find_paths()->mutable_query());
    case v1::Query::KIND_NOT_SET:
      return;
  }
}

// Empty if it names none.
inline std::string CrowdNamedBy(v1::Query& query) {
  std::string id;
  VisitRequest(query, [&](const auto& request) {
    if constexpr (requires { request.crowd(); }) id = request.crowd();
  });
  return id;
}

}  // namespace jerboa
