#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "solvers/index/openings.h"

namespace jerboa {

// The cheapest ways from a query's start on the map with some of an instance's openings, but with
// nothing shut. Reuse one, and it stops allocating.
class Leads {
 public:
  // `origin` holds the start, unless the map has a wall there. It gets each cell that an opening
  // makes cheaper. Both must outlive the questions.
  void Reset(const JumpIndex& index, Origin& origin, Cell start);

  bool Has(const Openings::Opening& opening) const;
  void Add(const Openings::Opening& opening);

  // To be called after those. Whether any way has become cheaper.
  bool Settle();

  // For a cell that is free on the map, or of an opening that was added.
  Origin::Lead To(Cell cell) {
    const Origin::Lead* const known = memo_.Find(PlaceOf(cell));
    return known != nullptr ? *known : memo_.Keep(PlaceOf(cell), 0, Find(cell));
  }

  size_t Bytes() const {
    return added_.capacity() * sizeof(Added) + 2 * prices_.capacity() * sizeof(uint64_t);
  }

 private:
  struct Added {
    const Openings::Opening* opening;
    size_t first;    // Of its cells, in `prices_`.
    size_t sources;  // How many of the origin's its prices take account of.
  };

  [[gnu::noinline]] Origin::Lead Find(Cell cell);
  Origin::Lead FindOnMap(Cell cell);
  bool Cross(Added& added);

  const JumpIndex* index_ = nullptr;
  Origin* origin_ = nullptr;
  Cell start_;
  std::vector<Added> added_;
  std::vector<uint64_t> prices_;
  std::vector<uint64_t> outside_;  // Those of one opening, before it is crossed.
  LeadMemo memo_;
};

}  // namespace jerboa
