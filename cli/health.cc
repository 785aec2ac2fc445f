// `health`: a container's health check, in an image that has no other program.

#include <iostream>

#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/connection.h"

namespace jerboa {
namespace {

void DefineHealth(Command& command) {
  auto& connection = command.Make<ServerConnection>();
  connection.timeout = 3;
  connection.AddAllFlags(command);
  command.OnRun([&connection] {
    JERBOA_RETURN_IF_ERROR(connection.CheckHealth());
    std::cout << "serving\n";
    return absl::OkStatus();
  });
}

const Subcommand kHealth("health", "Exit with 0 if a server is serving", DefineHealth);

}  // namespace
}  // namespace jerboa
