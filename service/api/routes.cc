#include "service/api/routes.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/convert.h"
#include "service/state/quoted.h"
#include "solvers/search/number_checks.h"
#include "solvers/world/route/atlas.h"

namespace jerboa {

bool StaysOnItsMap(const v1::FindRouteRequest& request, const World& world) {
  const auto is_own = [&](const v1::RouteEnd& end) {
    return end.map().empty() || end.map() == request.map();
  };
  return is_own(request.start()) && is_own(request.goal()) && request.instances().empty() &&
         world.info().exits->warps.empty();
}

absl::Status AnswerRoute(const v1::FindRouteRequest& request, RouteQuery query, const Target& home,
                         Pins& pins, Workspace& workspace, v1::FindRouteResponse& response) {
  JERBOA_RETURN_IF_ERROR(CheckCount(request.instances_size(), 0, kMaxRouteInstances, "instances"));
  std::map<std::string_view, Target> targets;
  if (!request.instance().empty() || home.world != home.map->world.get())
    targets[request.map()] = home;
  for (const v1::RouteInstance& named : request.instances()) {
    Checkpoint();
    JERBOA_ASSIGN_OR_RETURN(const Target target,
                            pins.Find(named.map(), named.instance(), named.min_revision()));
    const auto [known, fresh] = targets.emplace(named.map(), target);
    if (!fresh && known->second.world != target.world) {
      return absl::InvalidArgumentError(
          absl::StrCat("two instances are named for the map ", Quoted(named.map())));
    }
  }
  std::vector<Atlas::StandIn> stand_ins;
  for (const auto& [name, target] : targets) {
    if (target.world != target.map->world.get()) stand_ins.push_back({name, target.world});
  }
  for (RouteEnd* end : {&query.start, &query.goal}) {
    if (end->map.empty()) end->map = request.map();
  }
  JERBOA_ASSIGN_OR_RETURN(const Route route,
                          pins.snapshot().atlas->FindRoute(query, stand_ins, workspace));
  ToProto(route, response);
  for (v1::RouteLeg& leg : *response.mutable_legs()) {
    leg.set_map_version(pins.snapshot().Find(leg.map())->version);
    if (const auto named = targets.find(leg.map()); named != targets.end())
      leg.set_revision(named->second.revision);
  }
  return absl::OkStatus();
}

}  // namespace jerboa
