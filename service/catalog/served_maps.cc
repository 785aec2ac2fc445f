#include "service/catalog/served_maps.h"

#include "absl/strings/str_cat.h"
#include "solvers/world/route/atlas.h"

namespace jerboa {

std::vector<std::string> Snapshot::WarningsOf(const ServedMap& map) const {
  std::vector<std::string> warnings = map.world->info().report.warnings;
  for (std::string& warning : WarnOfLostWarps(
           map.name, *map.world, [&](const std::string& name) { return maps.contains(name); }))
    warnings.push_back(std::move(warning));
  return warnings;
}

std::shared_ptr<const Snapshot> ServedMaps::Pin() const {
  const std::lock_guard lock(mutex_);
  return current_;
}

size_t ServedMaps::BytesOf(const std::string& name) const {
  const ServedMap* map = next_.Find(name);
  return map == nullptr ? 0 : map->world->Bytes();
}

absl::Status ServedMaps::CheckRoom(const ServedMap& map, size_t max_maps, size_t max_bytes) const {
  if (next_.Find(map.name) == nullptr && next_.maps.size() >= max_maps) {
    return absl::ResourceExhaustedError(
        absl::StrCat("no room for map \"", map.name, "\": the limit is ", max_maps, " maps"));
  }
  const size_t others = bytes_ - std::min(bytes_, BytesOf(map.name));
  if (others + map.world->Bytes() > max_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "no room for map \"", map.name, "\": it takes ", map.world->Bytes(),
        " bytes, the other maps take ", others, ", and the limit on map memory is ", max_bytes));
  }
  return absl::OkStatus();
}

void ServedMaps::Set(const ServedMap& map) {
  Erase(map.name);
  bytes_ += map.world->Bytes();
  next_.maps[map.name] = map;
}

void ServedMaps::Erase(const std::string& name) {
  bytes_ -= std::min(bytes_, BytesOf(name));
  next_.maps.erase(name);
}

void ServedMaps::Publish() {
  std::vector<Atlas::Named> worlds;
  worlds.reserve(next_.maps.size());
  for (const auto& [name, map] : next_.maps) worlds.push_back({name, map.world});
  auto snapshot = std::make_shared<const Snapshot>(
      Snapshot{next_.maps, std::make_shared<Atlas>(std::move(worlds))});
  const std::lock_guard lock(mutex_);
  current_.swap(snapshot);
  retired_.push_back(std::move(snapshot));
}

bool ServedMaps::FreeRetired() {
  std::vector<std::shared_ptr<const Snapshot>> unheld;  // Destroyed after the lock.
  const std::lock_guard lock(mutex_);
  for (auto& snapshot : retired_) {
    if (snapshot.use_count() == 1) unheld.push_back(std::move(snapshot));
  }
  std::erase(retired_, nullptr);
  return !unheld.empty();
}

}  // namespace jerboa
