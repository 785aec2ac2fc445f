#include <pthread.h>

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_catalog.h"
#include "service/catalog/folder_change.h"

namespace jerboa {
namespace {

// All in units of the poll interval.
constexpr int kRemovalPatience = 3;  // Some editors save by removing the file and writing another.
constexpr int kChangePatience = 4;   // A map that never stands still is loaded all the same.
constexpr int kRetryPause = 20;      // After a failure of the disk rather than of the map.
constexpr int kLongestPause = 3;     // Between looks at a folder so large that they take long.

bool IsSlowToLoad(const std::string& file) {
  constexpr uintmax_t kLargeFileBytes = 4 << 20;
  std::error_code missing;
  return FormatOf(file).slow ||
         (std::filesystem::file_size(file, missing) > kLargeFileBytes && !missing);
}

}  // namespace

void FolderCatalog::Watch() {
  pthread_setname_np(pthread_self(), "jerboa-watch");
  Clock::duration pause = options_.poll_interval;
  while (true) {
    {
      std::unique_lock lock(change_mutex_);
      if (freed_.exchange(false)) options_.on_event({CatalogEvent::Kind::kFreed});
      if (changed_.wait_for(lock, pause, [this] { return stopping_.load(); })) return;
    }
    const auto start = Clock::now();
    Look(/*at_once=*/false).IgnoreError();
    pause = std::clamp<Clock::duration>(10 * (Clock::now() - start), options_.poll_interval,
                                        kLongestPause * options_.poll_interval);
    FreeOldVersions();
  }
}

void FolderCatalog::Refresh() {
  Look(/*at_once=*/true).IgnoreError();
  WaitForLoads();
  FreeOldVersions();
}

void FolderCatalog::WaitForLoads() {
  std::unique_lock lock(change_mutex_);
  changed_.wait(lock, [this] { return loads_under_way_ == 0; });
}

// Fails only if the folder itself cannot be read.
absl::Status FolderCatalog::Look(bool at_once) {
  const std::lock_guard lock(change_mutex_);
  FolderContent content = scanner_.Scan();
  std::set<std::string> journaled;
  bool recovered = false;
  for (const std::filesystem::path& folder : content.changing) {
    // Nothing of ours can hold a folder before the start, and its maps must all be there by then.
    const auto change = FolderChange::Begin(folder, /*wait=*/!started_);
    recovered |= change.ok() && *change != nullptr;
    if (const std::string map = FolderChange::JournaledMap(folder); !map.empty()) {
      const std::string name = (folder / map).lexically_relative(root_);
      journaled.insert(name);
      // A replica that cannot write says so only where it has nothing to serve meanwhile.
      if (!change.ok() && EntryOf(name).listing.map.world == nullptr) {
        Fail(name, absl::FailedPreconditionError(absl::StrCat(
                       "a change to this map is unfinished: ", change.status().message())));
      }
    }
  }
  if (recovered) content = scanner_.Scan();

  if (!content.status.ok() && !started_ && content.maps.empty()) return content.status;
  if (!content.status.ok() && content.status != folder_status_) {
    options_.on_event({CatalogEvent::Kind::kFailed, {}, std::string(content.status.message())});
  }
  folder_status_ = content.status;
  if (content.status.ok()) {
    for (const auto& [name, entry] : entries_) content.maps.try_emplace(name);
  }
  for (auto& [name, files] : content.maps) {
    if (!journaled.contains(name)) Consider(name, std::move(files), at_once);
  }
  return absl::OkStatus();
}

// Acts on what a look found for one name, once that has stood still.
void FolderCatalog::Consider(const std::string& name, std::vector<std::string> files,
                             bool at_once) {
  Entry& entry = EntryOf(name);
  const auto now = Clock::now();
  DiskState disk{std::move(files), Refreshed(entry.tried.dependencies)};
  for (const std::string& file : disk.files) {
    if (!disk.dependencies.contains(file)) disk.dependencies[file] = Fingerprint(file);
  }
  const bool gone = disk.files.empty();
  if (!gone && disk == entry.tried && !(entry.retry_at && now >= *entry.retry_at)) {
    entry.changing_since.reset();
    return;
  }
  if (!entry.changing_since || disk != entry.seen) entry.seen_since = now;
  if (!entry.changing_since) entry.changing_since = now;
  entry.seen = std::move(disk);

  const auto lasted = [&](Clock::time_point since, int polls) {
    return at_once || now - since >= polls * options_.poll_interval;
  };
  if (gone) {
    if (lasted(entry.seen_since, kRemovalPatience)) Drop(name);
    return;
  }
  // Two files of one name are an error only if they stay: another replica may be swapping them.
  if (lasted(entry.seen_since, 1) ||
      (lasted(*entry.changing_since, kChangePatience) && ChooseFile(entry.seen.files).ok())) {
    StartLoad(name, entry);
  }
}

void FolderCatalog::StartLoad(const std::string& name, Entry& entry) {
  EndLoad(entry);
  entry.tried = entry.seen;
  const absl::StatusOr<std::string> file = ChooseFile(entry.tried.files);
  if (!file.ok()) return Fail(name, file.status());
  entry.load = std::make_shared<Job>();
  ++loads_under_way_;
  {
    const std::lock_guard lock(record_mutex_);
    entry.listing.loading = true;
  }
  (IsSlowToLoad(*file) ? slow_loads_ : quick_loads_)
      .Add([this, name, file = *file, job = entry.load] {
        if (!job->abandoned) Reload(name, file, *job);
        FreeOldVersions();
      });
}

// Also forgets any change that was waiting to be loaded.
void FolderCatalog::EndLoad(Entry& entry) {
  entry.changing_since.reset();
  entry.retry_at.reset();
  entry.wants_room = false;
  if (entry.load == nullptr) return;
  entry.load->abandoned = true;
  entry.load = nullptr;
  --loads_under_way_;
  changed_.notify_all();
  const std::lock_guard lock(record_mutex_);
  entry.listing.loading = false;
}

void FolderCatalog::Reload(const std::string& name, const std::string& file, const Job& job) {
  Candidate candidate = Load(name, file, {}, job);
  const std::string settings = MapStem(file).append(kSettingsSuffix);
  std::error_code missing;
  if (const uintmax_t bytes = std::filesystem::file_size(settings, missing); !missing) {
    candidate.settings_bytes = bytes;
  }
  // In this order: a change that was half made during the load has either its journal still, or
  // has since moved a file.
  const std::filesystem::path place = root_ / name;
  const bool whole = FolderChange::JournaledMap(place.parent_path()) != place.filename() &&
                     Refreshed(candidate.dependencies) == candidate.dependencies &&
                     candidate.dependencies.at(file) != kNoFile;

  const std::lock_guard lock(change_mutex_);
  if (stopping_ || job.abandoned) return;
  Entry& entry = EntryOf(name);
  EndLoad(entry);
  Dependencies read = candidate.dependencies;
  for (const std::string& claimant : entry.tried.files) {
    read.emplace(claimant, entry.tried.dependencies[claimant]);
  }
  entry.tried.dependencies = std::move(read);
  if (!whole) {
    entry.retry_at = Clock::now();
    torn_loads_ = true;
  } else if (entry.has_settings && candidate.settings_bytes == 0) {
    Fail(name,
         absl::InvalidArgumentError(
             settings + ": emptied, as if cut short; for no settings, remove it or write {}"));
  } else if (!candidate.status.ok()) {
    if (absl::IsUnavailable(candidate.status)) {
      entry.retry_at = Clock::now() + kRetryPause * options_.poll_interval;
    }
    Fail(name, candidate.status);
  } else if (const absl::Status room = CheckRoom(candidate.map); !room.ok()) {
    entry.wants_room = true;
    Fail(name, room);
  } else {
    Serve(candidate);
  }
}

}  // namespace jerboa
