#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "loadtest/bench/bench.h"
#include "service/catalog/folder_scan.h"
#include "solvers/load/load_world.h"
#include "solvers/world/route/atlas.h"

namespace jerboa {
namespace {

class RouteBench {
 public:
  explicit RouteBench(const BenchOptions& options)
      : options_(options), random_(options.selection.seed) {}

  absl::StatusOr<BenchRow> Run() {
    const auto began = std::chrono::steady_clock::now();
    JERBOA_RETURN_IF_ERROR(Load());
    const Atlas atlas(maps_);
    JERBOA_RETURN_IF_ERROR(atlas.Prepare(workspace_));
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - began;

    // The first pass is that which draws them, as a route that is asked for again finds its legs
    // kept.
    std::vector<Trip> trips;
    trips.reserve(options_.selection.random);
    std::vector<Sample> samples;
    constexpr int kMostMisses = 200'000;
    for (int misses = 0; std::ssize(trips) < options_.selection.random; ++misses) {
      if (misses == kMostMisses)
        return absl::NotFoundError("hardly any two cells have a route between them");
      JERBOA_RETURN_IF_ERROR(
          Report("drawing routes", 1.0 * trips.size() / options_.selection.random));
      Trip& trip =
          trips.emplace_back(Trip{.route = {.start = options_.from ? *options_.from : AnyCell(),
                                            .goal = AnyCell(),
                                            .profile = options_.profile,
                                            .has = has_}});
      JERBOA_ASSIGN_OR_RETURN(Sample sample, Ask(atlas, trip));
      if (options_.from && outcome_ == Outcome::kStartBlocked)
        return absl::InvalidArgumentError("--from is blocked");
      if (!sample.solved) {
        trips.pop_back();
        continue;
      }
      misses = 0;
      samples.push_back(std::move(sample));
    }
    BenchRow row = Tally(samples, /*exact=*/true);
    for (int pass = 1; pass < options_.repeat; ++pass) {
      for (size_t i = 0; i < trips.size(); ++i) {
        JERBOA_ASSIGN_OR_RETURN(samples[i], Ask(atlas, trips[i]));
      }
      KeepBest(Tally(samples, /*exact=*/true), row);
    }
    row.map = options_.maps;
    row.workload = "routes";
    row.solver = "auto";
    row.preprocess_ms = took.count();
    row.workspace_bytes = static_cast<int64_t>(workspace_.Bytes());
    for (const auto& [name, world] : maps_)
      row.map_bytes += static_cast<int64_t>(world->Bytes() + world->IndexBytes());
    return row;
  }

 private:
  absl::Status Report(const std::string& step, double done) const {
    return options_.progress(step, done) ? absl::OkStatus() : absl::CancelledError("interrupted");
  }

  absl::Status Load() {
    const FolderContent folder = FolderScanner(options_.maps, MapLimits().max_file_bytes).Scan();
    JERBOA_RETURN_IF_ERROR(folder.status);
    for (const auto& [name, files] : folder.maps) {
      JERBOA_RETURN_IF_ERROR(Report(name, 1.0 * maps_.size() / folder.maps.size()));
      JERBOA_ASSIGN_OR_RETURN(const std::string file, ChooseFile(files));
      JERBOA_ASSIGN_OR_RETURN(const LoadedWorld map, LoadWorld(file));
      const absl::Status built = options_.no_index ? absl::OkStatus() : map.world->BuildIndex({});
      if (!absl::IsUnimplemented(built)) JERBOA_RETURN_IF_ERROR(built);
      maps_.push_back({name, map.world});
      const WorldInfo& info = map.world->info();
      cells_up_to_.push_back((cells_up_to_.empty() ? 0 : cells_up_to_.back()) +
                             uint64_t{1} * info.width * info.height * info.shape.floors.count());
      if (!options_.has_every_word) continue;
      has_.insert(has_.end(), info.exits->inner_needs.begin(), info.exits->inner_needs.end());
      for (const Warp& warp : info.exits->warps)
        has_.insert(has_.end(), warp.needs.begin(), warp.needs.end());
    }
    std::ranges::sort(has_);
    has_.erase(std::ranges::unique(has_).begin(), has_.end());
    if (maps_.empty() || cells_up_to_.back() == 0)
      return absl::NotFoundError(options_.maps + ": no grids in this folder");
    return absl::OkStatus();
  }

  // All are as likely, but for those that have been found blocked.
  RouteEnd AnyCell() {
    constexpr int kMostTries = 1000;
    for (int tries = 0;; ++tries) {
      const auto& [name, world] =
          maps_[std::ranges::upper_bound(cells_up_to_, SplitMix(random_) % cells_up_to_.back()) -
                cells_up_to_.begin()];
      const WorldInfo& info = world->info();
      const auto from = [&](int32_t first, int32_t count) {
        return first + static_cast<double>(SplitMix(random_) % count);
      };
      const RouteEnd end{.x = info.exits->first_cell.x +
                              from(info.shape.extent.min.x, info.width) * info.exits->spacing,
                         .y = info.exits->first_cell.y +
                              from(info.shape.extent.min.y, info.height) * info.exits->spacing,
                         .z = from(info.shape.floors.min, info.shape.floors.count()),
                         .map = name};
      const auto stands =
          world->CheckPath({.points = {end.point()}, .profile = options_.profile}, workspace_);
      if (tries == kMostTries || (stands.ok() && stands->valid)) return end;
    }
  }

  absl::StatusOr<Sample> Ask(const Atlas& atlas, const Trip& trip) {
    const auto began = std::chrono::steady_clock::now();
    JERBOA_ASSIGN_OR_RETURN(const Route route, atlas.FindRoute(trip.route, {}, workspace_));
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - began;
    outcome_ = route.outcome;
    Sample sample{.trip = &trip,
                  .nanoseconds = took.count(),
                  .first_20_steps_nanoseconds = took.count(),
                  .solved = outcome_ == Outcome::kFound,
                  .length = route.cost,
                  .expanded = route.expanded};
    for (const RouteLeg& leg : route.legs) {
      const World& world =
          *std::ranges::lower_bound(maps_, leg.map, {}, &Atlas::Named::name)->world;
      if (world.info().kind != MapKind::kGrid) continue;
      JERBOA_ASSIGN_OR_RETURN(
          const CheckPathResult check,
          world.CheckPath({.points = leg.points, .profile = options_.profile}, workspace_));
      if (!check.valid) sample.fault = absl::StrCat("a leg on ", leg.map, " cannot be walked");
    }
    return sample;
  }

  const BenchOptions& options_;
  uint64_t random_;
  std::vector<Atlas::Named> maps_;
  std::vector<uint64_t> cells_up_to_;  // For each of those, with its own.
  std::vector<std::string> has_;
  Workspace workspace_;
  Outcome outcome_ = Outcome::kFound;  // Of the last route.
};

}  // namespace

absl::StatusOr<std::vector<BenchRow>> RunRouteBench(const BenchOptions& options) {
  JERBOA_ASSIGN_OR_RETURN(BenchRow row, RouteBench(options).Run());
  return std::vector{std::move(row)};
}

}  // namespace jerboa
