#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/search/grid/grid_topology.h"
#include "solvers/search/grid/run_labels.h"
#include "solvers/search/regions.h"

namespace jerboa {

// The regions of a layer: what can be walked there and back. Links and one-way walls are crossings.
// Safe to read from any thread.
class GridRegions {
 public:
  // `previous` is null for a layer without patches. An instance puts the work off until a query
  // needs it, so that toggling a door stays cheap, and then mends those of its last revision that
  // had them. `layer` and previous->base() must outlive this.
  GridRegions(const GridLayer& layer, const GridRegions* previous);

  // For a layer without patches, on which the steps are those of `twin`'s, which must outlive this.
  // Only its links are its own.
  GridRegions(const GridLayer& layer, const GridRegions& twin);
  static bool HaveSameSteps(const GridLayer& a, const GridLayer& b);

  const GridLayer& layer() const { return layer_; }
  const GridRegions& base() const { return base_; }

  // Whether the work is done, or there is none.
  bool known() const { return labels_ != nullptr || layer_.IsJoinedAsBase(); }

  // From 1 to count(). `cell` must be free.
  uint32_t Of(Cell cell) const { return Get().runs->Of(cell); }
  uint32_t count() const { return Get().runs->count(); }
  const Crossings& crossings() const { return Get().crossings; }
  // Sets `reachable` to where a mover that stands on a free cell can get.
  void FindReachable(Cell start, Reachable& reachable) const {
    reachable.Reset(crossings(), Of(start));
    if (!layer_.IsEntrance(start)) return;
    ForEachDirection(layer_.StandingMovesFrom(start),
                     [&](Direction way) { reachable.AddHome(Of(Step(start, way))); });
  }

  // An instance's are charged before they are built, so that the figure does not change under a
  // limit.
  size_t Bytes() const;

 private:
  struct Labels : std::enable_shared_from_this<Labels> {
    std::shared_ptr<RunLabels> runs;
    Crossings crossings;
  };

  const Labels& Get() const {
    const Labels* const labels = labels_.load(std::memory_order_acquire);
    return labels != nullptr ? *labels : Label();
  }
  std::unique_ptr<Labels> MakeLabels() const;
  std::unique_ptr<Labels> BeginRuns() const;
  Crossings FindCrossings(const RunLabels& runs) const;
  const Labels& Label() const;

  const GridLayer& layer_;
  const GridRegions& base_;
  bool has_twin_ = false;
  // What to mend, and where it is out of date. If null, the base's.
  std::shared_ptr<const Labels> earlier_;
  std::vector<Box> changed_since_;
  // What the furthest query that was stopped had done. Were it lost, callers whose deadlines are
  // shorter than the work would never be answered.
  mutable std::mutex unfinished_mutex_;
  mutable std::unique_ptr<Labels> unfinished_;
  mutable std::shared_ptr<const Labels> own_;
  mutable std::atomic<const Labels*> labels_ = nullptr;  // The base's, if the free cells are its.
};

}  // namespace jerboa
