#pragma once

#include <cstdint>

#include "absl/status/status.h"

namespace jerboa {

// Begins every saved index. Raise it with any change to what is saved, or to what that depends on:
// the numbering of corners and nodes, prices, or a venue's graph. Old files are then built anew.
inline constexpr uint64_t kIndexLayout = 3;

inline absl::Status ForeignIndex() {
  return absl::DataLossError("the saved index is not of this release or this map");
}

inline absl::Status NoRoomForIndex() {
  return absl::ResourceExhaustedError("the index needs more memory than is left for it");
}

}  // namespace jerboa
