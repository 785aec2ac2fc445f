#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/archive.h"
#include "base/checkpoint.h"
#include "base/published.h"
#include "base/status_macros.h"
#include "solvers/index/hierarchy/graph_index.h"
#include "solvers/world.h"
#include "solvers/world/saved_index.h"

namespace jerboa {

// What graphs and venues share: an instance is the map and a list of shut features.
//
// `Self` derives from this and inherits its constructor. `Map` has info, Bytes(), network(), a
// mutable `index`, FeaturesNamed(text) and NoSuchFeature(text), which is the message for a text
// that names none.
template <class Self, class Map>
class FeatureWorld : public World {
 public:
  // NOLINTBEGIN(bugprone-crtp-constructor-accessibility): inherited constructors keep their access.
  explicit FeatureWorld(std::shared_ptr<const Map> map) : map_(std::move(map)) {}

  FeatureWorld(std::shared_ptr<const Map> map, PatchSet instance_patches)
      : World(std::move(instance_patches)), map_(std::move(map)), is_instance_(true) {
    patches().ForEach([&](const PatchSet::Entry& patch) {
      Checkpoint();
      for (const uint32_t feature : map_->FeaturesNamed(patch->feature)) shut_.push_back(feature);
    });
    std::ranges::sort(shut_);
  }
  // NOLINTEND(bugprone-crtp-constructor-accessibility)

  size_t Bytes() const override {
    return sizeof(*this) +
           (is_instance_ ? patches().Bytes() + shut_.capacity() * sizeof(uint32_t) : map_->Bytes());
  }

  absl::Status BuildIndex(const IndexBudget& budget) const override {
    if (index() != nullptr) return absl::OkStatus();
    JERBOA_ASSIGN_OR_RETURN(Hierarchy made, BuildHierarchy(map_->network(), budget));
    map_->index.Set(std::make_shared<Hierarchy>(std::move(made)));
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> SaveIndex() const override {
    if (index() == nullptr) return World::SaveIndex();
    ArchiveWriter archive;
    archive(kIndexLayout, map_->network().edges().size(), *index());
    return std::move(archive.bytes);
  }

  absl::Status RestoreIndex(std::string_view saved, const IndexBudget& budget) const override {
    if (saved.size() > budget.max_bytes) return NoRoomForIndex();
    ArchiveReader archive(saved);
    uint64_t layout = 0;
    size_t edges = 0;
    archive(layout, edges);
    if (layout != kIndexLayout || edges != map_->network().edges().size()) return ForeignIndex();
    auto read = std::make_shared<Hierarchy>();
    archive(*read);
    if (!archive.finished() || read->size() != map_->network().size()) return ForeignIndex();
    map_->index.Set(std::move(read));
    return absl::OkStatus();
  }

  size_t IndexBytes() const override { return index() != nullptr ? index()->Bytes() : 0; }

  const WorldInfo& info() const override { return map_->info; }

 protected:
  absl::Status CheckPatch(const Patch& patch) const override {
    if (patch.feature.empty() || patch.min || patch.max || !patch.terrain.empty() ||
        !patch.rows.empty() || patch.cost != 0) {
      return absl::InvalidArgumentError(std::string("on a ") + NameOf(info().kind) +
                                        ", a patch has only an id and the feature that it shuts");
    }
    if (!map_->FeaturesNamed(patch.feature).empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(map_->NoSuchFeature(patch.feature));
  }

  std::shared_ptr<const World> Overlay(
      PatchSet changed, std::span<const PatchSet::Entry> /*touched*/) const override {
    return std::make_shared<Self>(map_, std::move(changed));
  }

  // These maps have one kind of mover.
  static absl::Status CheckProfile(const std::string& profile) {
    if (profile.empty()) return absl::OkStatus();
    return absl::NotFoundError("no profile named \"" + profile.substr(0, 100) +
                               "\": graphs and venues have none");
  }

  const Hierarchy* index() const { return map_->index.get(); }  // Null until it is built.
  const Map& map() const { return *map_; }
  std::span<const uint32_t> shut() const { return shut_; }  // Sorted.

 private:
  std::shared_ptr<const Map> map_;
  std::vector<uint32_t> shut_;
  bool is_instance_ = false;
};

}  // namespace jerboa
