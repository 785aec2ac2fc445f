#include "service/catalog/catalog.h"

#include "base/status_macros.h"
#include "service/catalog/folder_catalog.h"

namespace jerboa {

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::Open(CatalogOptions options) {
  auto catalog = std::make_unique<FolderCatalog>(std::move(options));
  JERBOA_RETURN_IF_ERROR(catalog->Start());
  return catalog;
}

FolderCatalog::FolderCatalog(CatalogOptions options)
    : options_(std::move(options)),
      root_((std::filesystem::path(options_.folder) / "").parent_path()),
      indexer_(options_.max_index_bytes, options_.max_index_time),
      scanner_(root_, options_.limits.max_file_bytes) {}

FolderCatalog::~FolderCatalog() {
  {
    const std::lock_guard lock(change_mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (watcher_.joinable()) watcher_.join();
  // Their tasks add to one another's queues, so all must stop before any is destroyed.
  for (TaskQueue* queue : {&index_builds_, &slow_loads_, &quick_loads_}) queue->Stop();
}

absl::Status FolderCatalog::Start() {
  // Another replica may be changing maps all the while, and none should be missing for that.
  constexpr int kMaxLooks = 10;
  for (int look = 0; look == 0 || (look < kMaxLooks && torn_loads_.exchange(false)); ++look) {
    JERBOA_RETURN_IF_ERROR(Look(/*at_once=*/true));
    WaitForLoads();
  }
  const std::lock_guard lock(change_mutex_);
  started_ = true;
  served_.Publish();
  watcher_ = std::thread([this] { Watch(); });
  return absl::OkStatus();
}

std::vector<MapListing> FolderCatalog::List() const {
  std::vector<MapListing> listings;
  const std::lock_guard lock(record_mutex_);
  for (const auto& [name, entry] : entries_) {
    MapListing listing = entry.listing;
    if (listing.map.world == nullptr && listing.last_error.empty() && !listing.loading) continue;
    if (entry.index_build && entry.index_build->started) {
      listing.index_state = IndexState::kBuilding;
    }
    listings.push_back(std::move(listing));
  }
  return listings;
}

CatalogStats FolderCatalog::Stats() const {
  const std::lock_guard lock(record_mutex_);
  CatalogStats stats = counts_;
  for (const auto& [name, entry] : entries_) {
    if (!entry.listing.last_error.empty()) ++stats.broken_maps;
    if (const auto& world = entry.listing.map.world) {
      ++stats.maps;
      stats.map_bytes += world->Bytes();
      stats.index_bytes += world->IndexBytes();
    }
  }
  return stats;
}

FolderCatalog::Candidate FolderCatalog::Load(const std::string& name, const std::string& file,
                                             LoadOptions options, const Job& job) {
  const auto start = Clock::now();
  const auto abandoned = [&] { return stopping_ || job.abandoned; };
  Candidate candidate{.map = {.name = name}};
  options.limits = options_.limits;
  options.confine_to = root_;
  options.progress = [&](double) { return !abandoned(); };
  options.on_dependency = [&](const std::string& path) {
    candidate.dependencies.emplace(path, Fingerprint(path));
  };
  options.on_dependency(file);
  const absl::StatusOr<LoadedWorld> loaded = LoadWorld(file, options);
  candidate.status = loaded.status();
  candidate.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  if (!loaded.ok()) return candidate;

  candidate.map = {name, loaded->version, loaded->world, file};
  if (options_.index == IndexMode::kEager) {
    const auto snapshot = Pin();
    const ServedMap* served = snapshot->Find(name);
    if (served != nullptr && served->version == loaded->version &&
        served->world->IndexBytes() > 0) {
      candidate.map.world = served->world;
      candidate.index.state = IndexState::kReady;
    } else {
      candidate.index = indexer_.Build(candidate.map, abandoned);
    }
  }
  return candidate;
}

FolderCatalog::Entry& FolderCatalog::EntryOf(const std::string& name) {
  const std::lock_guard lock(record_mutex_);
  const auto [entry, added] = entries_.try_emplace(name);
  if (added) entry->second.listing.map.name = name;
  return entry->second;
}

absl::Status FolderCatalog::CheckRoom(const ServedMap& map) const {
  return served_.CheckRoom(map, options_.max_maps, options_.max_map_bytes);
}

void FolderCatalog::Serve(const Candidate& candidate) {
  Entry& entry = EntryOf(candidate.map.name);
  entry.has_settings = candidate.settings_bytes > 0;
  MapListing& listing = entry.listing;
  // A file that was only touched keeps its world, and with that its index and its caches.
  const bool is_new =
      listing.map.version != candidate.map.version || listing.map.file != candidate.map.file;
  if (!is_new && listing.last_error.empty()) return;
  if (is_new) {
    served_.Set(candidate.map);
    if (started_) served_.Publish();
  }
  {
    const std::lock_guard lock(record_mutex_);
    listing.last_error.clear();
    if (is_new) {
      listing.map = candidate.map;
      listing.index_state =
          options_.index == IndexMode::kBackground ? IndexState::kWaiting : candidate.index.state;
      ++counts_.loads;
    }
  }
  options_.on_event({CatalogEvent::Kind::kLoaded, listing.map, "", candidate.seconds});
  if (!is_new) return;
  if (options_.index == IndexMode::kBackground) {
    QueueIndex(entry);
  } else {
    RecordIndex(entry, candidate.index);
  }
}

void FolderCatalog::Fail(const std::string& name, const absl::Status& status) {
  const std::string message(status.message());
  MapListing& listing = EntryOf(name).listing;
  if (listing.last_error == message) return;
  {
    const std::lock_guard lock(record_mutex_);
    listing.last_error = message;
    ++counts_.failed_loads;
  }
  options_.on_event({CatalogEvent::Kind::kFailed, {.name = name}, message});
}

void FolderCatalog::Drop(const std::string& name) {
  Entry& dropped = EntryOf(name);
  EndLoad(dropped);
  if (dropped.index_build) dropped.index_build->abandoned = true;
  const bool was_served = dropped.listing.map.world != nullptr;
  if (was_served) {
    served_.Erase(name);
    served_.Publish();
  }
  {
    const std::lock_guard lock(record_mutex_);
    entries_.erase(name);
    if (was_served) ++counts_.removals;
  }
  if (!was_served) return;
  FreeOldVersions();  // Its index's share of the budget goes with it.
  options_.on_event({CatalogEvent::Kind::kRemoved, {.name = name}});
  for (auto& [other, entry] : entries_) {
    if (entry.wants_room) entry.retry_at = Clock::now();
    if (entry.index_wants_memory) QueueIndex(entry);
  }
}

void FolderCatalog::FreeOldVersions() {
  if (served_.FreeRetired()) freed_ = true;
}

void FolderCatalog::QueueIndex(Entry& entry) {
  const auto job = std::make_shared<Job>();
  if (entry.index_build) entry.index_build->abandoned = true;
  entry.index_wants_memory = false;
  {
    const std::lock_guard lock(record_mutex_);
    entry.index_build = job;
    entry.listing.index_state = IndexState::kWaiting;
    entry.listing.index_note.clear();
  }
  // A task that waits must not keep its version alive.
  const ServedMap& map = entry.listing.map;
  index_builds_.Add([this, job, name = map.name, world = std::weak_ptr(map.world)] {
    BuildIndex({.name = name, .world = world.lock()}, job);
  });
}

void FolderCatalog::BuildIndex(const ServedMap& map, const std::shared_ptr<Job>& job) {
  if (map.world == nullptr) return;
  job->started = true;
  const IndexResult result = indexer_.Build(map, [&] { return stopping_ || job->abandoned; });
  // This thread may be starved at any moment, so it must not hold a lock that reloads need.
  quick_loads_.Add([this, name = map.name, job, result] {
    const std::lock_guard lock(change_mutex_);
    if (!job->abandoned) RecordIndex(EntryOf(name), result);
  });
}

void FolderCatalog::RecordIndex(Entry& entry, const IndexResult& result) {
  entry.index_wants_memory = result.wants_memory;
  {
    const std::lock_guard lock(record_mutex_);
    if (entry.index_build) entry.index_build->abandoned = true;
    entry.index_build = nullptr;
    entry.listing.index_state = result.state;
    entry.listing.index_note = result.note;
    if (result.state == IndexState::kReady) ++counts_.index_builds;
  }
  const ServedMap& map = entry.listing.map;
  if (result.state == IndexState::kReady) {
    options_.on_event({CatalogEvent::Kind::kIndexed, map, "", result.seconds});
  } else if (result.state == IndexState::kOverBudget) {
    options_.on_event(
        {CatalogEvent::Kind::kIndexSkipped, {.name = map.name}, result.note, result.seconds});
  }
}

}  // namespace jerboa
