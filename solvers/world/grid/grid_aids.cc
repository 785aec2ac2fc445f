#include "solvers/world/grid/grid_aids.h"

#include <algorithm>

#include "base/archive.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "solvers/index/cell_landmarks.h"
#include "solvers/index/hierarchy/cell_hierarchy.h"
#include "solvers/index/route_index.h"
#include "solvers/world/grid/locked_links.h"
#include "solvers/world/saved_index.h"

namespace jerboa {
namespace {

// Once a map's tables hold this much, its further profiles make do with bit scans.
constexpr size_t kMostTableBytes = size_t{512} << 20;

enum class Saved : uint8_t { kNothing, kLabels, kHierarchy, kCornerHierarchy };

// Whether every way has the same cost on both, but for one factor.
bool AreAlike(const GridLayer& a, const GridLayer& b) {
  const auto way_of_moving = [](const Profile& profile) {
    return std::tie(profile.moves, profile.corners, profile.diagonal_cost);
  };
  if (way_of_moving(a.profile()) != way_of_moving(b.profile())) return false;
  if (a.walls() != b.walls()) return false;
  if (MayScan(a) && MayScan(b)) return a.rows().SameBitsAs(b.rows());
  if (a.links().empty() != b.links().empty()) return false;
  return a.profile().size == b.profile().size && a.profile().terrain == b.profile().terrain;
}

// Null if the ground is too varied, or the map too large.
std::unique_ptr<JumpTables> MakeTables(const GridRegions& regions) {
  if (ExtentOf(regions.layer()).size() > JumpTable::kMostCells) return nullptr;
  std::optional<EvenGround> ground = EvenGround::Of(regions.layer());
  return ground ? std::make_unique<JumpTables>(regions, *std::move(ground)) : nullptr;
}

template <class Made, class Aid>
absl::Status Publish(absl::StatusOr<Made> made, Published<Aid>& published) {
  if (!made.ok()) return made.status();
  published.Set(*std::move(made));
  return absl::OkStatus();
}

absl::Status AddLockedLinks(const GridRegions& regions, const IndexBudget& budget,
                            LayerAids& aids) {
  const bool indexed = aids.index.get() != nullptr || aids.hierarchy.get() != nullptr;
  if (!indexed || regions.layer().links().words().empty() || aids.locked.get() != nullptr)
    return absl::OkStatus();
  return Publish(LockedLinks::Build(regions, aids, budget), aids.locked);
}

// The best that the budget allows.
absl::Status BuildFor(const GridRegions& regions, const IndexBudget& budget,
                      uint32_t most_labelled_corners, LayerAids& aids) {
  if (aids.index.get() != nullptr || aids.hierarchy.get() != nullptr ||
      aids.landmarks.get() != nullptr) {
    return absl::OkStatus();
  }
  if (WhatBarsJumps(regions.layer()) == nullptr) {
    if (aids.tables.get() == nullptr) return absl::OkStatus();
    return Publish(RouteIndex::Build(*aids.tables.get(), budget), aids.index);
  }
  if (auto tables = MakeTables(regions); tables != nullptr && tables->Bytes() < budget.max_bytes) {
    const size_t left = budget.max_bytes - tables->Bytes();
    const auto keep = [&](auto made, auto& published) {
      if (made.ok()) aids.tables.Set(std::move(tables));
      return Publish(std::move(made), published);
    };
    // Thousands of links across a small map make labels that would spend all the time there is.
    const size_t worth = (size_t{16} << 20) + 512 * ExtentOf(regions.layer()).size();
    const absl::Status status =
        tables->corners.count() > most_labelled_corners
            ? keep(CellHierarchy::Build(regions.layer(), tables.get(), {left, budget.should_stop}),
                   aids.hierarchy)
            : keep(RouteIndex::Build(*tables, {std::min(left, worth), budget.should_stop}),
                   aids.index);
    if (!absl::IsResourceExhausted(status)) return status;
  }
  absl::Status status =
      Publish(CellHierarchy::Build(regions.layer(), nullptr, budget), aids.hierarchy);
  if (!absl::IsResourceExhausted(status)) return status;
  return Publish(CellLandmarks::Build(regions, budget), aids.landmarks);
}

}  // namespace

GridAids::GridAids(const RegionsByProfile& layers, uint32_t most_labelled_corners)
    : most_labelled_corners_(most_labelled_corners) {
  for (const auto& each : layers) {
    const GridRegions& regions = *each;
    auto shared = std::ranges::find_if(distinct_, [&](const Shared& other) {
      return AreAlike(other.regions->layer(), regions.layer());
    });
    if (shared == distinct_.end()) {
      shared = distinct_.insert(shared, {&regions, std::make_unique<LayerAids>(regions.layer())});
    }
    of_profile_.push_back(shared->aids.get());
  }
  for (const auto& [regions, aids] : distinct_) {
    if (WhatBarsJumps(regions->layer()) != nullptr || TableBytes() >= kMostTableBytes) continue;
    if (auto tables = MakeTables(*regions)) aids->tables.Set(std::move(tables));
  }
}

IndexBudget GridAids::WhatIsLeft(const IndexBudget& budget) const {
  return {budget.max_bytes - std::min(budget.max_bytes, IndexBytes()), budget.should_stop};
}

absl::Status GridAids::BuildIndex(const IndexBudget& budget) {
  // What does not fit leaves room for what comes after it. The first failure is the one reported.
  absl::Status status;
  for (const auto& [regions, aids] : distinct_) {
    absl::Status built = BuildFor(*regions, WhatIsLeft(budget), most_labelled_corners_, *aids);
    if (built.ok()) built = AddLockedLinks(*regions, WhatIsLeft(budget), *aids);
    if (absl::IsCancelled(built)) return built;
    status.Update(built);
  }
  return status;
}

absl::StatusOr<std::string> GridAids::SaveIndex() const {
  ArchiveWriter archive;
  archive(kIndexLayout, distinct_.size());
  for (const auto& [regions, aids] : distinct_) {
    if (aids->index.get() != nullptr) {
      archive(Saved::kLabels, *aids->index.get());
    } else if (aids->hierarchy.get() != nullptr) {
      const CellHierarchy& cells = *aids->hierarchy.get();
      archive(cells.numbers ? Saved::kHierarchy : Saved::kCornerHierarchy, cells.hierarchy);
    } else if (WhatBarsJumps(regions->layer()) == nullptr && aids->tables.get() == nullptr) {
      archive(Saved::kNothing);
    } else {
      return absl::UnimplementedError("only a whole index is saved");
    }
  }
  return std::move(archive.bytes);
}

absl::Status GridAids::RestoreIndex(std::string_view saved, const IndexBudget& budget) {
  if (saved.size() > budget.max_bytes) return NoRoomForIndex();
  ArchiveReader archive(saved);
  uint64_t layout = 0;
  size_t count = 0;
  archive(layout, count);
  if (layout != kIndexLayout || count != distinct_.size()) return ForeignIndex();
  struct Parts {
    std::unique_ptr<JumpTables> tables;
    std::unique_ptr<RouteIndex> index;
    std::unique_ptr<CellHierarchy> hierarchy;
  };
  std::vector<Parts> read;
  size_t bytes = saved.size();
  for (const auto& [regions, aids] : distinct_) {
    Parts& parts = read.emplace_back();
    Saved kind = Saved::kNothing;
    archive(kind);
    if (kind == Saved::kLabels) {
      archive(*(parts.index = std::make_unique<RouteIndex>()));
      const JumpTables* tables = aids->tables.get();
      if (tables == nullptr) tables = (parts.tables = MakeTables(*regions)).get();
      if (tables == nullptr || tables->corners.count() != parts.index->corners())
        return ForeignIndex();
      bytes += parts.tables != nullptr ? tables->Bytes() : 0;
    } else if (kind == Saved::kHierarchy || kind == Saved::kCornerHierarchy) {
      if (kind == Saved::kCornerHierarchy) {
        parts.tables = MakeTables(*regions);
        if (parts.tables == nullptr) return ForeignIndex();
        bytes += parts.tables->Bytes();
      }
      parts.hierarchy = std::make_unique<CellHierarchy>(regions->layer(), parts.tables.get());
      archive(parts.hierarchy->hierarchy);
      if (parts.hierarchy->hierarchy.size() != parts.hierarchy->nodes()) return ForeignIndex();
    }
    if (bytes > budget.max_bytes) return NoRoomForIndex();
  }
  if (!archive.finished()) return ForeignIndex();
  for (size_t i = 0; i < count; ++i) {
    LayerAids& aids = *distinct_[i].aids;
    if (read[i].tables != nullptr) aids.tables.Set(std::move(read[i].tables));
    if (read[i].index != nullptr) aids.index.Set(std::move(read[i].index));
    if (read[i].hierarchy != nullptr) aids.hierarchy.Set(std::move(read[i].hierarchy));
  }
  // These are quick to work out, and are not saved.
  for (const auto& [regions, aids] : distinct_)
    JERBOA_RETURN_IF_ERROR(AddLockedLinks(*regions, WhatIsLeft(budget), *aids));
  return absl::OkStatus();
}

size_t GridAids::IndexBytes() const {
  const auto bytes_of = [](const auto& aid) {
    return aid.get() != nullptr ? aid.get()->Bytes() : 0;
  };
  size_t bytes = 0;
  for (const auto& [regions, aids] : distinct_) {
    bytes += bytes_of(aids->index) + bytes_of(aids->hierarchy) + bytes_of(aids->landmarks) +
             bytes_of(aids->locked);
    if (WhatBarsJumps(regions->layer()) != nullptr) bytes += bytes_of(aids->tables);
  }
  return bytes;
}

size_t GridAids::TableBytes() const {
  size_t bytes = 0;
  for (const auto& [regions, aids] : distinct_) {
    if (WhatBarsJumps(regions->layer()) == nullptr && aids->tables.get() != nullptr)
      bytes += aids->tables.get()->Bytes();
  }
  return bytes;
}

}  // namespace jerboa
