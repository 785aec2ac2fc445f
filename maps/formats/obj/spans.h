#pragma once

#include <recastnavigation/Recast.h>

#include <optional>
#include <ranges>

#include "base/union_find.h"

// Walks over a compact heightfield, which is square. Each of its spans is a cell of ground.

namespace jerboa::navmesh {

struct SpanAt {
  int x = 0;
  int z = 0;
  int index = 0;
};

// Recast's numbers for two of the four ways out of a span.
inline constexpr int kLesserX = 0;
inline constexpr int kLesserZ = 3;

// The indices of a column's spans, from the lowest.
inline auto SpansIn(const rcCompactHeightfield& open, int x, int z) {
  const rcCompactCell& column = open.cells[x + z * open.width];
  return std::views::iota(static_cast<int>(column.index),
                          static_cast<int>(column.index + column.count));
}

// Whether a column is at least `inset` cells in from every side.
inline bool IsInset(const rcCompactHeightfield& open, int x, int z, int inset) {
  return std::min(x, z) >= inset && std::max(x, z) < open.width - inset;
}

// Calls visit(SpanAt) for each walkable span that far in, row by row.
template <class Visit>
void ForEachSpan(const rcCompactHeightfield& open, int inset, Visit visit) {
  for (int z = inset; z < open.height - inset; ++z) {
    for (int x = inset; x < open.width - inset; ++x) {
      for (const int i : SpansIn(open, x, z)) {
        if (open.areas[i] != RC_NULL_AREA) visit(SpanAt{x, z, i});
      }
    }
  }
}

// The walkable span one step from `at`, if there is one and it is `inset` cells in.
inline std::optional<int> StepFrom(const rcCompactHeightfield& open, SpanAt at, int way,
                                   int inset) {
  const int layer = rcGetCon(open.spans[at.index], way);
  const int x = at.x + rcGetDirOffsetX(way);
  const int z = at.z + rcGetDirOffsetY(way);
  if (layer == RC_NOT_CONNECTED || !IsInset(open, x, z, inset)) return std::nullopt;
  const int index = SpansIn(open, x, z)[layer];
  return open.areas[index] == RC_NULL_AREA ? std::nullopt : std::optional(index);
}

// The sets of spans that can be walked between while staying `inset` cells in.
inline UnionFind IslandsOf(const rcCompactHeightfield& open, int inset) {
  UnionFind islands(open.spanCount);
  ForEachSpan(open, inset, [&](SpanAt at) {
    for (const int way : {kLesserX, kLesserZ}) {
      if (const auto next = StepFrom(open, at, way, inset)) islands.Join(at.index, *next);
    }
  });
  return islands;
}

}  // namespace jerboa::navmesh
