#include "service/catalog/catalog.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_catalog.h"
#include "solvers/world/grid/grid_world.h"
#include "solvers/world/route/route_memo.h"

namespace jerboa {

constexpr absl::string_view kShortOfMemory = "jerboa/short-of-memory";

absl::Status ShortOfMemoryError(const std::string& message) {
  absl::Status status = absl::ResourceExhaustedError(message);
  status.SetPayload(kShortOfMemory, absl::Cord());
  return status;
}

bool IsShortOfMemory(const absl::Status& status) {
  return status.GetPayload(kShortOfMemory).has_value();
}

absl::StatusOr<std::unique_ptr<Catalog>> Catalog::Open(CatalogOptions options) {
  auto catalog = std::make_unique<FolderCatalog>(std::move(options));
  JERBOA_RETURN_IF_ERROR(catalog->Start());
  return catalog;
}

FolderCatalog::FolderCatalog(CatalogOptions options)
    : options_(std::move(options)),
      root_((std::filesystem::path(options_.folder) / "").parent_path()),
      index_cache_(OpenIndexCache()),
      indexer_(options_.max_index_bytes, options_.max_index_time, index_cache_.get()),
      scanner_(root_, options_.limits.max_file_bytes) {}

FolderCatalog::~FolderCatalog() {
  {
    const std::lock_guard lock(change_mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (watcher_.joinable()) watcher_.join();
  // Their tasks add to one another's queues, so all must stop before any is destroyed.
  for (TaskQueue* queue : {&cache_chores_, &index_builds_, &bakes_, &long_loads_, &quick_loads_}) {
    queue->Stop();
  }
}

absl::Status FolderCatalog::Start() {
  // Another replica may be changing maps all the while, and none should be missing for that.
  constexpr int kMaxLooks = 10;
  std::unique_lock lock(change_mutex_, std::defer_lock);
  for (int look = 0; look < kMaxLooks; ++look) {
    if (lock) lock.unlock();
    JERBOA_RETURN_IF_ERROR(Look(/*at_once=*/true));
    WaitForLoads();
    lock.lock();
    if (!std::exchange(torn_loads_, false)) break;
  }
  // Loads that ran side by side may have left each other no memory.
  for (auto& [name, entry] : entries_) {
    if (!entry.wants_room || !entry.retry_at) continue;
    StartLoad(name, entry);
    changed_.wait(lock, [this] { return loads_under_way_ == 0; });
  }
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
  absl::flat_hash_set<const WorldInfo*> counted;  // Twins have one between them.
  for (const auto& [name, entry] : entries_) {
    if (!entry.listing.last_error.empty()) {
      ++stats.broken_maps;
      if (entry.listing.map.world == nullptr) ++stats.missing_maps;
    }
    if (const auto& world = entry.listing.map.world) {
      ++stats.maps;
      if (!counted.insert(&world->info()).second) continue;
      stats.map_bytes += world->Bytes();
      stats.index_bytes += world->IndexBytes();
    }
  }
  return stats;
}

// Games have many maps that differ only in name, such as arenas. A warning may name its own file.
void FolderCatalog::ShareWithTwin(ServedMap& map) {
  const WorldInfo& info = map.world->info();
  if (info.kind != MapKind::kGrid || !info.report.warnings.empty()) return;
  std::shared_ptr<const World> twin;
  {
    const std::lock_guard lock(record_mutex_);
    if (twins_.size() > 2 * entries_.size())
      std::erase_if(twins_, [](const auto& each) { return each.second.expired(); });
    std::weak_ptr<const World>& known = twins_[map.version + std::string(MapExtension(map.file))];
    twin = known.lock();
    if (twin == nullptr) known = map.world;
  }
  if (twin != nullptr) map.world = TwinOfGrid(*twin);
}

// Makes the version of `candidate.map.name` that is in `file` ready to be served.
absl::Status FolderCatalog::Load(const std::string& file, LoadOptions options,
                                 Candidate& candidate) {
  const auto start = Clock::now();
  ServedMap& map = candidate.map;
  absl::Status ended;
  options.limits = options_.limits;
  options.confine_to = root_;
  options.assets = options_.assets;
  options.progress = [&](double) {
    ended.Update(AskSupervisors());
    return ended.ok();
  };
  options.on_dependency = [&, told = options.on_dependency](const std::string& path) {
    candidate.dependencies.emplace(path, Fingerprint(path));
    if (path.ends_with(kSettingsSuffix)) {
      std::error_code missing;
      const uintmax_t bytes = std::filesystem::file_size(path, missing);
      if (!missing) candidate.settings_bytes[path] = bytes;
    }
    told(path);
  };
  options.on_dependency(file);
  absl::StatusOr<LoadedWorld> loaded = LoadWorld(file, options);
  candidate.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  JERBOA_RETURN_IF_ERROR(ended);
  JERBOA_RETURN_IF_ERROR(loaded.status());

  // A file that was only touched keeps its world, and with that its index and its instances.
  const auto snapshot = Pin();
  if (const ServedMap* served = snapshot->Find(map.name);
      served != nullptr && served->version == loaded->version && served->file == file) {
    map = *served;
  } else {
    map = {map.name, loaded->version, std::move(loaded->world), file};
    ShareWithTwin(map);
    const MapReport& report = map.world->info().report;
    if (options_.strict && !report.warnings.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat(file, ": refused by --strict: ", absl::StrJoin(report.warnings, "; ")));
    }
    // A copy may have stalled. What the folder held at the start, or a caller sent, is whole; so
    // is a level that has always ended like that.
    const bool as_before = served != nullptr && served->world->info().report.may_be_cut;
    if (report.may_be_cut && started_ && !options.content && !as_before) {
      return absl::InvalidArgumentError(absl::StrCat(absl::StrJoin(report.warnings, "; "),
                                                     " If it is whole, delete those vertices"));
    }
    if (served != nullptr && InheritRoutes(*served->world, *map.world)) {
      Workspace workspace;
      workspace.set_should_stop([] { return !AskSupervisors().ok(); });
      map.world->route_memo().Mend(*map.world, workspace).IgnoreError();
      JERBOA_RETURN_IF_ERROR(AskSupervisors());
    }
    JERBOA_ASSIGN_OR_RETURN(map.ticket, options_.admit(map));
  }
  if (options_.index == IndexMode::kEager) {
    candidate.index = indexer_.Build(map, [] { return false; });
    return AskSupervisors();  // They may have ended the build.
  }
  return absl::OkStatus();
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
  entry.settings.clear();
  for (const auto& [path, bytes] : candidate.settings_bytes) {
    if (bytes > 0) entry.settings.insert(path);
  }
  MapListing& listing = entry.listing;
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
  entry.index_retries = 0;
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
    if (entry.wants_room) LookBy(entry.retry_at.emplace(Clock::now()));
    if (entry.index_wants_memory) QueueIndex(entry);
  }
}

void FolderCatalog::FreeOldVersions() {
  if (served_.FreeRetired()) freed_ = true;
}

std::unique_ptr<IndexCache> FolderCatalog::OpenIndexCache() {
  if (options_.index_cache.empty() || options_.index == IndexMode::kOff) return nullptr;
  return std::make_unique<IndexCache>(options_.index_cache, [this](const std::string& message) {
    const std::lock_guard lock(change_mutex_);
    options_.on_event({CatalogEvent::Kind::kIndexCacheFailed, {}, message});
  });
}

void FolderCatalog::TendIndexCache() {
  if (index_cache_ == nullptr || tending_.exchange(true)) return;
  cache_chores_.Add([this] {
    const auto tend = [this] {
      std::set<std::string> versions;
      for (const auto snapshot = Pin(); const auto& [name, map] : snapshot->maps) {
        versions.insert(map.version);
      }
      index_cache_->Tend(versions);
      return absl::OkStatus();
    };
    options_.run(tend).IgnoreError();
    tending_ = false;
  });
}

void FolderCatalog::QueueIndex(Entry& entry) {
  const auto job = std::make_shared<Job>();
  if (entry.index_build) entry.index_build->abandoned = true;
  entry.index_wants_memory = false;
  entry.index_retry_at.reset();
  {
    const std::lock_guard lock(record_mutex_);
    entry.index_build = job;
    entry.listing.index_state = IndexState::kWaiting;
    entry.listing.index_note.clear();
  }
  // A task that waits must not keep its version alive.
  const ServedMap& map = entry.listing.map;
  index_builds_.Add(
      [this, job, name = map.name, version = map.version, world = std::weak_ptr(map.world)] {
        BuildIndex({.name = name, .version = version, .world = world.lock()}, job);
      });
}

void FolderCatalog::BuildIndex(const ServedMap& map, const std::shared_ptr<Job>& job) {
  if (map.world == nullptr) return;
  job->started = true;
  IndexResult result;
  const auto build = [&] {
    result = indexer_.Build(map, [&] { return stopping_ || job->abandoned; });
    return absl::OkStatus();
  };
  options_.run(build).IgnoreError();
  const std::lock_guard lock(change_mutex_);
  if (!job->abandoned && !stopping_) RecordIndex(EntryOf(map.name), result);
}

void FolderCatalog::RecordIndex(Entry& entry, const IndexResult& result) {
  entry.index_wants_memory = result.wants_memory;
  // The server's shortage may pass. Each try fills its memory, so there are few, ever rarer.
  constexpr int kMostRetries = 3;
  constexpr int kFirstPause = 100;  // In poll intervals.
  if (result.ended && result.wants_memory && entry.index_retries < kMostRetries) {
    const auto pause = (kFirstPause << 3 * entry.index_retries++) * options_.poll_interval;
    LookBy(entry.index_retry_at.emplace(Clock::now() + pause));
  }
  {
    const std::lock_guard lock(record_mutex_);
    if (entry.index_build) entry.index_build->abandoned = true;
    entry.index_build = nullptr;
    entry.listing.index_state = result.state;
    entry.listing.index_note = result.note;
    if (result.restored) {
      ++counts_.index_cache_hits;
    } else if (result.state == IndexState::kReady || result.state == IndexState::kOverBudget) {
      if (result.state == IndexState::kReady) ++counts_.index_builds;
      if (index_cache_ != nullptr) ++counts_.index_cache_misses;
    }
  }
  const ServedMap& map = entry.listing.map;
  if (result.state == IndexState::kReady) {
    using enum CatalogEvent::Kind;
    options_.on_event({result.restored ? kIndexRestored : kIndexed, map, "", result.seconds});
  } else if (result.state == IndexState::kOverBudget) {
    options_.on_event(
        {CatalogEvent::Kind::kIndexSkipped, {.name = map.name}, result.note, result.seconds});
  }
}

}  // namespace jerboa
