#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "solvers/path_query.h"
#include "solvers/search/best_first.h"

// The one place that chooses how a FindPath is answered.

namespace jerboa {

class GridLayer;
struct LayerAids;

struct Attempt {
  Solver solver = Solver::kAStar;
  Guidance guidance = Guidance::kOpenGround;
  // It searches the map without patches, whose way counts only if they leave it alone.
  bool on_base = false;
  uint64_t max_expansions = 0;  // Its own limit, if it is only worth a brief try.
  const char* note = "";        // As Path::note, if it is this one that answers.
  bool if_spoilt = false;       // It is passed over unless the one before found a way on the base.
};

struct PathPlan {
  void Add(const Attempt& attempt) { room[count++] = attempt; }

  // In order. Each but the last is given up unless it finds a way.
  std::span<const Attempt> attempts() const { return {room.data(), count}; }

  Solver solver = Solver::kAStar;  // To name in an answer that needs no search.
  // Whether the answer is slow enough to be worth caching. It is the same for the same request,
  // World::serial and `edition`, which changes as an index arrives.
  bool cacheable = false;
  uint32_t edition = 0;

  // With avoided areas or a crowd: whether to try the way that is best without them, and before
  // that to weave between bodies; and if it is spoilt, how far to search before a layer is made of
  // them.
  bool hopes_for_clear_way = false;
  bool weaves = false;
  uint64_t near_expansions = 0;

  std::array<Attempt, 4> room;
  size_t count = 0;
};

struct MeshTraits {
  bool indexed = false;
  double near = 0;  // A goal within this is sooner searched for than looked up.
};

inline constexpr char kHindranceNote[] = "avoided areas or bodies on the way";

// Whether what was precomputed for the layer's base holds for the layer.
bool IsAsItsBase(const GridLayer& layer);

// Each fills a new plan with the solver that the query names, or for kAuto the fastest exact ones;
// or says what the map or that solver cannot honour. `aids` are those of the layer's base.
absl::Status PlanOnGrid(const PathQuery& query, const GridLayer& layer, const LayerAids& aids,
                        PathPlan& plan);
absl::Status PlanOnMesh(const PathQuery& query, const MeshTraits& mesh, PathPlan& plan);
absl::Status PlanOnGraph(const PathQuery& query, bool indexed, PathPlan& plan);

}  // namespace jerboa
