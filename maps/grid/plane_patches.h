#pragma once

#include <span>
#include <vector>

#include "maps/grid/grid_layout.h"
#include "maps/patch_set.h"

namespace jerboa {

// The floors of a patch that has a `min`.
Floors FloorsOf(const Patch& patch, const GridLayout& layout);

// A change of an instance's patches, as it falls on the plane of a layout that is not plain.
struct PlanePatches {
  // Unless `whole`, it has only the patches that lie near those that were touched.
  PlanePatches(const GridLayout& layout, const PatchSet& given,
               std::span<const PatchSet::Entry> given_touched, bool whole);

  PatchSet patches;
  std::vector<PatchSet::Entry> touched;
};

}  // namespace jerboa
