#pragma once

#include <array>
#include <cstddef>

namespace jerboa {

// The calls of the API. Those that can be in a batch come first, in the order of Query's fields.
enum class Method {
  kFindPath,
  kRaycast,
  kNearestWalkable,
  kRandomPoint,
  kCheckPath,
  kSlide,
  kGetFlowField,
  kGetMap,
  kFindRoute,
  kReach,
  kFlee,
  kSurround,
  kGetCosts,
  kFindPaths,
  kBatch,
  kStream,  // One batch of a stream.
  kSetInstance,
  kUpdateInstance,
  kDeleteInstance,
  kGetInstance,
  kListInstances,
  kListMaps,
  kPutMap,
  kDeleteMap,
  kGetStats,
  kClosure,  // Not in the API: see Service::Run.
};

inline constexpr size_t kQueryMethods = static_cast<size_t>(Method::kBatch);
inline constexpr size_t kMethods = static_cast<size_t>(Method::kClosure) + 1;

// As in the .proto files.
inline const char* NameOf(Method method) {
  static constexpr std::array<const char*, kMethods> kNames = {
      "FindPath",      "Raycast",      "NearestWalkable", "RandomPoint",    "CheckPath",
      "Slide",         "GetFlowField", "GetMap",          "FindRoute",      "Reach",
      "Flee",          "Surround",     "GetCosts",        "FindPaths",      "Batch",
      "Stream",        "SetInstance",  "UpdateInstance",  "DeleteInstance", "GetInstance",
      "ListInstances", "ListMaps",     "PutMap",          "DeleteMap",      "GetStats",
      "Closure"};
  return kNames[static_cast<size_t>(method)];
}

inline bool IsQuery(Method method) { return method < Method::kBatch; }
inline bool IsAdmin(Method method) { return method >= Method::kListMaps; }

// The number of a query's field in the messages Query and Answer.
inline int FieldOf(Method query) { return static_cast<int>(query) + 1; }

}  // namespace jerboa
