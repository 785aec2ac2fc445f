#include "base/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

namespace jerboa {
namespace {

// The limits in one cgroup's folder. "max", -1 and a missing file all mean none.
void ApplyCgroup(const std::filesystem::path& folder, Machine& machine) {
  int64_t quota = 0;
  int64_t period = 0;
  std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
  std::ifstream(folder / "cpu.cfs_period_us") >> period;
  std::ifstream(folder / "cpu.max") >> quota >> period;
  if (quota > 0 && period > 0) {
    machine.cores = std::min<size_t>(machine.cores, (quota + period - 1) / period);
  }
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    int64_t bytes = 0;
    std::ifstream(folder / file) >> bytes;
    if (bytes > 0) machine.memory_bytes = std::min<size_t>(machine.memory_bytes, bytes);
  }
}

}  // namespace

Machine WholeMachine() {
  cpu_set_t cores;
  return {
      static_cast<size_t>(sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1),
      static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
}

Machine WithinCgroup(Machine machine, const std::filesystem::path& root) {
  std::ifstream memberships(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH, with no controllers in version 2. A container may see its
  // own cgroup at the top of the mount, whatever the path says.
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() < 3) continue;
    std::filesystem::path folder = root / "sys/fs/cgroup" / parts[1];
    ApplyCgroup(folder, machine);
    for (const auto& name : std::filesystem::path(parts[2]).relative_path()) {
      ApplyCgroup(folder /= name, machine);
    }
  }
  return machine;
}

}  // namespace jerboa
