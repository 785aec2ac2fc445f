#pragma once

#include <cstddef>
#include <filesystem>

namespace jerboa {

// What this process may use.
struct Machine {
  size_t cores = 1;
  size_t memory_bytes = 0;
};

// The processors that it may run on, and the physical memory.
Machine WholeMachine();

// `machine`, held to the limits of this process's cgroup and of those above it, in either version
// of cgroups. A part of a core counts as a whole one. /proc and /sys are looked for below `root`.
Machine WithinCgroup(Machine machine, const std::filesystem::path& root = "/");

}  // namespace jerboa
