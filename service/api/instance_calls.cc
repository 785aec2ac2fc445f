#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "service/api/handlers.h"
#include "service/api/wire.h"
#include "service/convert/convert.h"

namespace jerboa {
namespace {

// An empty patch, row or id is two bytes on the wire and dozens once parsed, so they are counted
// first. `patch_field` is the number of the request's list of patches.
absl::Status CheckEntries(std::string_view request, uint32_t patch_field,
                          const InstanceLimits& limits) {
  size_t patches = 0;
  size_t entries = 0;
  WireReader reader(request);
  for (WireField field; reader.Next(field); ++entries) {
    if (entries % 4096 == 4095) Checkpoint();
    if (field.number != patch_field || !field.delimited) continue;
    if (++patches > limits.max_patches) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "an instance may hold at most ", limits.max_patches, " patches (--max-patches)"));
    }
    WireReader patch(field.bytes);
    for (WireField part; patch.Next(part);) {
      if (++entries % 4096 == 0) Checkpoint();
    }
  }
  if (entries * sizeof(std::string) > limits.max_instance_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat("the change would take more than ",
                                                     limits.max_instance_bytes,
                                                     " bytes (--max-instance-bytes)"));
  }
  // The patches are held three times: as parsed, as converted, and in the instance.
  Checkpoint(3 * (request.size() + entries * sizeof(std::string)));
  return reader.status();
}

absl::Status Apply(const v1::SetInstanceRequest& request, const ServedMap& map, Backend& backend) {
  const double idle_seconds =
      request.idle_seconds() != 0 ? request.idle_seconds() : backend.options.instance_idle_seconds;
  return backend.instances.Set(map, request.instance(), request.revision(),
                               FromProto(request.patches()), idle_seconds, Clock::now());
}

absl::Status Apply(const v1::UpdateInstanceRequest& request, const ServedMap& map,
                   Backend& backend) {
  return backend.instances.Update(map, request.instance(), request.revision(),
                                  {request.remove().begin(), request.remove().end()},
                                  FromProto(request.add()), Clock::now());
}

template <class Request, class Response>
absl::StatusOr<std::string> ChangeInstance(std::string_view bytes, uint32_t patch_field,
                                           Backend& backend) {
  JERBOA_RETURN_IF_ERROR(CheckEntries(bytes, patch_field, backend.options.instances));
  Request request;
  JERBOA_RETURN_IF_ERROR(ParseRequest(bytes, request));
  const Pins pins(*backend.catalog, backend.instances);
  JERBOA_ASSIGN_OR_RETURN(const ServedMap* map, pins.FindMap(request.map()));
  JERBOA_RETURN_IF_ERROR(Apply(request, *map, backend));
  Response response;
  response.set_map_version(map->version);
  response.set_revision(request.revision());
  return response.SerializeAsString();
}

absl::StatusOr<std::string> GetInstance(std::string_view bytes, Backend& backend) {
  v1::GetInstanceRequest request;
  JERBOA_RETURN_IF_ERROR(ParseRequest(bytes, request));
  const Pins pins(*backend.catalog, backend.instances);
  JERBOA_ASSIGN_OR_RETURN(const ServedMap* map, pins.FindMap(request.map()));
  JERBOA_ASSIGN_OR_RETURN(const InstanceFacts facts,
                          backend.instances.Describe(map->name, request.instance()));
  v1::GetInstanceResponse head;
  head.set_map_version(map->version);
  head.set_revision(facts.revision);
  head.set_idle_seconds(facts.idle_seconds);
  std::string reply = head.SerializeAsString();
  absl::Status fits;
  facts.patches.ForEach([&](const PatchSet::Entry& patch) {
    if (!fits.ok()) return;
    Checkpoint();
    v1::Patch message;
    ToProto(*patch, message);
    AppendField(v1::GetInstanceResponse::kPatchesFieldNumber, message.SerializeAsString(), reply);
    fits = backend.CheckReplySize(reply.size());
  });
  JERBOA_RETURN_IF_ERROR(fits);
  return reply;
}

// A page's token holds the names of the last instance before it, with a NUL between.
absl::StatusOr<std::string> ListInstances(std::string_view bytes, Backend& backend) {
  constexpr uint32_t kLongestPage = 5000;
  v1::ListInstancesRequest request;
  JERBOA_RETURN_IF_ERROR(ParseRequest(bytes, request));
  std::string token;
  if (!absl::WebSafeBase64Unescape(request.page_token(), &token) ||
      (!token.empty() && token.find('\0') == std::string::npos)) {
    return absl::InvalidArgumentError("page_token is none that ListInstances gave");
  }
  const std::pair<std::string, std::string> after = absl::StrSplit(token, absl::MaxSplits('\0', 1));
  const size_t size =
      request.page_size() == 0 ? kLongestPage : std::min(request.page_size(), kLongestPage);
  std::vector<InstanceFacts> page = backend.instances.List(request.map(), size + 1, after);
  if (page.empty() && !request.map().empty()) {
    const Pins pins(*backend.catalog, backend.instances);
    JERBOA_RETURN_IF_ERROR(pins.FindMap(request.map()).status());
  }
  v1::ListInstancesResponse response;
  if (page.size() > size) {
    page.pop_back();
    response.set_next_page_token(
        absl::WebSafeBase64Escape(page.back().map + '\0' + page.back().name));
  }
  for (const InstanceFacts& facts : page) {
    v1::InstanceSummary& summary = *response.add_instances();
    summary.set_map(facts.map);
    summary.set_instance(facts.name);
    summary.set_revision(facts.revision);
    summary.set_patch_count(facts.patches.size());
    summary.set_bytes(facts.bytes);
    summary.set_idle_seconds(facts.idle_seconds);
  }
  return response.SerializeAsString();
}

}  // namespace

absl::StatusOr<std::string> HandleInstanceCall(Method method, std::string_view request,
                                               Backend& backend) {
  if (method == Method::kGetInstance) return GetInstance(request, backend);
  if (method == Method::kListInstances) return ListInstances(request, backend);
  if (method == Method::kSetInstance) {
    return ChangeInstance<v1::SetInstanceRequest, v1::SetInstanceResponse>(
        request, v1::SetInstanceRequest::kPatchesFieldNumber, backend);
  }
  if (method == Method::kUpdateInstance) {
    return ChangeInstance<v1::UpdateInstanceRequest, v1::UpdateInstanceResponse>(
        request, v1::UpdateInstanceRequest::kAddFieldNumber, backend);
  }
  v1::DeleteInstanceRequest deletion;
  JERBOA_RETURN_IF_ERROR(ParseRequest(request, deletion));
  JERBOA_RETURN_IF_ERROR(backend.instances.Delete(deletion.map(), deletion.instance()));
  return v1::DeleteInstanceResponse().SerializeAsString();
}

}  // namespace jerboa
