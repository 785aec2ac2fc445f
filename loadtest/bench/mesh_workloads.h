#pragma once

#include "loadtest/bench/subject.h"

// The workloads that only a mesh has. docs/benchmark.md describes them.

namespace jerboa {

absl::StatusOr<Workload> LooksOnMesh(Subject& mesh);
absl::StatusOr<Workload> CratesOnMesh(Subject& mesh);

}  // namespace jerboa
