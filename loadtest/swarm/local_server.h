#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"

namespace jerboa {
class Server;
}

namespace jerboa::swarm {

// The real server, in this process and on loopback, with its maps in a temporary folder.
class LocalServer {
 public:
  // Serves a copy of a folder, or of a grid and all that it refers to; for "", a generated world.
  // `index_first` makes it answer alike on every run, at the price of a slower start.
  static absl::StatusOr<std::unique_ptr<LocalServer>> Start(const std::string& map_file,
                                                            uint64_t seed, bool index_first);
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;
  ~LocalServer();

  const std::string& address() const { return address_; }
  const std::string& name() const { return name_; }
  const std::vector<std::string>& maps() const { return maps_; }

  // Gives a map one more profile, so that the server loads a new version of it.
  absl::Status Reload(const std::string& map);

  // Stops the server, which forgets its instances, and starts another on the same port.
  absl::Status Restart();

 private:
  LocalServer(ScratchFolder folder, bool index_first);

  absl::Status Generate(uint64_t seed);
  absl::Status CopyFolder(const std::filesystem::path& folder);
  absl::Status CopyMap(const std::string& map_file);
  absl::Status Save(const std::filesystem::path& file, const std::string& content) const;

  bool index_first_;
  ScratchFolder folder_;  // Outlives the server.
  std::string name_;
  std::vector<std::string> maps_;
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Server> server_;
};

}  // namespace jerboa::swarm
