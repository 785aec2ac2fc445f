#include "maps/grid/grid_map.h"

#include <cstring>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "maps/grid/grid_patch.h"
#include "maps/grid/plane_patches.h"

namespace jerboa {

namespace {

bool FitAlike(const Profile& a, const Profile& b, std::span<const uint8_t> present) {
  return a.size == b.size && std::ranges::all_of(present, [&](uint8_t symbol) {
           return a.terrain[symbol].blocked == b.terrain[symbol].blocked;
         });
}

std::map<int, GridWalls> WallsBySize(const GridData& data) {
  std::map<int, GridWalls> walls;
  if (data.walls.empty() && data.forced.empty()) return walls;
  for (const Profile& profile : data.profiles) walls.try_emplace(profile.size, data, profile.size);
  return walls;
}

}  // namespace

GridMap::Rules::Rules(GridData& data)
    : walls(WallsBySize(data)),
      bounds{{0, 0}, {data.width - 1, data.height - 1}},
      layout(std::move(data.layout)),
      units(data.frame, layout, bounds),
      profiles(std::move(data.profiles)),
      links(std::move(data.links), std::move(data.forced), bounds) {
  data.walls = std::vector<uint8_t>();
}

GridMap::GridMap(GridData data)
    : own_rules_(std::make_unique<Rules>(data)), rules_(own_rules_.get()) {
  // Counted by runs, as a counter that every cell increments would be the slowest step of a load.
  SymbolCounts counts{};
  for (auto run = data.symbols.begin(); run != data.symbols.end();) {
    const auto end = std::find_if(run, data.symbols.end(), [&](uint8_t s) { return s != *run; });
    counts[*run] += static_cast<int32_t>(end - run);
    run = end;
  }
  KeepCounts(counts);
  symbols_ = SymbolGrid(data.width, data.height, std::move(data.symbols));
  // Two bitmaps for each.
  Checkpoint(size_t{1} * data.width * data.height / 4 * profiles().size());
  static const LinkTable no_links;
  for (const Profile& profile : rules_->profiles) {
    const auto twin = std::ranges::find_if(
        layers_, [&](const auto& other) { return FitAlike(other->profile(), profile, present_); });
    layers_.push_back(std::make_unique<GridLayer>(
        profile, rules_->units, profile.takes_links ? rules_->links : no_links, symbols_, bounds(),
        rules_->walls.empty() ? nullptr : &rules_->walls.at(profile.size), present_,
        twin != layers_.end() ? twin->get() : nullptr));
  }
}

GridMap::GridMap(const GridMap& previous, const PatchSet& patches,
                 std::span<const PatchSet::Entry> touched)
    : rules_(previous.rules_),
      symbols_(previous.symbols_),
      tolls_(previous.tolls_),
      open_links_(previous.open_links_) {
  std::vector<Box> changed;
  std::vector<Box> repriced;
  if (rules_->layout.plain()) {
    changed = Repaint(previous, patches, touched);
    repriced = Reprice(patches, touched);
  } else {
    const PlanePatches flat(rules_->layout, patches, touched,
                            tolls_ != nullptr || patches.has_costs());
    changed = Repaint(previous, flat.patches, flat.touched);
    repriced = Reprice(flat.patches, flat.touched);
  }
  if (std::ranges::any_of(touched, [](const auto& patch) { return !patch->feature.empty(); }))
    ShutLinks(patches);
  const GridLayer::Revision revision{symbols_,     open_links_ ? *open_links_ : rules_->links,
                                     tolls_.get(), changed,
                                     repriced,     present_};
  for (const auto& layer : previous.layers_)
    layers_.push_back(std::make_unique<GridLayer>(*layer, revision));
}

std::vector<Box> GridMap::Repaint(const GridMap& previous, const PatchSet& patches,
                                  std::span<const PatchSet::Entry> touched) {
  SymbolCounts counts{};
  for (size_t i = 0; i < previous.present_.size(); ++i) {
    counts[previous.present_[i]] = previous.counts_[i];
  }
  std::vector<Box> changed;
  const auto take = [&](Cell tile, const SymbolGrid::Tile& painted) {
    const SymbolGrid::Tile old = symbols_.CurrentTile(tile);
    if (old == painted) return;
    const Box cells = symbols_.BoxOfTile(tile);
    Box differing{cells.max, cells.min};
    for (int32_t y = cells.min.y; y <= cells.max.y; ++y) {
      const size_t first = SymbolGrid::IndexInTile({0, y});
      if (std::memcmp(&old[first], &painted[first], SymbolGrid::kTileSide) == 0) continue;
      for (Cell cell{cells.min.x, y}; cell.x <= cells.max.x; ++cell.x) {
        const size_t index = SymbolGrid::IndexInTile(cell);
        if (old[index] == painted[index]) continue;
        --counts[old[index]];
        ++counts[painted[index]];
        differing = differing.Join({cell, cell});
      }
    }
    symbols_.SetTile(tile, painted);
    // Stretches of a row of tiles make one box, so that each layer has fewer to go through.
    if (changed.empty() || changed.back().max.x + 1 != differing.min.x ||
        SymbolGrid::TileOf(changed.back().min).y != tile.y) {
      changed.push_back(differing);
    }
    changed.back() = changed.back().Join(differing);
  };
  PaintPatches(symbols_, bounds(), profiles()[0].terrain, patches, touched, take);
  KeepCounts(counts);
  return changed;
}

std::vector<Box> GridMap::Reprice(const PatchSet& patches,
                                  std::span<const PatchSet::Entry> touched) {
  if (tolls_ == nullptr && !patches.has_costs()) return {};
  auto tolls = tolls_ ? std::make_shared<PatchTolls>(*tolls_) : std::make_shared<PatchTolls>();
  std::vector<Box> repriced = tolls->Repaint(bounds(), patches, touched);
  if (!repriced.empty()) tolls_ = tolls->empty() ? nullptr : std::move(tolls);
  return repriced;
}

void GridMap::ShutLinks(const PatchSet& patches) {
  std::vector<std::string_view> shut;
  patches.ForEach([&](const PatchSet::Entry& patch) {
    if (!patch->feature.empty()) shut.push_back(patch->feature);
  });
  Checkpoint(rules_->links.Bytes());
  std::ranges::sort(shut);
  open_links_ = shut.empty() ? nullptr : std::make_shared<LinkTable>(rules_->links, shut);
}

void GridMap::KeepCounts(const SymbolCounts& counts) {
  present_.reserve(16);
  counts_.reserve(16);
  for (size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] == 0) continue;
    present_.push_back(static_cast<uint8_t>(symbol));
    counts_.push_back(counts[symbol]);
  }
}

absl::StatusOr<size_t> GridMap::FindNamed(std::string_view name) const {
  for (size_t i = 0; i < profiles().size(); ++i) {
    if (profiles()[i].name == name) return i;
  }
  return absl::NotFoundError(
      absl::StrCat("no profile named \"", std::string(name.substr(0, 100)), "\""));
}

size_t GridMap::Bytes() const {
  size_t bytes = sizeof(*this) + symbols_.OwnBytes();
  for (const auto& layer : layers_) bytes += layer->Bytes();
  if (own_rules_ == nullptr)
    return bytes + (tolls_ ? tolls_->Bytes() : 0) + (open_links_ ? open_links_->Bytes() : 0);
  for (const auto& [size, walls] : rules_->walls) bytes += walls.Bytes();
  return bytes + symbols_.SharedBytes() + profiles().size_bytes() + rules_->links.Bytes() +
         rules_->layout.Bytes();
}

}  // namespace jerboa
