#include "service/viewer/calls.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "jerboa/v1/admin_service.pb.h"
#include "service/viewer/scene.h"

namespace jerboa::viewer {
namespace {

constexpr std::chrono::seconds kViewerTimeout(20);
constexpr size_t kListedPatches = 500;
constexpr size_t kListedInstances = 200;

absl::Status AnswerInstances(const v1::GetMapRequest& request, const Scene& scene, Reply& reply) {
  reply["names"] = scene.pins.InstancesOf(request.map(), kListedInstances);
  return absl::OkStatus();
}

// Lists only the patches on top, which are the latest.
absl::Status AnswerInstance(const v1::GetMapRequest& /*request*/, const Scene& scene,
                            Reply& reply) {
  const PatchSet& patches = scene.world().patches();
  reply["serial"] = scene.world().serial();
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
    JERBOA_RETURN_IF_ERROR(kAnswer(
        request, {{target.map, world.get(), target.revision}, workspace, pins, options}, reply));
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

absl::Status CheckReplyBytes(size_t bytes, const ServiceOptions& options) {
  if (bytes <= options.max_reply_bytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the reply would have ", bytes, " bytes, above the limit of ",
                   options.max_reply_bytes, " (--max-reply-bytes)"));
}

std::span<const PageCall> Calls() {
  static constexpr auto kCalls = std::to_array<PageCall>({
      {"maps", AnswerMaps},
      {"view", OnWorker<v1::GetMapRequest, AnswerView>},
      {"tile", OnWorker<v1::GetMapRequest, AnswerTile>},
      {"node", OnWorker<v1::FindRouteRequest, AnswerNode>},
      {"instances", OnWorker<v1::GetMapRequest, AnswerInstances>},
      {"instance", OnWorker<v1::GetMapRequest, AnswerInstance>},
      {"path", OnWorker<v1::FindPathRequest, AnswerPath>},
      {"route", OnWorker<v1::FindRouteRequest, AnswerTrip>},
      {"reach", OnWorker<v1::ReachRequest, AnswerReach>},
      {"flee", OnWorker<v1::FleeRequest, AnswerFlee>},
      {"surround", OnWorker<v1::SurroundRequest, AnswerSurround>},
      {"sight", OnWorker<v1::RaycastRequest, AnswerRay>},
      {"flow", OnWorker<v1::GetFlowFieldRequest, AnswerFlow>},
  });
  return kCalls;
}

}  // namespace jerboa::viewer
