#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "maps/map_source.h"
#include "solvers/world.h"

namespace jerboa {

class Atlas;

// One version of one map.
struct ServedMap {
  std::string name;
  std::string version;
  std::shared_ptr<const World> world;
  std::string file;  // The path that it was loaded from.
  // From CatalogOptions::admit. It lives for as long as a query may meet this version.
  std::shared_ptr<const void> ticket;
};

// All the maps that were being served at one moment. Immutable.
struct Snapshot {
  std::map<std::string, ServedMap, std::less<>> maps;
  std::shared_ptr<const Atlas> atlas;  // Of those.

  // Null if there is no such map. Valid for as long as the snapshot is held.
  const ServedMap* Find(std::string_view name) const {
    const auto found = maps.find(name);
    return found == maps.end() ? nullptr : &found->second;
  }

  // The reader's, and then one for each map that its warps lead to and that is not here.
  std::vector<std::string> WarningsOf(const ServedMap& map) const;
};

// kBackground serves a map at once and indexes it afterwards; kEager indexes it first.
enum class IndexMode { kBackground, kEager, kOff };

enum class IndexState {
  kNone = 1,  // Indexing is off, or this map has nothing to build.
  kWaiting = 2,
  kBuilding = 3,
  kReady = 4,
  kOverBudget = 5,  // Of memory or time; the map is served without.
};

struct MapListing {
  ServedMap map;  // With no version and no world if the map has never loaded.
  // Why what is on disk is not what is served; empty if it is. Warnings are in world->info().
  std::string last_error;
  bool loading = false;
  IndexState index_state = IndexState::kNone;
  std::string index_note;  // Which budget was passed.
};

struct CatalogEvent {
  enum class Kind {
    kLoaded,            // `map` is now served, for the first time or in place of another version.
    kFailed,            // A load failed for the reason in `message`; what was served still is.
    kRemoved,           // The map is no longer served.
    kIndexed,           // Its index is built, and in use.
    kIndexRestored,     // The same, but from the cache.
    kIndexCacheFailed,  // A file of the cache, or its folder, is of no use. No map is named.
    kIndexSkipped,      // Its index passed the budget named in `message`.
    kFreed,  // An old version has been let go: a good time to return memory to the system.
  };

  Kind kind = Kind::kLoaded;
  ServedMap map;  // Only the name, but for kLoaded, kIndexed and kIndexRestored.
  std::string message;
  double seconds = 0;  // What the load or the index took.
};

struct CatalogOptions {
  std::string folder;
  std::vector<std::string> assets;  // Other folders, whose files maps may refer to.
  bool strict = false;              // A version that has a warning is not served.
  MapLimits limits;
  size_t max_maps = 10'000;
  // All the maps being served, less their indexes.
  size_t max_map_bytes = size_t{8} << 30;

  IndexMode index = IndexMode::kBackground;
  size_t max_index_bytes = size_t{2} << 30;           // All indexes together.
  std::chrono::milliseconds max_index_time{120'000};  // Processor time for each.
  std::string index_cache;  // A folder in which built indexes are kept; empty for none.

  // How often the folder is looked at. A change is loaded once it has stood still for one look.
  std::chrono::milliseconds poll_interval{100};

  // Called one event at a time, in order, from any thread, from before Open returns until the
  // destructor does. By then Pin shows the change, and the Put or Delete that caused it has not yet
  // returned. It may call Pin, List and Stats, but not Put, Delete or Refresh.
  std::function<void(const CatalogEvent&)> on_event = [](const CatalogEvent&) {};

  // Called with no lock held, before a new version is served. Gives its ticket, or refuses it.
  std::function<absl::StatusOr<std::shared_ptr<const void>>(const ServedMap&)> admit =
      [](const ServedMap&) { return std::shared_ptr<const void>(); };
  // Runs each load and index build that the catalog itself starts, and may supervise it.
  std::function<absl::Status(absl::FunctionRef<absl::Status()>)> run = [](auto work) {
    return work();
  };
};

// A map for Catalog::Put.
struct MapUpload {
  std::string_view name;
  std::string_view extension;
  std::string_view content;
  std::optional<std::string_view> settings = "";  // Empty for none; absent to keep those it has.
  // Tilesets and templates, by their paths from the map's own folder. Those that the map refers to
  // are written with it, unless another file is there and `replace_references` is false.
  std::map<std::string, std::string_view> references;
  bool replace_references = false;
};

struct PutResult {
  std::string version;
  std::vector<std::string> warnings;  // The reader's.
  bool removed_settings = false;
  std::vector<std::string> kept_references;  // Those that differ from the ones sent.
};

struct CatalogStats {
  size_t maps = 0;          // Being served.
  size_t broken_maps = 0;   // With a last_error, served or not.
  size_t missing_maps = 0;  // Those of them that are not served.
  size_t map_bytes = 0;     // Less the indexes.
  size_t index_bytes = 0;
  uint64_t loads = 0;  // Versions that went live, those at the start included.
  uint64_t failed_loads = 0;
  uint64_t removals = 0;
  uint64_t index_builds = 0;  // Finished.
  uint64_t index_cache_hits = 0;
  uint64_t index_cache_misses = 0;  // Builds that the cache did not spare, finished or not.
};

// RESOURCE_EXHAUSTED, marked as one that may pass once others have freed memory. The catalog tries
// such a load again.
absl::Status ShortOfMemoryError(const std::string& message);
bool IsShortOfMemory(const absl::Status& status);

// The maps of one folder, kept in step with it. Several catalogs, in one process or many, may share
// a folder. Every method may be called from any thread.
class Catalog {
 public:
  // Returns once every map in the folder has loaded or failed. A bad map costs only that map; the
  // error is for a folder that cannot be read.
  static absl::StatusOr<std::unique_ptr<Catalog>> Open(CatalogOptions options);

  // Abandons loads and index builds, and waits for its threads.
  virtual ~Catalog() = default;

  // Never waits for a load. Letting go of a snapshot is cheap too: old maps are freed elsewhere.
  virtual std::shared_ptr<const Snapshot> Pin() const = 0;

  // Sorted by name, with the maps that failed to load.
  virtual std::vector<MapListing> List() const = 0;

  virtual CatalogStats Stats() const = 0;

  // Replaces a map and its settings, and returns once the new version is both durable and served.
  // It loads the map on the calling thread, which can take long, and passes checkpoints. An error
  // leaves the old map whole: INVALID_ARGUMENT for the name, extension or content,
  // RESOURCE_EXHAUSTED for a limit or a full disk, FAILED_PRECONDITION for a read-only folder.
  virtual absl::StatusOr<PutResult> Put(const MapUpload& upload) = 0;

  // Removes a map's files and its settings, durably; NOT_FOUND if it has none.
  virtual absl::Status Delete(std::string_view name) = 0;

  // Looks at the folder now, and returns once all that it found has loaded or failed.
  virtual void Refresh() = 0;
};

}  // namespace jerboa
