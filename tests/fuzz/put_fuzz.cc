// Fuzzes PutMap, from bytes to the folder. An input is a serialized request.

#include <filesystem>

#include "google/protobuf/stubs/logging.h"
#include "jerboa/v1/admin_service.pb.h"
#include "service/api/service.h"
#include "service/telemetry/log.h"
#include "tests/files.h"
#include "tests/fuzz/fuzz.h"

namespace jerboa {
namespace {

namespace fs = std::filesystem;

size_t CountBelow(const fs::path& folder) {
  return std::distance(fs::recursive_directory_iterator(folder), {});
}

void FuzzPut(const std::string& input) {
  static const TempFolder outside;
  static const fs::path root = outside.path() / "maps";
  static const MapLimits limits = {.max_cells = 1 << 14, .max_file_bytes = 1 << 20};
  static const std::unique_ptr<Service> service = [] {
    fs::create_directory(root);
    return Service::Open({.catalog = {.folder = root,
                                      .limits = limits,
                                      .index = IndexMode::kOff,
                                      .poll_interval = std::chrono::hours(1)},
                          .workers = 1})
        .value();
  }();
  const auto ask = [](Method method, const std::string& request) {
    return service->Ask({.trusted = true}, method, request, std::chrono::hours(1));
  };
  const absl::StatusOr<std::string> reply = ask(Method::kPutMap, input);
  RequireFairRefusal(reply.status());
  Require(CountBelow(outside.path()) == CountBelow(root) + 1, "nothing is written outside");
  if (!reply.ok()) return Require(CountBelow(root) == 0, "a refused map leaves nothing");

  v1::PutMapResponse response;
  v1::DeleteMapRequest name;  // Its one field is a PutMap's first.
  Require(response.ParseFromString(*reply) && name.ParseFromString(input), "both are messages");
  const auto fresh =
      Catalog::Open({.folder = root, .limits = limits, .index = IndexMode::kOff}).value()->List();
  Require(fresh.size() == 1 && fresh[0].map.name == name.map() &&
              fresh[0].map.version == response.map_version(),
          "a restart serves what was put, and nothing else");
  Require(ask(Method::kDeleteMap, input).ok(), "what was put can be deleted");
  for (const auto& entry : fs::directory_iterator(root)) fs::remove_all(entry);
}

}  // namespace
}  // namespace jerboa

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  jerboa::SetLogLevel(jerboa::LogLevel::kOff);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const google::protobuf::LogSilencer quiet;  // It would report each string that is not UTF-8.
  jerboa::FuzzPut(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
