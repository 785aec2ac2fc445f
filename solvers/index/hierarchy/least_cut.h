#pragma once

#include <cstdint>
#include <span>

#include "base/lists.h"

namespace jerboa {

// A node lies on side 0, on side 1, or in the cut between them.
inline constexpr uint32_t kInCut = 2;
inline constexpr uint32_t kNoSide = ~0U;

// Moves as many nodes out of the cut as can be, while no arc joins the two sides; none may at
// first. By Menger's theorem that leaves one on each of the most paths across that share no node.
// (Schild and Sommer, "On Balanced Separators in Road Networks", 2015.)
void NarrowCut(const Lists<uint32_t>& neighbours, std::span<uint32_t> sides);

}  // namespace jerboa
