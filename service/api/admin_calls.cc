#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "jerboa/v1/admin_service.pb.h"
#include "maps/formats/formats.h"
#include "service/api/handlers.h"
#include "service/api/wire.h"
#include "service/telemetry/allocator.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

// Text that came from files need not be UTF-8.
void AddTexts(const std::vector<std::string>& texts,
              google::protobuf::RepeatedPtrField<std::string>* field) {
  for (const std::string& text : texts) field->Add(ValidUtf8(text));
}

std::string IndexNote(const MapListing& listing) {
  if (listing.index_state == IndexState::kWaiting) return "waiting to be built";
  if (listing.index_state == IndexState::kBuilding) return "being built";
  return listing.index_note;
}

std::string ListMaps(const Backend& backend) {
  v1::ListMapsResponse response;
  const auto snapshot = backend.catalog->Pin();
  for (const MapListing& listing : backend.catalog->List()) {
    v1::MapInfo& info = *response.add_maps();
    info.set_name(ValidUtf8(listing.map.name));
    info.set_last_error(ValidUtf8(listing.last_error));
    const World* world = listing.map.world.get();
    if (world == nullptr) continue;
    info.set_map_version(listing.map.version);
    info.set_index_bytes(world->IndexBytes());
    info.set_bytes(world->Bytes() + info.index_bytes());
    info.set_indexed(listing.index_state == IndexState::kReady);
    info.set_index_note(IndexNote(listing));
    info.set_kind(static_cast<v1::MapKind>(world->info().kind));
    info.set_width(world->info().width);
    info.set_height(world->info().height);
    AddTexts(world->info().profiles, info.mutable_profiles());
    AddTexts(snapshot->WarningsOf(listing.map), info.mutable_warnings());
  }
  return response.SerializeAsString();
}

absl::StatusOr<std::string> PutMap(std::string_view bytes, Backend& backend) {
  constexpr int kMaxReferences = 4096;
  JERBOA_RETURN_IF_ERROR(backend.memory.MayGrow(bytes.size()));
  v1::PutMapRequest request;
  JERBOA_RETURN_IF_ERROR(ParseRequest(bytes, request));
  if (request.keep_settings() && !request.settings().empty()) {
    return absl::InvalidArgumentError("give settings or keep_settings, not both");
  }
  if (request.references_size() > kMaxReferences) {
    return absl::ResourceExhaustedError(
        absl::StrCat("an upload may hold at most ", kMaxReferences, " references"));
  }
  MapUpload upload{request.map(),
                   request.extension(),
                   request.content(),
                   request.settings(),
                   {request.references().begin(), request.references().end()},
                   request.replace_references()};
  if (request.keep_settings()) upload.settings.reset();
  const absl::StatusOr<PutResult> result = backend.catalog->Put(upload);
  backend.instances.Sweep();
  JERBOA_RETURN_IF_ERROR(result.status());

  v1::PutMapResponse response;
  response.set_map_version(result->version);
  response.set_removed_settings(result->removed_settings);
  AddTexts(result->warnings, response.mutable_warnings());
  AddTexts(result->kept_references, response.mutable_kept_references());
  return response.SerializeAsString();
}

absl::StatusOr<std::string> DeleteMap(std::string_view bytes, Backend& backend) {
  v1::DeleteMapRequest request;
  JERBOA_RETURN_IF_ERROR(ParseRequest(bytes, request));
  JERBOA_RETURN_IF_ERROR(backend.catalog->Delete(request.map()));
  backend.instances.DeleteAllOf(request.map());
  return v1::DeleteMapResponse().SerializeAsString();
}

void Report(const CacheStats& stats, v1::CacheStats* message) {
  message->set_hits(stats.hits);
  message->set_misses(stats.misses);
  if (stats.hits > 0) {
    message->set_hit_rate(static_cast<double>(stats.hits) /
                          static_cast<double>(stats.hits + stats.misses));
  }
  message->set_entries(stats.entries);
  message->set_bytes(stats.bytes);
}

std::string GetStats(const Backend& backend) {
  const CatalogStats catalog = backend.catalog->Stats();
  v1::GetStatsResponse stats;
  stats.set_version(JERBOA_VERSION);
  stats.set_workers(backend.workers.workers());
  stats.set_workspace_bytes(backend.workers.WorkspaceBytes());
  stats.set_map_bytes(catalog.map_bytes + catalog.index_bytes);
  stats.set_index_bytes(catalog.index_bytes);
  stats.set_instance_bytes(backend.instances.Bytes());
  stats.set_allocated_bytes(ReadAllocatorStats().allocated_bytes);
  stats.set_maps(catalog.maps);
  stats.set_instances(backend.instances.size());
  stats.set_streams(backend.metrics.streams);
  stats.set_queue_depth(backend.workers.waiting());
  stats.set_queries(backend.metrics.queries());
  stats.set_expanded(backend.metrics.expanded());
  stats.set_rejected(backend.metrics.rejected);
  stats.set_dropped(backend.metrics.dropped);
  stats.set_reloads(catalog.loads);
  Report(backend.paths.Stats(), stats.mutable_path_cache());
  Report(backend.flow_fields.Stats(), stats.mutable_flow_cache());
  return stats.SerializeAsString();
}

}  // namespace

bool UploadsSlowFormat(std::string_view request) {
  WireReader reader(request);
  std::string_view extension;
  size_t fields = 0;
  for (WireField field; reader.Next(field);) {
    if (field.number == v1::PutMapRequest::kExtensionFieldNumber) extension = field.bytes;
    if (++fields % 4096 == 0) Checkpoint();
  }
  return FormatOf(std::string("map.").append(extension.substr(0, 32))).slow;
}

absl::StatusOr<std::string> HandleAdminCall(Method method, std::string_view request,
                                            Backend& backend) {
  if (method == Method::kPutMap) return PutMap(request, backend);
  if (method == Method::kDeleteMap) return DeleteMap(request, backend);
  return method == Method::kListMaps ? ListMaps(backend) : GetStats(backend);
}

}  // namespace jerboa
