#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "base/files.h"

namespace jerboa {
class Server;
}

namespace jerboa::swarm {

// The real server, in this process and on loopback, with one map in a temporary folder.
class LocalServer {
 public:
  // Serves a copy of `map_file` and of all that it refers to or, for "", a generated map.
  // `index_first` makes it answer alike on every run, at the price of a slower start.
  static absl::StatusOr<std::unique_ptr<LocalServer>> Start(const std::string& map_file,
                                                            uint64_t seed, bool index_first);
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;
  ~LocalServer();

  const std::string& address() const { return address_; }
  const std::string& map() const { return map_; }

  // Saves the map again with a blank line more, which the server loads as a new version.
  absl::Status Reload();

  // Stops the server, which forgets its instances, and starts another on the same port.
  absl::Status Restart();

 private:
  LocalServer(ScratchFolder folder, bool index_first);

  absl::Status CopyMap(const std::string& map_file);
  absl::Status Save(const std::filesystem::path& file, const std::string& content) const;

  bool index_first_;
  ScratchFolder folder_;        // Outlives the server.
  std::filesystem::path file_;  // The map's own, relative to the folder.
  std::string map_;
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Server> server_;
};

}  // namespace jerboa::swarm
