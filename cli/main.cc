#include "absl/synchronization/mutex.h"
#include "cli/command.h"

int main(int argc, char** argv) {
  // Debian's Abseil leaves this on, and every lock that gRPC takes would pass one global spinlock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return jerboa::RunCommandLine(argc, argv);
}
