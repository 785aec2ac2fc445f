#include "service/catalog/indexer.h"

#include <ctime>
#include <new>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/threads.h"

namespace jerboa {
namespace {

absl::Status TryBuild(absl::FunctionRef<absl::Status()> build) try {
  // What ends the build is its result, and not that of the load which it may be a part of.
  return Supervised([](size_t) { return absl::OkStatus(); }, build);
} catch (const std::bad_alloc&) {
  return absl::ResourceExhaustedError("the system has no more memory");
}

}  // namespace

IndexResult Indexer::Build(const ServedMap& map, const std::function<bool()>& abandoned) {
  constexpr size_t kSmallMapBytes = 1 << 20;
  bool& building = map.world->Bytes() < kSmallMapBytes ? building_small_ : building_large_;
  std::unique_lock lock(mutex_);
  while (!turn_over_.wait_for(lock, std::chrono::milliseconds(10), [&] { return !building; })) {
    lock.unlock();
    if (!AskSupervisors().ok())
      return {.state = IndexState::kWaiting, .wants_memory = true, .ended = true};
    lock.lock();
  }
  if (abandoned()) return {.state = IndexState::kWaiting};
  building = true;
  lock.unlock();
  const size_t had = map.world->IndexBytes();
  const absl::Cleanup end_turn = [&] {
    lock.lock();
    building = false;
    turn_over_.notify_all();
    // A build that fails keeps the parts that fitted.
    const auto is_twin = [&](const Built& built) {
      return built.shared == &map.world->info() && built.name != map.name && !built.world.expired();
    };
    if (const size_t bytes = map.world->IndexBytes();
        bytes > 0 && (had == 0 || std::ranges::none_of(built_, is_twin))) {
      built_.push_back({map.name, map.world, map.world->serial(), bytes, &map.world->info()});
      built_bytes_ += bytes;
    }
  };

  IndexResult result = RestoreOrBuild(map, abandoned);
  const bool is_new = !result.restored && (had == 0 || had != map.world->IndexBytes());
  if (cache_ != nullptr && result.state == IndexState::kReady && is_new && !abandoned()) {
    cache_->Save(map.version, *map.world);
  }
  return result;
}

size_t Indexer::RoomFor(const ServedMap& map, size_t enough) {
  const std::lock_guard lock(mutex_);
  if (built_bytes_ < max_bytes_ && max_bytes_ - built_bytes_ > enough)
    return max_bytes_ - built_bytes_;
  std::erase_if(built_, [&](const Built& built) {
    return built.world.expired() || built.serial == map.world->serial();
  });
  size_t room = max_bytes_;
  built_bytes_ = 0;
  for (const Built& built : built_) {
    built_bytes_ += built.bytes;
    if (built.name != map.name) room -= std::min(room, built.bytes);
  }
  return room;
}

bool Indexer::Restore(const ServedMap& map, const std::function<bool()>& should_stop) {
  constexpr size_t kMostGrowth = 16;  // Of an index over its file. One that grows more is built.
  const std::optional<std::string> saved = cache_->Read(map.version);
  if (!saved) return false;
  Checkpoint(saved->size());
  const absl::Status status =
      map.world->RestoreIndex(*saved, {RoomFor(map, kMostGrowth * saved->size()), should_stop});
  if (absl::IsDataLoss(status)) cache_->Discard(map.version, std::string(status.message()));
  return status.ok();
}

IndexResult Indexer::RestoreOrBuild(const ServedMap& map, const std::function<bool()>& abandoned) {
  const auto start = ThreadTime();
  absl::Status ended;  // By whoever supervises this thread.
  const auto unwanted = [&] {
    ended.Update(AskSupervisors());
    return !ended.ok() || abandoned();
  };
  bool restored = false;
  size_t room = max_bytes_;
  absl::Status status = TryBuild([&] {
    restored = cache_ != nullptr && map.world->IndexBytes() == 0 && Restore(map, unwanted);
    if (restored) return absl::OkStatus();
    // Even if the saved index did not fit, as a build keeps the parts that do.
    room = RoomFor(map);
    // By the wall clock, a busy server would fail builds that did little work.
    const TimeAllowance allowance(max_time_);
    return map.world->BuildIndex({room, [&] { return unwanted() || allowance.IsSpent(); }});
  });
  if (!status.ok() && !ended.ok()) status = ended;
  IndexResult result{.state = IndexState::kOverBudget,
                     .ended = !ended.ok() || IsShortOfMemory(status),
                     .restored = restored,
                     .seconds = std::chrono::duration<double>(ThreadTime() - start).count()};
  if (status.ok()) {
    result.state = IndexState::kReady;
  } else if (absl::IsUnimplemented(status)) {
    result.state = IndexState::kNone;
  } else if (abandoned()) {
    result.state = IndexState::kWaiting;
  } else if (absl::IsCancelled(status)) {
    result.note =
        absl::StrCat("not built within the time budget of ", max_time_.count() / 1e3, " s");
  } else {
    result.wants_memory = room < max_bytes_ || result.ended;
    result.note = absl::StrCat("not built with ", room, " of the memory budget's ", max_bytes_,
                               " bytes left: ", status.message());
  }
  return result;
}

}  // namespace jerboa
