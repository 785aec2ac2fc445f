#include <pthread.h>

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/threads.h"
#include "maps/formats/formats.h"
#include "service/catalog/folder_catalog.h"
#include "service/catalog/folder_change.h"

namespace jerboa {
namespace {

// All in units of the poll interval.
constexpr int kRemovalPatience = 3;  // Some editors save by removing the file and writing another.
constexpr int kChangePatience = 4;   // A map that never stands still is loaded all the same.
constexpr int kRetryPause = 20;      // After a failure of the disk or of memory; it doubles.
constexpr int kMostDoublings = 5;
constexpr int kLongestPause = 3;  // Between looks at a folder so large that they take long.
constexpr int kTendPause = 300;   // Between visits to the index cache; well within its grace time.

// What a load may take before it counts as long.
constexpr std::chrono::milliseconds kQuickLoadTime(100);
constexpr uintmax_t kQuickFileBytes = 4 << 20;

}  // namespace

void FolderCatalog::Watch() {
  pthread_setname_np(pthread_self(), "jerboa-watch");
  Clock::duration pause = options_.poll_interval;
  Clock::time_point tend_at = Clock::now();
  while (true) {
    if (Clock::now() >= tend_at) {
      TendIndexCache();
      tend_at = Clock::now() + kTendPause * options_.poll_interval;
    }
    std::unique_lock lock(change_mutex_);
    if (freed_.exchange(false)) options_.on_event({CatalogEvent::Kind::kFreed});
    if (changed_.wait_for(lock, pause, [this] { return stopping_.load(); })) return;
    const auto start = Clock::now();
    const bool due = start >= look_by_ || watch_.WantsLook();
    lock.unlock();
    if (due) Look(/*at_once=*/false).IgnoreError();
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
  watch_.BeginLook();
  FolderContent content = scanner_.Scan();
  look_by_ =
      content.status.ok() && content.changing.empty() ? Clock::time_point::max() : Clock::now();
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
  for (auto& [name, entry] : entries_) {
    if (entry.changing_since) LookBy(Clock::now());
    if (entry.retry_at) LookBy(*entry.retry_at);
    if (entry.index_retry_at && Clock::now() >= *entry.index_retry_at) QueueIndex(entry);
    if (entry.index_retry_at) LookBy(*entry.index_retry_at);
    for (const auto& [path, fingerprint] : entry.tried.dependencies) {
      content.folders_and_links.insert(path.substr(0, path.rfind('/')));
    }
  }
  watch_.EndLook(content.folders_and_links);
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
  if (entry.load != nullptr && !at_once) {
    entry.overtaken = true;
    if (entry.load->patient) return;
  }
  // Two files of one name are an error only if they stay: another replica may be swapping them.
  if (lasted(entry.seen_since, 1) ||
      (lasted(*entry.changing_since, kChangePatience) && ChooseFile(entry.seen.files).ok())) {
    StartLoad(name, entry);
  }
}

void FolderCatalog::StartLoad(const std::string& name, Entry& entry) {
  EndLoad(entry);
  entry.retries = entry.tried == entry.seen ? entry.retries + 1 : 0;
  entry.tried = entry.seen;
  const absl::StatusOr<std::string> file = ChooseFile(entry.tried.files);
  if (!file.ok()) return Fail(name, file.status());
  entry.load = std::make_shared<Job>();
  entry.load->patient = std::exchange(entry.overtaken, false);
  ++loads_under_way_;
  {
    const std::lock_guard lock(record_mutex_);
    entry.listing.loading = true;
  }
  std::error_code missing;
  const bool large = std::filesystem::file_size(*file, missing) > kQuickFileBytes && !missing;
  QueueLoad(name, *file, entry.load, large || entry.loads_long);
}

void FolderCatalog::QueueLoad(const std::string& name, const std::string& file,
                              const std::shared_ptr<Job>& job, bool is_long) {
  const bool slow_format = FormatOf(file).slow;
  TaskQueue& queue = !is_long ? quick_loads_ : slow_format ? bakes_ : long_loads_;
  const auto load = [=, this] {
    if (!job->abandoned && !Reload(name, file, *job, is_long)) QueueLoad(name, file, job, true);
    FreeOldVersions();
  };
  queue.Add(load, /*urgent=*/started_ && !is_long && !slow_format);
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

// In this order: a change that was half made during the load has either its journal still, or has
// since moved a file.
bool FolderCatalog::IsAsOnDisk(const Candidate& candidate, const std::string& file) const {
  const std::filesystem::path place = root_ / candidate.map.name;
  return FolderChange::JournaledMap(place.parent_path()) != place.filename() &&
         Refreshed(candidate.dependencies) == candidate.dependencies && Stamp(file) != kNoFile;
}

// False, with nothing done, if it proved long and was not known to be.
bool FolderCatalog::Reload(const std::string& name, const std::string& file, const Job& job,
                           bool is_long) {
  Candidate candidate{.map = {.name = name}};
  // A patient load only needs its files to have stood still until it had read them.
  bool was_whole = false;
  bool reading = true;
  auto next_check = Clock::now();
  const TimeAllowance allowance(kQuickLoadTime, kLongestQuickWait);
  const auto supervisor = [&](size_t /*bytes*/) {
    if (stopping_ || job.abandoned) return absl::CancelledError();
    if (!is_long && allowance.IsSpent()) return absl::AbortedError("");
    if (job.patient && !reading && !was_whole && Clock::now() >= next_check) {
      was_whole = IsAsOnDisk(candidate, file);
      next_check = Clock::now() + kQuickLoadTime / 10;
    }
    return absl::OkStatus();
  };
  const LoadOptions options{
      .on_dependency = [&](const std::string&) { reading = true, was_whole = false; },
      .on_read = [&] { reading = false; }};
  candidate.status = options_.run(
      [&] { return Supervised(supervisor, [&] { return Load(file, options, candidate); }); });
  if (absl::IsAborted(candidate.status)) return false;
  const bool current = IsAsOnDisk(candidate, file);

  const std::lock_guard lock(change_mutex_);
  if (stopping_ || job.abandoned) return true;
  Entry& entry = EntryOf(name);
  entry.overtaken = !current;
  entry.loads_long = allowance.IsSpent();
  Conclude(candidate, current || (was_whole && candidate.status.ok()));
  return true;
}

void FolderCatalog::Conclude(const Candidate& candidate, bool whole) {
  const std::string& name = candidate.map.name;
  Entry& entry = EntryOf(name);
  EndLoad(entry);
  LookBy(Clock::now());
  Dependencies read = candidate.dependencies;
  for (const std::string& claimant : entry.tried.files) {
    read.emplace(claimant, entry.tried.dependencies[claimant]);
  }
  entry.seen = entry.tried = {entry.tried.files, std::move(read)};
  const auto emptied = std::ranges::find_if(candidate.settings_bytes, [&](const auto& each) {
    return each.second == 0 && entry.settings.contains(each.first);
  });
  if (!whole) {
    entry.retry_at = Clock::now();
    torn_loads_ = true;
  } else if (emptied != candidate.settings_bytes.end()) {
    Fail(name, absl::InvalidArgumentError(
                   emptied->first +
                   ": emptied, as if cut short; for no settings, remove it or write {}"));
  } else if (!candidate.status.ok()) {
    entry.wants_room = IsShortOfMemory(candidate.status);
    if (entry.wants_room || absl::IsUnavailable(candidate.status)) {
      entry.retry_at = Clock::now() + (kRetryPause << std::min(entry.retries, kMostDoublings)) *
                                          options_.poll_interval;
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
