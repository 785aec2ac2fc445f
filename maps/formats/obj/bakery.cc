#include "maps/formats/obj/bakery.h"

#include <xxhash.h>

#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <mutex>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/archive.h"
#include "base/machine.h"
#include "base/status_macros.h"
#include "base/threads.h"

namespace jerboa::navmesh {
namespace {

// Raise it with any change to the tiles that a level gives, so that old files lend none.
constexpr uint32_t kBakerEdition = 1;

using SharedTile = std::shared_ptr<const BakedTile>;

// Every baked tile that something holds. A reload thus finds those of the version being served.
class Shelf {
 public:
  static Shelf& Get() {
    static auto* const shelf = new Shelf;
    return *shelf;
  }

  SharedTile Find(const std::array<uint64_t, 2>& key) {
    const std::lock_guard lock(mutex_);
    const auto found = tiles_.find(key);
    return found != tiles_.end() ? found->second.lock() : nullptr;
  }

  SharedTile Put(BakedTile tile) {
    auto shared = std::make_shared<const BakedTile>(std::move(tile));
    const std::lock_guard lock(mutex_);
    if (tiles_.size() >= sweep_at_) {
      std::erase_if(tiles_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = 2 * tiles_.size() + 64;
    }
    tiles_[shared->key] = shared;
    return shared;
  }

 private:
  std::mutex mutex_;
  std::map<std::array<uint64_t, 2>, std::weak_ptr<const BakedTile>> tiles_;
  size_t sweep_at_ = 0;
};

// Hashes all that BakeTile reads.
std::array<uint64_t, 2> KeyOfTile(const Level& level, const Solids& solids, const Recipe& recipe,
                                  const Body& body, const TileJob& job) {
  ArchiveWriter input;
  input(kBakerEdition, recipe.axes.z_up(), recipe.cell_size, recipe.cell_height, recipe.tile_size,
        recipe.terrains.size(), body, level.frame.offset, level.bounds.min, job.x, job.z,
        job.markings.size());
  for (size_t a = 1; a < recipe.terrains.size(); ++a) {
    for (size_t b = 1; b < recipe.terrains.size(); ++b)
      input(level.terrain_areas[a] < level.terrain_areas[b]);
  }
  for (const Marking& marking : job.markings) input(marking.ground, marking.door, marking.terrain);
  const auto put = [&](const auto&... values) {
    (input.bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  };
  for (const uint32_t i : job.triangles)
    put(level.CornersOf(level.triangles[i]), level.triangles[i].terrain, solids.ShellOf(i).bounds,
        solids.ShellOf(i).hollow);
  const XXH128_hash_t hash = XXH3_128bits(input.bytes.data(), input.bytes.size());
  return {hash.low64, hash.high64};
}

}  // namespace

KeptTiles KeepTiles(std::vector<BakedTile> tiles) {
  KeptTiles kept;
  for (BakedTile& tile : tiles) kept.push_back(Shelf::Get().Put(std::move(tile)));
  return kept;
}

absl::StatusOr<KeptTiles> BakeTiles(const Level& level, const Solids& solids, const Recipe& recipe,
                                    const Body& body, std::span<const TileJob> jobs, Pace& pace,
                                    absl::FunctionRef<absl::Status(size_t)> report,
                                    size_t& reused) {
  KeptTiles tiles(jobs.size());
  std::vector<absl::Status> errors(jobs.size());
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  std::atomic<size_t> found = 0;
  std::atomic<bool> given_up = false;
  // Jobs are taken in order, and one that is taken is finished, so the first error is always the
  // same.
  const auto bake_next = [&](Pace& own_pace) {
    const size_t i = next++;
    if (i >= jobs.size()) return false;
    const auto key = KeyOfTile(level, solids, recipe, body, jobs[i]);
    tiles[i] = Shelf::Get().Find(key);
    if (tiles[i] != nullptr) {
      ++found;
    } else if (absl::StatusOr<BakedTile> tile =
                   BakeTile(level, solids, recipe, body, jobs[i], own_pace);
               tile.ok()) {
      tile->key = key;
      tiles[i] = Shelf::Get().Put(*std::move(tile));
    } else {
      errors[i] = tile.status();
      next = jobs.size();
    }
    ++done;
    return true;
  };
  const auto help = [&] {
    RunInBackground();
    const MapSource watch{.progress = [&](double) { return !given_up; }};
    for (Pace own_pace(watch); !given_up && bake_next(own_pace);) {
    }
  };

  std::vector<std::future<void>> helpers;
  const absl::Cleanup dismiss = [&] { given_up = true; };  // Before the helpers are waited for.
  const size_t threads = std::min(jobs.size(), WithinCgroup(WholeMachine()).cores);
  for (size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, help));
  while (bake_next(pace)) JERBOA_RETURN_IF_ERROR(report(done));
  for (std::future<void>& helper : helpers) {
    while (helper.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready)
      JERBOA_RETURN_IF_ERROR(report(done));
    helper.get();
  }
  for (const absl::Status& error : errors) JERBOA_RETURN_IF_ERROR(error);
  JERBOA_RETURN_IF_ERROR(report(done));
  reused += found;
  return tiles;
}

}  // namespace jerboa::navmesh
