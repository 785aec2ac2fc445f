#include "solvers/world/grid/grid_aids.h"

#include <algorithm>

#include "base/checkpoint.h"
#include "solvers/index/cell_landmarks.h"
#include "solvers/index/cluster_graph.h"
#include "solvers/index/route_index.h"

namespace jerboa {
namespace {

// Once a map's tables hold this much, its further profiles make do with bit scans.
constexpr size_t kMostTableBytes = size_t{512} << 20;

}  // namespace

GridAids::GridAids(const RegionsByProfile& layers) {
  size_t least_bytes = 0;  // Of the tables.
  for (const auto& each : layers) {
    const GridRegions& regions = *each;
    const bool jumps = WhatBarsJumps(regions.layer()) == nullptr;
    auto shared = std::ranges::find_if(distinct_, [&](const Shared& other) {
      const GridLayer& layer = other.regions->layer();
      return jumps && WhatBarsJumps(layer) == nullptr &&
             layer.rows().SameBitsAs(regions.layer().rows());
    });
    if (shared == distinct_.end()) {
      shared = distinct_.insert(shared, {&regions, std::make_unique<LayerAids>()});
      if (jumps && least_bytes < kMostTableBytes) {
        least_bytes += JumpTable::kBytesPerCell * ExtentOf(regions.layer()).size();
      }
    }
    of_profile_.push_back(shared->aids.get());
  }
  Checkpoint(least_bytes);
  for (const auto& [regions, aids] : distinct_) {
    if (WhatBarsJumps(regions->layer()) == nullptr && TableBytes() < kMostTableBytes) {
      aids->tables = std::make_unique<JumpTables>(*regions);
    }
  }
}

absl::Status GridAids::BuildIndex(const IndexBudget& budget) {
  // What does not fit leaves room for what comes after it. The first failure is the one reported.
  absl::Status status;
  const auto build = [&](auto& published, auto make) {
    if (published.get() != nullptr || absl::IsCancelled(status)) return;
    auto made = make(IndexBudget{budget.max_bytes - std::min(budget.max_bytes, IndexBytes()),
                                 budget.should_stop});
    if (status.ok() || absl::IsCancelled(made.status())) status = made.status();
    if (made.ok()) published.Set(*std::move(made));
  };
  for (const Shared& shared : distinct_) {
    const GridLayer& layer = shared.regions->layer();
    LayerAids& aids = *shared.aids;
    if (aids.tables != nullptr) {
      build(aids.index, [&](const IndexBudget& rest) {
        return RouteIndex::Build(layer.rows(), aids.tables->corners, rest);
      });
    } else if (WhatBarsJumps(layer) != nullptr) {
      build(aids.landmarks,
            [&](const IndexBudget& rest) { return CellLandmarks::Build(*shared.regions, rest); });
    }
  }
  // Last, as they serve only those who ask for HPA. A map is indexed without them.
  const absl::Status without_clusters = status;
  for (const Shared& shared : distinct_) {
    const GridLayer& layer = shared.regions->layer();
    if (layer.has_walls()) continue;
    build(shared.aids->clusters,
          [&](const IndexBudget& rest) { return ClusterGraph::Build(layer, rest); });
  }
  return without_clusters;
}

size_t GridAids::IndexBytes() const {
  const auto bytes_of = [](const auto* aid) { return aid != nullptr ? aid->Bytes() : 0; };
  size_t bytes = 0;
  for (const auto& [regions, aids] : distinct_) {
    bytes += bytes_of(aids->index.get()) + bytes_of(aids->landmarks.get()) +
             bytes_of(aids->clusters.get());
  }
  return bytes;
}

size_t GridAids::TableBytes() const {
  size_t bytes = 0;
  for (const Shared& shared : distinct_) {
    if (shared.aids->tables != nullptr) bytes += shared.aids->tables->Bytes();
  }
  return bytes;
}

}  // namespace jerboa
