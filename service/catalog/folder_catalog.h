#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "service/catalog/catalog.h"
#include "service/catalog/folder_scan.h"
#include "service/catalog/folder_watch.h"
#include "service/catalog/indexer.h"
#include "service/catalog/served_maps.h"
#include "service/catalog/task_queue.h"
#include "solvers/load/load_world.h"

namespace jerboa {

// The catalog's one implementation, in three files: catalog.cc keeps the record of what is served,
// catalog_watch.cc follows the folder, and catalog_write.cc changes it.
//
// Locks are taken in this order: a FolderChange, change_mutex_, record_mutex_. Queries take none of
// them, and none but the first is held while a map loads.
class FolderCatalog final : public Catalog {
 public:
  explicit FolderCatalog(CatalogOptions options);
  ~FolderCatalog() override;

  // Loads what the folder holds, and starts to watch it.
  absl::Status Start();

  std::shared_ptr<const Snapshot> Pin() const override { return served_.Pin(); }
  std::vector<MapListing> List() const override;
  CatalogStats Stats() const override;
  absl::StatusOr<PutResult> Put(const MapUpload& upload) override;
  absl::Status Delete(std::string_view name) override;
  void Refresh() override;

 private:
  using Clock = std::chrono::steady_clock;

  // A load or an index build, which may be overtaken by a newer version.
  struct Job {
    std::atomic<bool> abandoned = false;
    std::atomic<bool> started = false;
    // The load before it was overtaken, so this one is not: a map that changes faster than it loads
    // must still be served.
    bool patient = false;
  };

  // What is on disk for one name.
  struct DiskState {
    std::vector<std::string> files;  // Those that claim it.
    Dependencies dependencies;

    bool operator==(const DiskState&) const = default;
  };

  // A version that has been read, or has failed to be, and is not yet served.
  struct Candidate {
    absl::Status status;
    ServedMap map;
    Dependencies dependencies;
    std::map<std::string, uintmax_t> settings_bytes;  // Of its own and its folders' files.
    IndexResult index;
    double seconds = 0;
  };

  struct Entry {
    MapListing listing;
    std::shared_ptr<Job> load;
    std::shared_ptr<Job> index_build;
    std::set<std::string>
        settings;             // The files, none empty, that the served version has them from.
    bool wants_room = false;  // It failed on the catalog's limits.
    bool index_wants_memory = false;
    bool overtaken = false;   // Its files changed during the last load.
    bool loads_long = false;  // The last load did.
    int retries = 0;          // Of the same files.

    DiskState tried;  // What the last load saw, or the one under way.
    DiskState seen;   // What the last look saw.
    Clock::time_point seen_since;
    std::optional<Clock::time_point> changing_since;
    std::optional<Clock::time_point> retry_at;
    std::optional<Clock::time_point> index_retry_at;
    int index_retries = 0;  // Of the version being served.
  };

  // These take the locks that they need.
  void Watch();
  absl::Status Look(bool at_once);
  void WaitForLoads();
  absl::Status Load(const std::string& file, LoadOptions options, Candidate& candidate);
  void QueueLoad(const std::string& name, const std::string& file, const std::shared_ptr<Job>& job,
                 bool is_long);
  bool Reload(const std::string& name, const std::string& file, const Job& job, bool is_long);
  void ShareWithTwin(ServedMap& map);
  bool IsAsOnDisk(const Candidate& candidate, const std::string& file) const;
  absl::StatusOr<std::vector<std::string>> FilesReplacedBy(const std::filesystem::path& file,
                                                           const std::string& name);
  absl::Status WriteUpload(const std::filesystem::path& file, const LoadOptions& upload,
                           bool keep_settings, Candidate& candidate);
  void BuildIndex(const ServedMap& map, const std::shared_ptr<Job>& job);
  std::unique_ptr<IndexCache> OpenIndexCache();
  void TendIndexCache();
  void FreeOldVersions();
  std::vector<std::string> FilesOf(const std::string& name);

  // These need change_mutex_.
  void Consider(const std::string& name, std::vector<std::string> files, bool at_once);
  void StartLoad(const std::string& name, Entry& entry);
  void EndLoad(Entry& entry);
  void Conclude(const Candidate& candidate, bool whole);
  void LookBy(Clock::time_point time) { look_by_ = std::min(look_by_, time); }
  Entry& EntryOf(const std::string& name);
  absl::Status CheckRoom(const ServedMap& map) const;
  void Serve(const Candidate& candidate);
  void Fail(const std::string& name, const absl::Status& status);
  void Drop(const std::string& name);
  void QueueIndex(Entry& entry);
  void RecordIndex(Entry& entry, const IndexResult& result);

  const CatalogOptions options_;
  const std::filesystem::path root_;
  ServedMaps served_;
  const std::unique_ptr<IndexCache> index_cache_;  // Null if there is none.
  Indexer indexer_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> tending_ = false;  // The index cache.
  std::atomic<bool> freed_ = false;    // Since the last kFreed event.

  // Held to look at the folder, to change what is served, and to report an event.
  std::mutex change_mutex_;
  std::condition_variable changed_;  // A load has ended, or the catalog is stopping.
  FolderScanner scanner_;
  FolderWatch watch_;
  Clock::time_point look_by_;  // Even if the folder stands still.
  absl::Status folder_status_;
  std::atomic<bool> started_ = false;
  size_t loads_under_way_ = 0;
  bool torn_loads_ = false;  // One was thrown away, as its files changed under it.

  // Changing which entries exist, a listing, an index_build or a count takes both mutexes, and
  // reading them takes either.
  mutable std::mutex record_mutex_;
  std::map<std::string, Entry> entries_;
  CatalogStats counts_;
  // By version, a grid that others with the same files may share. It takes record_mutex_ alone.
  std::map<std::string, std::weak_ptr<const World>> twins_;

  // A load that proves long starts again on other threads, and holds up no quick one. Those of
  // the formats that may take minutes have their own.
  TaskQueue quick_loads_{"jerboa-load", 2};
  TaskQueue long_loads_{"jerboa-long", 2, TaskQueue::Priority::kBackground};
  TaskQueue bakes_{"jerboa-bake", 2, TaskQueue::Priority::kBackground};
  TaskQueue index_builds_{"jerboa-index", 1, TaskQueue::Priority::kBackground};
  // The cache's disk may hang, and must not take the watcher with it.
  TaskQueue cache_chores_{"jerboa-cache", index_cache_ ? 1 : 0, TaskQueue::Priority::kBackground};
  std::thread watcher_;
};

}  // namespace jerboa
