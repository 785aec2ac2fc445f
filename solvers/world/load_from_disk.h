#pragma once

#include "solvers/load/load_world.h"

namespace jerboa {

using WorldReader = absl::StatusOr<std::shared_ptr<const World>> (*)(const MapSource& source);

// LoadWorld, with `read` in the place of ReadWorld.
absl::StatusOr<LoadedWorld> LoadFromDisk(const std::string& path, const LoadOptions& options,
                                         WorldReader read);

inline absl::Status OutOfMemoryFor(const MapSource& source) {
  return absl::ResourceExhaustedError(source.file + ": not enough memory to load it");
}

}  // namespace jerboa
