#include "loadtest/swarm/local_server.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/files.h"
#include "base/status_macros.h"
#include "loadtest/swarm/generated_map.h"
#include "maps/formats/formats.h"
#include "service/server.h"
#include "solvers/load/load_world.h"

namespace jerboa::swarm {
namespace {

namespace fs = std::filesystem;

constexpr int32_t kGeneratedSide = 320;

bool LiesBelow(const fs::path& file, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first ==
         folder.end();
}

}  // namespace

LocalServer::LocalServer(ScratchFolder folder, bool index_first)
    : index_first_(index_first), folder_(std::move(folder)) {}

LocalServer::~LocalServer() = default;

absl::StatusOr<std::unique_ptr<LocalServer>> LocalServer::Start(const std::string& map_file,
                                                                uint64_t seed, bool index_first) {
  JERBOA_ASSIGN_OR_RETURN(ScratchFolder folder, ScratchFolder::Make());
  std::unique_ptr<LocalServer> local(new LocalServer(std::move(folder), index_first));
  std::error_code missing;
  JERBOA_RETURN_IF_ERROR(map_file.empty()                      ? local->Generate(seed)
                         : fs::is_directory(map_file, missing) ? local->CopyFolder(map_file)
                                                               : local->CopyMap(map_file));
  JERBOA_RETURN_IF_ERROR(local->Restart());
  if (!local->maps_.empty()) return local;
  for (const MapListing& listing : local->server_->service().Maps()) {
    const World* world = listing.map.world.get();
    if (world != nullptr && world->info().kind == MapKind::kGrid) {
      local->maps_.push_back(listing.map.name);
    }
  }
  return local;
}

absl::Status LocalServer::Generate(uint64_t seed) {
  name_ = "generated";
  for (const auto& [file, content] : GenerateWorld(kGeneratedSide, seed))
    JERBOA_RETURN_IF_ERROR(Save(file, content));
  return absl::OkStatus();
}

absl::Status LocalServer::CopyFolder(const fs::path& folder) {
  name_ = folder;
  std::error_code error;
  fs::copy(folder, folder_.path(), fs::copy_options::recursive, error);
  return error ? FileError(folder, error.value()) : absl::OkStatus();
}

absl::Status LocalServer::CopyMap(const std::string& map_file) {
  const auto normal = [](const std::string& file) { return fs::absolute(file).lexically_normal(); };
  std::set<fs::path> files;
  LoadOptions options;
  options.on_dependency = [&](const std::string& file) {
    std::error_code missing;
    if (fs::is_regular_file(file, missing)) files.insert(normal(file));
  };
  JERBOA_ASSIGN_OR_RETURN(const LoadedWorld loaded, LoadWorld(map_file, options));
  if (loaded.world->info().kind != MapKind::kGrid) {
    return absl::InvalidArgumentError(map_file + ": the swarm needs a grid, and this is a " +
                                      NameOf(loaded.world->info().kind));
  }
  // A tileset may be in a sibling folder, so the copy keeps as many levels as it takes.
  fs::path root = normal(map_file).parent_path();
  for (const fs::path& file : files) {
    while (!LiesBelow(file, root)) root = root.parent_path();
  }
  for (const fs::path& file : files) {
    JERBOA_ASSIGN_OR_RETURN(const std::string content, ReadFile(file, INT64_MAX));
    JERBOA_RETURN_IF_ERROR(Save(file.lexically_relative(root), content));
  }
  name_ = MapStem(normal(map_file).lexically_relative(root).string());
  maps_ = {name_};
  return absl::OkStatus();
}

absl::Status LocalServer::Save(const fs::path& file, const std::string& content) const {
  const fs::path staged = folder_.path() / ".staged";
  std::error_code error;
  if (!(std::ofstream(staged, std::ios::binary) << content << std::flush)) {
    return FileError(staged, errno);
  }
  fs::create_directories((folder_.path() / file).parent_path(), error);
  if (!error) fs::rename(staged, folder_.path() / file, error);
  return error ? FileError(folder_.path() / file, error.value()) : absl::OkStatus();
}

absl::Status LocalServer::Reload(const std::string& map) {
  const std::string file = map + std::string(kSettingsSuffix);
  auto settings = nlohmann::json::parse(ReadFile(folder_.path() / file, INT64_MAX).value_or("{}"),
                                        nullptr, false, true);
  if (!settings.is_object())
    return absl::InvalidArgumentError(file + ": a reload needs plain JSON");
  settings["profiles"]["reloaded"] = nlohmann::json::object();
  return Save(file, settings.dump());
}

absl::Status LocalServer::Restart() {
  server_.reset();
  ServerOptions options;
  options.listen = address_;
  options.service.catalog.folder = folder_.path();
  options.service.catalog.index = index_first_ ? IndexMode::kEager : IndexMode::kBackground;
  JERBOA_ASSIGN_OR_RETURN(server_, Server::Start(options));
  address_ = server_->address();
  return absl::OkStatus();
}

}  // namespace jerboa::swarm
