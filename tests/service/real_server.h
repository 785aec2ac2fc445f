#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tests/files.h"
#include "tests/service/connection.h"
#include "tests/service/process.h"

namespace jerboa {

// The path of the built `jerboa`.
const char* JerboaProgram();

// `jerboa serve` in a process of its own, on a free loopback port.
//
//   RealServer server({{"hall.map", MapFile("S.#./....")}}, {"--workers", "1"});
//   const auto path = server.api().Get<v1::FindPathResponse>(R"({"map": "hall", ...})");
//
// A server that does not start throws, with what it logged. On destruction one that is still
// running is sent SIGTERM and must exit with 0, so a crash or a sanitizer's report fails the test.
class RealServer {
 public:
  // Serves a new folder that holds `files`, by relative path. `flags` may override --maps
  // and --listen.
  explicit RealServer(const std::map<std::string, std::string>& files = {},
                      std::vector<std::string> flags = {},
                      std::vector<std::string> environment = {});
  ~RealServer();

  const std::filesystem::path& folder() const { return folder_.path(); }
  const std::string& address() const { return address_; }
  const std::string& http_address() const { return http_address_; }  // Given --http.
  const Connection& api() const { return *api_; }
  Process& process() { return *process_; }
  v1::GetStatsResponse Stats() const { return api_->Get<v1::GetStatsResponse>(); }

  // Gives the exit code.
  int Stop(int signal);

  // After Stop: the same folder, flags and port.
  void Restart() { Start(address_); }

 private:
  void Start(const std::string& address);

  TempFolder folder_;
  const std::vector<std::string> flags_;
  const std::vector<std::string> environment_;
  std::unique_ptr<Process> process_;
  std::string address_;
  std::string http_address_;
  std::unique_ptr<Connection> api_;
  bool stopped_ = false;
};

// A Moving AI file of `rows`, which are separated by slashes. S and G are free cells.
std::string MapFile(const std::string& rows);

// The same for an open map.
std::string OpenMapFile(int width, int height);

}  // namespace jerboa
