#pragma once

#include "loadtest/bench/subject.h"

// The workloads that only a mesh has. workloads.h describes them.

namespace jerboa {

absl::StatusOr<Workload> LooksOnMesh(Subject& mesh);
absl::StatusOr<Workload> CratesOnMesh(Subject& mesh);

}  // namespace jerboa
