#pragma once

#include <cstddef>

// jemalloc's figures and chores. In a build without it, the figures are 0 and the rest is idle.

namespace jerboa {

struct AllocatorStats {
  size_t allocated_bytes = 0;  // In use by the program.
  size_t resident_bytes = 0;   // Held from the system.
};

// Takes some tens of microseconds.
AllocatorStats ReadAllocatorStats();

// All that the calling thread has ever allocated, freed or not. Takes a nanosecond.
size_t BytesAllocatedByThread();

// Returns to the system the pages that have been unused for a while, which jemalloc by itself does
// only while it is kept busy.
void DecayUnusedPages();

// Returns all unused pages to the system.
void PurgeUnusedPages();

// Gives back the freed blocks that the calling thread keeps for reuse.
void FlushThreadCache();

}  // namespace jerboa
