#pragma once

#include "solvers/world.h"

namespace jerboa {

// A world with no map, for tests that give it an index of their own.
class BlankWorld : public World {
 public:
  size_t Bytes() const override { return 0; }
  const WorldInfo& info() const override { return info_; }
  absl::StatusOr<MapView> View(const ViewQuery&) const override { return MapView(); }

 private:
  absl::Status CheckPatch(const Patch&) const override { return absl::OkStatus(); }
  std::shared_ptr<const World> Overlay(PatchSet, std::span<const PatchSet::Entry>) const override {
    return nullptr;
  }

  WorldInfo info_;
};

}  // namespace jerboa
