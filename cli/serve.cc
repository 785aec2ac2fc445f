#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <thread>

#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/serve_flags.h"
#include "service/server.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

enum class ServeStage { kLoading, kServing, kStopping };
std::atomic<ServeStage> serve_stage = ServeStage::kLoading;

// Must come before any other thread starts, since they inherit the mask. While the maps are still
// loading there is nothing to drain, and a second signal does not wait for the drain either.
void WatchForStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A file past the size limit fails its PutMap instead.
  std::thread([signals] {
    for (int signal = 0; sigwait(&signals, &signal) == 0;) {
      const ServeStage stage = serve_stage.exchange(ServeStage::kStopping);
      if (stage == ServeStage::kLoading) std::_Exit(EXIT_SUCCESS);
      if (stage == ServeStage::kStopping && signal == SIGINT) std::_Exit(EXIT_FAILURE);
      serve_stage.notify_all();
    }
  }).detach();
}

// Each client takes a descriptor, and the usual soft limit is 1,024.
void RaiseOpenFileLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

absl::Status Serve(ServeFlags& flags) {
  WatchForStopSignals();
  RaiseOpenFileLimit();
  SetLogLevel(std::map<std::string, LogLevel>{{"info", LogLevel::kInfo},
                                              {"warning", LogLevel::kWarning},
                                              {"error", LogLevel::kError},
                                              {"off", LogLevel::kOff}}
                  .at(flags.log_level));
  CatalogOptions& catalog = flags.options.service.catalog;
  catalog.index = flags.index == "eager" ? IndexMode::kEager
                  : flags.index == "off" ? IndexMode::kOff
                                         : IndexMode::kBackground;
  catalog.max_index_time = std::chrono::ceil<std::chrono::milliseconds>(
      std::chrono::duration<double>(flags.index_seconds));
  catalog.limits.max_file_bytes = static_cast<int64_t>(flags.max_file_bytes);

  JERBOA_ASSIGN_OR_RETURN(std::unique_ptr<Server> server, Server::Start(flags.options));
  serve_stage = ServeStage::kServing;
  if (!server->http_address().empty()) std::cout << "http on " << server->http_address() << "\n";
  std::cout << "listening on " << server->address() << "\n" << std::flush;

  serve_stage.wait(ServeStage::kServing);
  Log(LogLevel::kInfo, "draining");
  // Some work cannot be stopped midway, such as a write to a disk that hangs. No state is lost
  // with it: a change to the folder is finished or undone by whoever looks next.
  std::thread([seconds = flags.options.rpc.drain_seconds + 0.7] {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    std::_Exit(EXIT_SUCCESS);
  }).detach();
  server.reset();
  Log(LogLevel::kInfo, "stopped");
  return absl::OkStatus();
}

void DefineServe(Command& command) {
  auto& flags = command.Make<ServeFlags>();
  DefineServeFlags(command, flags);
  command.Footer("Example:\n  jerboa serve --maps /srv/maps --http 127.0.0.1:9090");
  command.OnRun([&flags] { return Serve(flags); });
}

const Subcommand kServe("serve", "Serve a folder of maps over gRPC", DefineServe);

}  // namespace
}  // namespace jerboa
