// Fuzzes request handling, from bytes to bytes, on the demo maps. Run it from the root of the
// checkout. An input is the name of a method, a line break, and the serialized request.
//
// PutMap and DeleteMap are left out, since they write to the folder; put_fuzz covers them.

#include "absl/strings/str_split.h"
#include "jerboa/v1/instance_service.pb.h"
#include "jerboa/v1/path_service.pb.h"
#include "service/api/service.h"
#include "tests/fuzz/fuzz.h"

namespace jerboa {
namespace {

absl::StatusOr<std::string> Ask(Method method, std::string request) {
  static Service* const service = [] {
    ServiceOptions options{.catalog = {.folder = "demo",
                                       .index = IndexMode::kEager,
                                       .poll_interval = std::chrono::hours(1)},
                           .workers = 1,
                           .slow_query_ms = 0};
    return Service::Open(options).value().release();
  }();
  return service->Ask({.trusted = true}, method, std::move(request), std::chrono::minutes(1));
}

// Gives keep the instance "raid", which the seeds name, at revision 1.
void ResetRaid() {
  v1::SetInstanceRequest request;
  request.set_map("keep");
  request.set_instance("raid");
  Ask(Method::kDeleteInstance, request.SerializeAsString()).IgnoreError();
  request.set_revision(1);
  v1::Patch& gate = *request.add_patches();
  gate.set_id("gate");
  gate.mutable_min()->set_x(35);
  gate.mutable_min()->set_y(31);
  gate.add_rows("@@@");
  Require(Ask(Method::kSetInstance, request.SerializeAsString()).ok(), "the raid can be set");
}

// Searches in the instance that a request has changed, and then undoes the change. Every request
// begins with the same two fields: the map and the instance.
void TryInstance(const std::string& change) {
  v1::DeleteInstanceRequest names;
  Require(names.ParseFromString(change), "what was accepted is a message");
  v1::FindPathRequest query;
  query.set_map(names.map());
  query.set_instance(names.instance());
  query.mutable_start()->set_x(3);
  query.mutable_goal()->set_x(44);
  query.set_snap_radius(20);
  query.set_allow_partial(true);
  Ask(Method::kFindPath, query.SerializeAsString()).IgnoreError();
  Ask(Method::kDeleteInstance, names.SerializeAsString()).IgnoreError();
  ResetRaid();
}

// Leaves only the raid, as it was.
void UndoChanges() {
  v1::ListInstancesResponse list;
  Require(list.ParseFromString(Ask(Method::kListInstances, "").value()), "a list is a message");
  for (const v1::InstanceSummary& each : list.instances()) {
    Require(Ask(Method::kDeleteInstance, each.SerializeAsString()).ok(), "what is listed is there");
  }
  ResetRaid();
}

void FuzzRequest(const std::string& input) {
  [[maybe_unused]] static const bool raid_is_set = (ResetRaid(), true);
  const std::pair<std::string, std::string> parts = absl::StrSplit(input, absl::MaxSplits('\n', 1));
  for (int number = 0; number <= static_cast<int>(Method::kListMaps); ++number) {
    const auto method = static_cast<Method>(number);
    if (parts.first != NameOf(method)) continue;
    const absl::StatusOr<std::string> reply = Ask(method, parts.second);
    RequireFairRefusal(reply.status());
    if (method == Method::kBatch || method == Method::kStream) UndoChanges();
    if (!reply.ok()) return;
    if (method == Method::kBatch) {
      Require(v1::BatchResponse().ParseFromString(*reply), "a batch's reply is a message");
    } else if (method == Method::kStream) {
      Require(v1::StreamResponse().ParseFromString(*reply), "a stream's reply is a message");
    } else if (method >= Method::kSetInstance && method <= Method::kDeleteInstance) {
      TryInstance(parts.second);
    }
  }
}

}  // namespace
}  // namespace jerboa

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const google::protobuf::LogSilencer quiet;  // It would report each string that is not UTF-8.
  jerboa::FuzzRequest(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
