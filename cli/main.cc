#include <csignal>

#include "absl/synchronization/mutex.h"
#include "cli/command.h"

int main(int argc, char** argv) {
  // Debian's Abseil leaves this on, and every lock that gRPC takes would pass one global spinlock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // A write past the limit on file size is then an error, like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  return jerboa::RunCommandLine(argc, argv);
}
