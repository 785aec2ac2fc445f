#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

#include "solvers/jps/jump_tables.h"

namespace jerboa {

class ClusterGraph;
class Landmarks;
class RouteIndex;

// A value that one thread sets, once, while any number read it.
template <class T>
class Published {
 public:
  // Null until it is set.
  const T* get() const { return pointer_.load(std::memory_order_acquire); }

  void Set(std::shared_ptr<const T> value) {
    owner_ = std::move(value);
    pointer_.store(owner_.get(), std::memory_order_release);
  }

 private:
  std::shared_ptr<const T> owner_;
  std::atomic<const T*> pointer_ = nullptr;
};

// What has been precomputed for one layer of a map without patches. Layers that are alike share it.
struct LayerAids {
  std::unique_ptr<const JumpTables> tables;  // Null unless the layer is jumpable.
  Published<RouteIndex> index;               // Only where there are tables.
  Published<Landmarks> landmarks;            // Only where the layer is not jumpable.
  Published<ClusterGraph> clusters;
};

}  // namespace jerboa
