#include "solvers/grid/grid_aids.h"

#include <algorithm>

#include "maps/status_macros.h"
#include "solvers/index/route_index.h"

namespace jerboa {
namespace {

// Once a map's tables hold this much, its further profiles make do with bit scans.
constexpr size_t kMostTableBytes = size_t{512} << 20;

}  // namespace

GridAids::GridAids(const GridMap& map) {
  for (size_t profile = 0; profile < map.profiles().size(); ++profile) {
    const GridLayer& layer = map.layer(profile);
    auto shared = std::ranges::find_if(distinct_, [&](const Shared& other) {
      return layer.jumpable() && other.layer->jumpable() &&
             layer.rows().SameBitsAs(other.layer->rows());
    });
    if (shared == distinct_.end()) {
      auto aids = std::make_unique<LayerAids>();
      if (layer.jumpable() && TableBytes() < kMostTableBytes) {
        aids->tables = std::make_unique<JumpTables>(layer);
      }
      shared = distinct_.insert(shared, {&layer, std::move(aids)});
    }
    of_profile_.push_back(shared->aids.get());
  }
}

absl::Status GridAids::BuildIndex(const IndexBudget& budget) {
  for (const auto& [layer, aids] : distinct_) {
    if (aids->tables == nullptr || aids->index.get() != nullptr) continue;
    const IndexBudget rest{budget.max_bytes - std::min(budget.max_bytes, IndexBytes()),
                           budget.should_stop};
    JERBOA_ASSIGN_OR_RETURN(auto index,
                            RouteIndex::Build(layer->rows(), aids->tables->corners, rest));
    aids->index.Set(std::move(index));
  }
  return IndexBytes() > 0 ? absl::OkStatus() : absl::UnimplementedError("the map has no index");
}

size_t GridAids::IndexBytes() const {
  size_t bytes = 0;
  for (const Shared& shared : distinct_) {
    if (const RouteIndex* index = shared.aids->index.get()) bytes += index->Bytes();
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
