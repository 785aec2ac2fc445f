#include "solvers/grid/grid_aids.h"

#include <algorithm>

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

size_t GridAids::TableBytes() const {
  size_t bytes = 0;
  for (const Shared& shared : distinct_) {
    if (shared.aids->tables != nullptr) bytes += shared.aids->tables->Bytes();
  }
  return bytes;
}

}  // namespace jerboa
