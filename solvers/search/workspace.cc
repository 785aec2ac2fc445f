#include "solvers/workspace.h"

#include <algorithm>
#include <atomic>

namespace jerboa {
namespace {

size_t BytesOfPart(const std::unique_ptr<Workspace::Part>& part) {
  return part != nullptr ? part->Bytes() : 0;
}

}  // namespace

size_t Workspace::Bytes() const {
  size_t bytes = 0;
  for (const auto& part : parts_) bytes += BytesOfPart(part);
  return bytes;
}

void Workspace::Shrink(size_t keep_bytes) {
  while (Bytes() > keep_bytes) std::ranges::max_element(parts_, {}, BytesOfPart)->reset();
}

size_t Workspace::NewSlot() {
  static std::atomic<size_t> next = 0;
  return next.fetch_add(1, std::memory_order_relaxed);
}

void Workspace::Put(size_t slot, std::unique_ptr<Part> part) {
  if (slot >= parts_.size()) parts_.resize(slot + 1);
  parts_[slot] = std::move(part);
}

}  // namespace jerboa
